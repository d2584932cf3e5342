"""The probes alone: how extractable each feature is, before any fine-tuning on the task."""

from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from inductive_bias.files import check_writable
from inductive_bias.settings import ProbeSettings
from inductive_bias.settings.keywords import ProbeKeywords
from inductive_bias.trainers.choices import parse_settings, takes

if TYPE_CHECKING:
    from inductive_bias.cards.terminal.dry_run import DryRun
    from inductive_bias.cards.terminal.results import ProbeResults


@takes(ProbeSettings)
def probe(model: str | Path, **settings: Unpack[ProbeKeywords]) -> "ProbeResults | DryRun":
    """Measure MDL(s) and MDL(t). The settings are the flags of `ib probe`, with underscores."""
    chosen = parse_settings(ProbeSettings, {"model": model, **settings})

    from inductive_bias.sweeps.pair_rows import PairRows

    check_writable(chosen.out)
    rows = PairRows.build_all(chosen, rates=())

    from inductive_bias.cards.figures.drawing import FigureFile
    from inductive_bias.cards.figures.layers import layer_figure
    from inductive_bias.cards.terminal.dry_run import DryRun
    from inductive_bias.cards.terminal.results import ProbeResults
    from inductive_bias.sweeps.plans import planned

    with planned(chosen, rows) as plan:
        if chosen.dry_run:
            return DryRun.of(*plan.estimate())
        folder = plan.experiment.store.folder
        figure = FigureFile(folder, plan.figure_name) if chosen.by_layer else None
        studies = plan.execute()
    if figure and plan.experiment.team.is_main:
        figure.save(lambda: layer_figure(studies))
    return ProbeResults(studies, chosen.chosen_seeds, figure.path if figure else None)
