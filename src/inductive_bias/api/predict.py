"""Forecast what fine-tuning would find, from the probes alone."""

from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from inductive_bias.files import check_writable
from inductive_bias.settings import BUILT_IN_MODELS, PredictSettings
from inductive_bias.settings.keywords import PredictKeywords
from inductive_bias.trainers.choices import parse_settings, takes

if TYPE_CHECKING:
    from inductive_bias.cards.terminal.dry_run import DryRun
    from inductive_bias.cards.terminal.predictions import Predictions


@takes(PredictSettings)
def predict(model: str | Path, **settings: Unpack[PredictKeywords]) -> "Predictions | DryRun":
    """Forecast each pair's average F and evidence needed, from a fit to stored results.

    The settings are the flags of `ib predict`, with underscores.
    """
    chosen = parse_settings(PredictSettings, {"model": model, **settings})

    from inductive_bias.analysis.forecasting import Basis
    from inductive_bias.records.shipped import SHIPPED_RESULTS
    from inductive_bias.records.store import read_records
    from inductive_bias.sweeps.pair_rows import PairRows

    check_writable(chosen.out)
    records = read_records(chosen.fit_on or [SHIPPED_RESULTS])
    basis = Basis.of(records, chosen.protocol, chosen.probe_kind, chosen.model in BUILT_IN_MODELS)
    rows = PairRows.build_all(chosen, rates=())

    from inductive_bias.cards.terminal.dry_run import DryRun
    from inductive_bias.cards.terminal.predictions import Predictions
    from inductive_bias.sweeps.plans import planned

    with planned(chosen, rows) as plan:
        if chosen.dry_run:
            return DryRun.of(*plan.estimate())
        (study,) = plan.execute()
    return Predictions(study, chosen.chosen_seeds, basis)
