"""Where a fix writes."""

from dataclasses import dataclass
from pathlib import Path

from inductive_bias.auditing.remedies import REMEDIES


@dataclass(frozen=True)
class Outputs:
    folder: Path

    @property
    def model(self) -> Path:
        return self.folder / "model"

    @property
    def card(self) -> Path:
        return self.model / "README.md"

    @property
    def page(self) -> Path:
        return self.folder / "fix.html"

    @property
    def result(self) -> Path:
        return self.folder / "fix.json"

    @property
    def tables(self) -> list[Path]:
        return [self.table(remedy.name) for remedy in REMEDIES]

    def table(self, remedy: str) -> Path:
        return self.folder / f"train_{remedy}.jsonl"
