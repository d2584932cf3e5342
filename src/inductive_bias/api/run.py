"""The main job: probe a checkpoint, fine-tune it at each rate, and compare the two."""

from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from inductive_bias.files import check_writable
from inductive_bias.settings import RunSettings
from inductive_bias.settings.keywords import RunKeywords
from inductive_bias.trainers.choices import parse_settings, takes

if TYPE_CHECKING:
    from inductive_bias.cards.terminal.dry_run import DryRun
    from inductive_bias.cards.terminal.results import RunResults


@takes(RunSettings)
def run(
    model: str | Path, *, trainer: type | None = None, **settings: Unpack[RunKeywords]
) -> "RunResults | DryRun":
    """Measure `model`'s inductive bias. The settings are the flags of `ib run`, with underscores.

    `trainer` is a subclass of `RegionTrainer` to fine-tune with, whose results get their own row.
    Printing the result gives the table, and its `to_dict()` gives what `--json` prints.
    """
    chosen = parse_settings(RunSettings, {"model": model, **settings})

    # Each import waits until the checks before it have passed, so that bad input fails at once.
    from inductive_bias.datasets_scripts.minimal_pairs import read_minimal_pairs
    from inductive_bias.sweeps.pair_rows import PairRows

    check_writable(chosen.out)
    transfer = read_minimal_pairs(chosen.transfer or ())
    rows = PairRows.build_all(chosen, chosen.chosen_rates)

    from inductive_bias.cards.figures.curves import error_figure
    from inductive_bias.cards.figures.drawing import FigureFile
    from inductive_bias.cards.hub.model_card import write_model_card
    from inductive_bias.cards.hub.run_publisher import RunPublisher
    from inductive_bias.cards.terminal.dry_run import DryRun
    from inductive_bias.cards.terminal.results import RunResults
    from inductive_bias.sweeps.plans import planned

    write_card = write_model_card if chosen.save_models else None
    with planned(chosen, rows, transfer, write_card, trainer) as plan:
        if chosen.dry_run:
            return DryRun.of(*plan.estimate())
        figure = FigureFile(plan.experiment.store.folder, plan.figure_name)
        is_main, publisher = plan.experiment.team.is_main, None
        if chosen.push_to_hub and is_main:
            publisher = RunPublisher(
                chosen.push_to_hub,
                plan.experiment.store,
                private=chosen.private,
                with_models=chosen.save_models,
            )
        (study,) = plan.execute(publisher.publish if publisher else None)
    if is_main:
        figure.save(lambda: error_figure(study))
    if publisher:
        publisher.finish()
    return RunResults(study, chosen.chosen_seeds, figure.path)
