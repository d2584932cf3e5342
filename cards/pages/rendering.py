"""HTML pages from the templates. Every value is escaped, so users' text stays text."""

import base64
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from inductive_bias.cards import score_words, wording
from inductive_bias.metrics.regions import F_NAME, SOLVED_F
from inductive_bias.outputs import opens_with
from inductive_bias.version import __version__

ENVIRONMENT = Environment(
    loader=PackageLoader("inductive_bias.cards.pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
ENVIRONMENT.globals.update(version=__version__, wording=wording)
ENVIRONMENT.globals.update(f_name=F_NAME, f_meaning=score_words.F_MEANING, solved_f=SOLVED_F)
ENVIRONMENT.filters.update(plain=wording.plain)
ENVIRONMENT.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def render_page(template: str, **values: object) -> str:
    """Render a file of `templates/`. For one kept elsewhere, use `ENVIRONMENT.from_string`."""
    return ENVIRONMENT.get_template(template).render(values)


def is_our_page(path: Path) -> bool:
    return opens_with(path, b'<meta name="generator" content="inductive-bias ')


def svg_source(svg: bytes) -> str:
    """The `src` of an image that needs no other file. Scripts in such an image never run."""
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()
