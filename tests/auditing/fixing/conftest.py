from types import SimpleNamespace

import numpy as np
import pytest

from inductive_bias.auditing.cues import parse_cues
from inductive_bias.auditing.fixing import models, pipeline
from inductive_bias.auditing.fixing.models import Model
from inductive_bias.auditing.fixing.plan import make_plan
from inductive_bias.auditing.fixing.results import Training
from inductive_bias.settings.fix import FixSettings


@pytest.fixture
def plan_of():
    def plan(rows, shortcut="word:zonk", test=None, **settings):
        return make_plan(rows, test, parse_cues(shortcut), FixSettings(model="m", **settings))

    return plan


@pytest.fixture
def scripted(monkeypatch):
    """Puts functions from texts to labels in the place of the models, by the remedies' names."""

    def install(plain, **remedies):
        asked = []

        class Models:
            training = Training("scripted", "1", "full", 1, 16, 1e-4, 64, "fp32", 0)

            def __init__(self, plan, *_):
                self.plan = plan

            def model(self, rule, name="plain"):
                names = self.plan.examples.classes.names

                def probabilities(rows):
                    asked.extend(texts[0] for texts in rows)
                    answers = rule([texts[0] for texts in rows])
                    return np.array(
                        [[a == n if a else np.nan for n in names] for a in answers], float
                    )

                parts = {"probabilities": probabilities, "count_truncated": lambda rows: 0}
                return Model(SimpleNamespace(labels=names, name=name, **parts))

            def train(self):
                pass

            def plain(self):
                return self.model(plain)

            def treated(self, treatment):
                name = next(r.name for r, t in self.plan.treatments.items() if t is treatment)
                return self.model(remedies.get(name, plain), name)

        def save(classifier, labels, folder):
            folder.mkdir()
            (folder / "model.safetensors").write_text(classifier.name)
            return True

        monkeypatch.setattr(pipeline, "Models", Models)
        monkeypatch.setattr(models, "save_classifier", save)
        return asked

    return install
