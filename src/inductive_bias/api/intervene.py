"""Is the link causal? Teach a model one feature, and see whether it then needs less evidence."""

from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from inductive_bias.files import check_writable
from inductive_bias.settings import InterveneSettings
from inductive_bias.settings.keywords import InterveneKeywords
from inductive_bias.trainers.choices import parse_settings, takes

if TYPE_CHECKING:
    from inductive_bias.cards.terminal.dry_run import DryRun
    from inductive_bias.cards.terminal.interventions import InterventionResults


@takes(InterveneSettings)
def intervene(
    model: str | Path, **settings: Unpack[InterveneKeywords]
) -> "InterventionResults | DryRun":
    """Measure each pair with no lesson, after the lesson, and after its shuffled control.

    The settings are the flags of `ib intervene`, with underscores.
    """
    chosen = parse_settings(InterveneSettings, {"model": model, **settings})

    from inductive_bias.sweeps.lessons import lessons_for
    from inductive_bias.sweeps.pair_rows import PairRows

    check_writable(chosen.out)
    pairs = PairRows.build_all(chosen, chosen.chosen_rates)
    work = list(zip(pairs, lessons_for(chosen, pairs), strict=True))

    from inductive_bias.cards.terminal.dry_run import DryRun
    from inductive_bias.cards.terminal.interventions import InterventionResults
    from inductive_bias.sweeps.interventions import compare_lessons, estimate_lessons

    if chosen.dry_run:
        return DryRun.of(*estimate_lessons(chosen, work))
    return InterventionResults(compare_lessons(chosen, work), chosen.chosen_seeds)
