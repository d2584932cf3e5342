"""From a command's parsed flags to its Python function, and from the result to the output."""

import json
import sys
from contextlib import redirect_stdout
from typing import Any

import inductive_bias
from inductive_bias.errors import InputError, OperationError
from inductive_bias.launcher import launcher_rank

_Flags = dict[str, Any]
_SHARED_BY_PROCESSES = ("run", "probe", "predict", "intervene")


def _take_table_and_shortcuts(given: _Flags, how_to_name_it: str) -> None:
    groups = given["shortcut"] or []
    if given["data"] is None:  # `--shortcut SPEC FILE` takes the file for a second spec.
        given["data"] = next((group.pop() for group in groups[::-1] if len(group) > 1), None)
    if given["data"] is None:
        raise InputError(how_to_name_it)
    given["shortcut"] = [spec for group in groups for spec in group] or None


def _check_limit(limit: float, given: _Flags) -> None:
    if not 0 <= limit < 1:
        raise InputError(f"--fail-above takes a share from 0 to below 1, such as 0.2, not {limit}.")
    if "counts_only" in given and "predictions" not in given:
        raise InputError("--fail-above checks a model's error, so it cannot go with --counts-only.")


def _printed(name: str, given: _Flags) -> Any:
    as_json = given.pop("json", False)
    # A library, or a user's pair file or function, that prints must not spoil the result.
    with redirect_stdout(sys.stderr):
        result = getattr(inductive_bias, name)(**given)
    if name == "push":
        for repo in result:
            print(repo.location)
    elif name == "leaderboard" and as_json:
        from inductive_bias.cards.pages.leaderboard import JSON_NAME

        print(result.with_name(JSON_NAME).read_text("utf-8").rstrip())
    elif name not in _SHARED_BY_PROCESSES or launcher_rank() == 0:
        print(json.dumps(result.to_dict(), indent=2, allow_nan=False) if as_json else result)
    return result


def _audit(given: _Flags) -> None:
    example = "ib audit sample:reviews --counts-only"
    _take_table_and_shortcuts(given, f"Name the table to audit, as in `{example}`.")
    if (limit := given.pop("fail_above", None)) is not None:
        _check_limit(limit, given)
    result = _printed("audit", given)
    if limit is not None and (failure := result.failure(limit)):
        raise OperationError(f"The check failed: {failure}.")


def call(name: str, given: _Flags) -> int:
    """Run the command, and give its exit status."""
    if name == "validate":
        given["pairs"] = [*given.pop("names"), *given.get("pairs", ())] or ["all"]
        return 0 if _printed(name, given).passed else 1
    if name == "audit":
        _audit(given)
    elif name == "fix":
        example = "ib fix reviews.csv --model MODEL ..."
        _take_table_and_shortcuts(given, f"Name the training table, as in `{example}`.")
        _printed(name, given)
    else:
        _printed(name, given)
    return 0
