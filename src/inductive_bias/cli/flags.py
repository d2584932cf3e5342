"""A function for each command, which adds its flags. Their names are those of the Python API."""

from argparse import SUPPRESS, ArgumentParser
from functools import partial

from inductive_bias import settings
from inductive_bias.settings import ModelSettings, Option, flag_name
from inductive_bias.settings.audit import AuditSettings
from inductive_bias.settings.fix import FixSettings
from inductive_bias.settings.suites import SUITE_NAMES
from inductive_bias.shell import shell_word
from inductive_bias.trainers.choices import options_of

_TABLE = "a CSV, TSV, JSON Lines, Parquet, Feather or xlsx file, a dataset, or sample:reviews"
_SECOND_SAMPLE = "a second sample, from where the model will be used"
_EXAMPLES = ("word:great", "regex:!$", "has:link", "length>20", "overlap>0.8")
_SHORTCUTS = (
    f"{', '.join(map(shell_word, _EXAMPLES))}, column:NAME[=VALUE] or python:FILE.py:FUNCTION; "
    "with two texts, first: or second: may go in front"
)
_RESULTS = "results folders that `ib run --out` has written"
_HUB = Option(
    str,
    "read these results repos on the Hub too; a namespace alone means its default one, "
    "and REPO@refs/pr/3 a pull request",
    many=True,
    metavar="REPO",
)
_SHIPPED = Option(
    bool, "also read the results that ship with the package, as is done when none are named"
)


def _add(parser: ArgumentParser, /, **options: Option) -> None:
    """A flag that is not given stays out of the parsed namespace."""
    for name, option in options.items():
        flag, text = flag_name(name), option.help.replace("%", "%%")
        if option.kind is bool:
            parser.add_argument(flag, action="store_true", default=SUPPRESS, help=text)
            continue
        if (default := option.default) is not None:
            shown = " ".join(map(str, default)) if isinstance(default, tuple) else default
            text += f" (default: {shown})"
        metavar = option.metavar or {int: "N", float: "X"}.get(option.kind, "NAME")
        parser.add_argument(
            flag,
            type=option.kind,
            action="extend" if option.many else "store",
            nargs="+" if option.many else None,
            metavar="|".join(option.choices) or metavar,
            default=SUPPRESS,
            help=text,
        )


def _json(what: str) -> Option:
    return Option(bool, f"print {what} as JSON")


def _settings_but_model(kind: type[ModelSettings]) -> dict[str, Option]:
    return {name: option for name, option in options_of(kind).items() if name != "model"}


def _sweep(kind: type[ModelSettings], parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=kind.declared()["model"].help)
    _add(parser, **_settings_but_model(kind))
    _add(parser, json=_json("the results"))


run = partial(_sweep, settings.RunSettings)
probe = partial(_sweep, settings.ProbeSettings)
predict = partial(_sweep, settings.PredictSettings)
intervene = partial(_sweep, settings.InterveneSettings)


def audit(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("data", nargs="?", metavar="FILE", help=_TABLE)
    classifier = "a trained classifier: a Hub id, a folder, or python:FILE.py:NAME"
    add("--classifier", metavar="MODEL", help=classifier)
    add("--model", help="a Hub id or a local folder, to fine-tune afresh")
    add("--test", metavar="FILE", help=_SECOND_SAMPLE)
    shortcuts = f"{_SHORTCUTS} (default: search)"
    add("--shortcut", action="append", nargs="+", metavar="SPEC", help=shortcuts)
    failure = (
        "exit 1 if a shortcut's counterexamples are wrong, or its edits turn answers, more often "
        "than this share, or if there is no verdict"
    )
    _add(parser, fail_above=Option(float, failure), json=_json("the result"))
    _add(parser, **_settings_but_model(AuditSettings))


def fix(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("data", nargs="?", metavar="FILE", help=_TABLE)
    add("--model", help="a Hub id or a local folder, to fine-tune")
    add("--shortcut", action="append", nargs="+", metavar="SPEC", help=_SHORTCUTS)
    add("--test", metavar="FILE", help=_SECOND_SAMPLE)
    add("--unlabelled", metavar="FILE", help="texts from which to pick rows worth labelling")
    _add(parser, json=_json("the result"))
    _add(parser, **_settings_but_model(FixSettings))


def setup(parser: ArgumentParser) -> None:
    from inductive_bias.datasets_scripts.registry import DATASETS

    add = parser.add_argument
    add("directory", nargs="?", default=".", metavar="DIR", help="where to write (default: here)")
    large = ", ".join(name for name, dataset in DATASETS.items() if dataset.large)
    datasets = f"default: all but the large ones ({large})"
    add("--datasets", action="extend", nargs="+", choices=DATASETS, help=datasets)
    rates = "s-only rates to prepare beside the paper's, as shares: 0.3 is 30%"
    _add(parser, rates=Option(float, rates, many=True), json=_json("what was written"))


def validate(parser: ArgumentParser) -> None:
    names = "pairs, datasets, 'natural', 'all' (the default), or files with pairs of your own"
    parser.add_argument("names", nargs="*", metavar="PAIR", help=names)
    _add(parser, pairs=Option(str, "the same, as in ib run", many=True, metavar="PAIR"))
    _add(parser, train_rows=Option(int, "default: each pair's own"))
    _add(parser, seed=Option(int, "the seed of the data", 0), json=_json("the results"))


def report(parser: ArgumentParser) -> None:
    parser.add_argument("folders", nargs="*", metavar="DIR", help=_RESULTS)
    _add(parser, hub=_HUB, out=Option(str, "where to write", "report", metavar="DIR"))


def leaderboard(parser: ArgumentParser) -> None:
    parser.add_argument("folders", nargs="*", metavar="DIR", help=_RESULTS)
    out = Option(str, "where to write", "leaderboard", metavar="DIR")
    check = Option(bool, "fail unless every entry on a suite passes the checks of `ib submit`")
    _add(parser, hub=_HUB, include_shipped=_SHIPPED, out=out, check=check, json=_json("the tables"))


def compare(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("a", metavar="A", help="a model id, a run's label, or MODEL:METHOD")
    add("b", metavar="B", help="the same for the other run")
    folders = "results folders (default: the results that ship with the package)"
    add("folders", nargs="*", metavar="DIR", help=folders)
    suite = "compare on this suite (default: the largest that both have run, or all they share)"
    add("--suite", metavar="|".join(SUITE_NAMES), help=suite)
    out = Option(str, "where to write the figure", "ib-compare", metavar="DIR")
    _add(parser, include_shipped=_SHIPPED, out=out, json=_json("the comparison"))


def submit(parser: ArgumentParser) -> None:
    add = parser.add_argument
    folders = "what `ib run --suite core --out DIR` has written"
    add("folders", nargs="+", metavar="DIR", help=folders)
    repo = "the results repo on the Hub; a namespace alone means its default one"
    add("--to", required=True, metavar="REPO", help=repo)
    add("--run", metavar="NAME", help="submit only this model, label or MODEL:METHOD")
    dry_run = Option(bool, "run the checks, and send nothing")
    _add(parser, dry_run=dry_run, json=_json("the submission"))


def push(parser: ArgumentParser) -> None:
    add = parser.add_argument
    what = (
        "datasets (or a dataset's name), metric, models, results, leaderboard, "
        "or the file of a pair of your own"
    )
    add("what", nargs="+", metavar="WHAT", help=what)
    add("--namespace", required=True, metavar="NAME", help="your user or organisation on the Hub")
    dirs = "results folders, for models, results and the leaderboard"
    add("--from", dest="folders", nargs="+", action="extend", default=[], metavar="DIR", help=dirs)
    add("--private", action="store_true", help="push only to private repos")
    add("--dry-run", metavar="DIR", help="write the repos' contents here and upload nothing")
    _add(parser, hub=_HUB, include_shipped=_SHIPPED)
