"""An audit's steps in order: read the rows, find the cues, try a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from inductive_bias.auditing.cues import Cue
from inductive_bias.auditing.data import Data, read_data, read_test
from inductive_bias.auditing.evidence import ModelSummary
from inductive_bias.auditing.finetunes.fresh import Fresh, finetune_afresh
from inductive_bias.auditing.finetunes.sampling import Pools
from inductive_bias.auditing.predictors.base import Predictor
from inductive_bias.auditing.predictors.trained import Trained, try_trained
from inductive_bias.auditing.regions import by_region
from inductive_bias.auditing.results import Measurement
from inductive_bias.auditing.survey import Survey, Suspect, survey
from inductive_bias.auditing.trials import Trial
from inductive_bias.auditing.verdicts.regions import Lack, lacks
from inductive_bias.datasets_scripts.tables.examples import Mask
from inductive_bias.errors import InputError
from inductive_bias.rows import Region
from inductive_bias.settings.audit import AuditSettings


@dataclass(frozen=True)
class Inquiry:
    """All that an audit gathered."""

    data: Data
    test: Data | None
    survey: Survey
    trained: Trained | None = None
    fresh: Fresh | None = None
    main: Suspect | None = None
    """The cue that was swept, or whose `lacks` kept any model from being tried."""
    lacks: dict[Region, Lack] = field(default_factory=dict)

    @property
    def model(self) -> ModelSummary | None:
        return tried.summary if (tried := self.trained or self.fresh) else None

    @property
    def trials(self) -> list[Trial]:
        """Those that cues are judged on."""
        return self.trained.trials[-1:] if self.trained else self.fresh.trials if self.fresh else []

    @property
    def measurement(self) -> Measurement | None:
        return self.fresh.sweep.measurement if self.fresh and self.fresh.sweep else None


def _afresh(
    inquiry: Inquiry, named: int, settings: AuditSettings, say: Callable[[str], None]
) -> Inquiry:
    """The sweep is about one cue: the gravest that the model can see."""
    examples, parts, suspects = inquiry.data.examples, inquiry.data.parts, inquiry.survey.suspects
    main = next((suspect for suspect in suspects if suspect.column is None), suspects[0])

    def target(suspect: Suspect) -> Mask:
        return examples.members(examples.classes.names.index(suspect.finding.points_to))

    pools, regions = Pools.of(examples, parts, target(main), main.has), main.finding.regions
    lacking = lacks(regions, pools)
    editable = len(parts.test) and any(s.cue.editor(inquiry.survey.sample) for s in suspects)
    if lacking and not editable and (len(suspects) == 1 or not len(parts.test)):
        return replace(inquiry, main=main, lacks=lacking)
    if settings.counts_only:
        return inquiry
    two_classes = len(examples.classes.names) == 2 and not examples.classes.multi_label
    if settings.rates and not two_classes:
        raise InputError("--rates sweeps one class against the rest. Name it with --positive.")
    swept = (pools, regions) if two_classes and not lacking and named < 2 else None
    masks = (mask for s in suspects for mask in by_region(target(s), s.has).values())
    fresh = finetune_afresh(inquiry.data, inquiry.test, swept, masks, settings, say)
    return replace(inquiry, fresh=fresh, main=main if swept else None, lacks=lacking)


def inquire(
    source: object,
    test_source: object,
    cues: Sequence[Cue],
    classifier: tuple[type[Predictor], object] | None,
    settings: AuditSettings,
    say: Callable[[str], None],
) -> Inquiry:
    data = read_data(source, settings, cues)
    test = None if test_source is None else read_test(test_source, settings, data)
    if classifier or settings.predictions is not None:
        kind, given = classifier or (None, None)
        predictor = kind(given, settings, data.examples.classes) if kind else None
        trained = try_trained(data, test, predictor, settings)
        return Inquiry(data, test, survey(data, test, cues, trained.trials, settings), trained)
    inquiry = Inquiry(data, test, survey(data, test, cues, (), settings))
    return _afresh(inquiry, len(cues), settings, say) if inquiry.survey.suspects else inquiry
