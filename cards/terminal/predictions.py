"""What `predict` returns: a table when printed, and plain data from `to_dict()`."""

import math
from dataclasses import asdict, dataclass
from functools import cached_property

from inductive_bias.analysis.forecasting import Basis, PairForecast
from inductive_bias.analysis.studies import Study
from inductive_bias.analysis.summaries import PairSummary
from inductive_bias.cards import wording
from inductive_bias.cards.terminal import text_tables
from inductive_bias.cards.terminal.json_values import JsonObject
from inductive_bias.cards.terminal.results import extractability_of, sweep_json
from inductive_bias.metrics.forecast import Fit, Forecast, HeldOut


def _as_data(found: Forecast | None) -> dict[str, object] | None:
    """An evidence needed of `None` is one above the highest rate."""
    if found is None:
        return None
    value, low, high = (number if math.isfinite(number) else None for number in found)
    return {"value": value, "interval": [low, high]}


def _skill_data(fit: Fit) -> dict[str, object]:
    datasets, models = (
        found and asdict(found) | {"beats_guessing": found.beats_guessing}
        for found in (fit.held_out_datasets, fit.held_out_models)
    )
    return {"points": len(fit.points), "held_out": datasets, "held_out_models": models}


def _skill_words(name: str, found: HeldOut | None, unit: str) -> str:
    if found is None:
        return f"  {name}: untested, as too few other pairs have a value."
    baselines = {
        "always guessing the mean": found.mean_error_of_guessing,
        "the pair's mean over the other models": found.mean_error_of_pair_means,
    }
    errors = {guess: error for guess, error in baselines.items() if error is not None}
    against = ", and ".join(f"{error:.3f} for {guess}" for guess, error in errors.items())
    unbeaten = " or ".join(guess for guess, error in errors.items() if error <= found.mean_error)
    verdict = f" The forecast does NO BETTER than {unbeaten}." if unbeaten else ""
    return (
        f"  {name}: off by {found.mean_error:.3f}{unit} on average, against {against}.{verdict} "
        f"The intervals held {found.coverage:.0%} of {found.points} values."
    )


def skill_lines(basis: Basis) -> list[str]:
    f, evidence, places = basis.average_f, basis.evidence_step, " places in the list of rates"
    lines = [
        f"Fitted on {wording.counted(len(basis.pairs), 'result')} of "
        f"{', '.join(map(wording.model_name, basis.models))}, at the rates "
        f"{wording.rates_words(basis.rates)}.",
        "With one dataset held out at a time:",
        _skill_words("average F", f.held_out_datasets, ""),
        _skill_words("evidence needed", evidence.held_out_datasets, places),
    ]
    if len(basis.models) == 1:
        lines.append("The fit has one model, so nothing shows that it holds for another.")
    else:
        lines += [
            "With one model held out at a time:",
            _skill_words("average F", f.held_out_models, ""),
            _skill_words("evidence needed", evidence.held_out_models, places),
        ]
    if basis.superseded:
        lines.append(
            "The fit rests on superseded data: some pairs have new rows since it was measured, "
            "and may be harder now. The shipped results under --preset lean are on today's rows."
        )
    if failed := sum(pair.average_f is None for pair in basis.pairs):
        lines.append(
            f"In {failed} of those results some training did not fit or diverged. As in a suite's "
            "score, it counts with the F that it got, or with 0."
        )
    return lines


@dataclass(frozen=True, repr=False)
class Predictions:
    _study: Study
    _seeds: tuple[int, ...]
    _basis: Basis

    @cached_property
    def _forecasts(self) -> list[tuple[PairSummary, PairForecast]]:
        return [(pair, self._basis.forecast(pair)) for pair in self._study.pairs]

    def to_dict(self) -> JsonObject:
        study, basis = self._study, self._basis
        pairs = [
            extractability_of(pair)
            | {
                "outcome": pair.probe_outcome.value,
                "average_f": _as_data(found.average_f),
                "evidence_needed": _as_data(found.evidence_needed),
                "extrapolated": found.extrapolated,
                "from_spurious_alone": found.from_spurious_alone,
            }
            for pair, found in self._forecasts
        ]
        fit = {
            "models": basis.models,
            "rates": basis.rates,
            "from_both_lengths": basis.from_both_lengths,
            "superseded": basis.superseded,
            "average_f": _skill_data(basis.average_f),
            "evidence_needed": _skill_data(basis.evidence_step),
        }
        return sweep_json(study, self._seeds, None, probe=study.probe, pairs=pairs, fit=fit)

    def _cells(self, found: Forecast | None, spec: str) -> list[str]:
        if found is None:
            return ["no forecast", "-"]
        beyond = f"> {self._basis.rates[-1]:g}"
        value, low, high = (format(n, spec) if math.isfinite(n) else beyond for n in found)
        return [value, f"{low} to {high}"]

    def __repr__(self) -> str:
        study, basis = self._study, self._basis
        forecasts = ["average F", "95% interval", "evidence needed", "95% interval"]
        rows = [["pair", "MDL(s)", "MDL(t)", "ratio", *forecasts]]
        rows += [
            [
                wording.plain(pair.pair) + "^" * found.extrapolated,
                *text_tables.extractability_cells(pair),
                *self._cells(found.average_f, ".3f"),
                *self._cells(found.evidence_needed, "g"),
            ]
            for pair, found in self._forecasts
        ]
        rates = " ".join(f"{rate:g}" for rate in basis.rates)
        source = "MDL(s) and MDL(t)" if basis.from_both_lengths else "the ratio"
        blind = wording.plain(
            ", ".join(p.pair for p, f in self._forecasts if f.from_spurious_alone)
        )
        outside = any(found.extrapolated for _, found in self._forecasts)
        caveats = {
            f"^ Outside the range of {source} that the forecast was fitted on.": outside,
            "Where the probe found little of the target, the forecast rests on MDL(s) alone, and "
            f"on other such results, which vary widely: {blind}.": bool(blind),
            "This model's own results are in the fit.": study.model in basis.models,
        }
        return "\n".join(
            [
                *text_tables.heading(study, wording.probe_settings(study), self._seeds),
                *text_tables.grid(rows),
                "",
                f"These are forecasts from {source}, not measurements. Both depend on the rates "
                f"tried: they are what `ib run` would measure with `--rates {rates}`.",
                *(caveat for caveat, applies in caveats.items() if applies),
                *text_tables.notes([study], self._seeds),
                *skill_lines(basis),
            ]
        )
