import sys
from types import SimpleNamespace

import numpy as np
import pytest
from audit_rows import ScriptedExperiment

from inductive_bias.auditing.finetunes import fresh
from inductive_bias.auditing.predictors.scores import scores_of_probabilities
from inductive_bias.auditing.trials import Trial
from inductive_bias.rows import Region, Row


@pytest.fixture(autouse=True)
def _scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def script(monkeypatch):
    """Puts a model that answers by a rule in the place of fine-tuning. It takes no edits."""

    def install(rule):
        experiment = ScriptedExperiment(rule)

        def at(rate):
            return SimpleNamespace(rate=rate, count_truncated=lambda rows: 0)

        def answer(texts, label, rate):
            has = "great" in " ".join(texts).lower()
            region = next(r for r in Region if (r.target, r.spurious) == (label, has))
            return rule(Row(texts[0], int(label), region), rate) if rule else np.nan

        def trial(model, examples):
            rows = zip(zip(*examples.texts, strict=True), examples.positive, strict=True)
            yes = np.array([answer(*row, model.rate) for row in rows], float)
            scores = scores_of_probabilities(np.column_stack([1 - yes, yes]), None, False)
            return Trial(examples, scores, None)

        def finetunes(settings, classes, say):
            return SimpleNamespace(
                experiment=experiment,
                settings=settings,
                say=say,
                name="scripted",
                on_regions=lambda splits, rate, seed: at(rate),
                on_classes=lambda train, validation, seed, regions: at(0),
            )

        module = SimpleNamespace(Finetunes=finetunes)
        monkeypatch.setitem(sys.modules, "inductive_bias.auditing.finetunes.training", module)
        monkeypatch.setattr(fresh, "_trial", trial)
        return experiment

    return install
