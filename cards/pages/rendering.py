"""HTML pages from the templates. Every value is escaped, so users' text stays text."""

from base64 import b64encode
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from inductive_bias.cards import score_words, wording
from inductive_bias.metrics.regions import F_NAME, SOLVED_F
from inductive_bias.outputs import opens_with
from inductive_bias.version import __version__

_ENVIRONMENT = Environment(
    loader=PackageLoader("inductive_bias.cards.pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_ENVIRONMENT.globals.update(version=__version__, wording=wording)
_ENVIRONMENT.globals.update(f_name=F_NAME, f_meaning=score_words.F_MEANING, solved_f=SOLVED_F)
_ENVIRONMENT.filters.update(plain=wording.plain, base64=lambda data: b64encode(data).decode())
_ENVIRONMENT.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def render_page(template: str, **values: object) -> str:
    return _ENVIRONMENT.get_template(template).render(values)


def is_our_page(path: Path) -> bool:
    return opens_with(path, b'<meta name="generator" content="inductive-bias ')
