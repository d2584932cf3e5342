"""The structure that the parser finds in a sentence."""

from typing import NamedTuple


class NounPhrase(NamedTuple):
    plural: bool
    third_singular: bool
    negative: bool = False
    """A negation opens it or one of its prepositional phrases."""
    relatives: "tuple[Clause, ...]" = ()
    """Its islands. A missing conjunct, or a subject's missing part, is a clause with a gap."""


class Clause(NamedTuple):
    subject: NounPhrase
    past: bool
    marked_singular: bool
    negated: bool = False
    ever_before_verb: bool = False
    ever_at_end: bool = False
    phrases: tuple[NounPhrase, ...] = ()
    """Its objects, and those of its prepositions."""
    gaps: int = 0
    """The noun phrases that it lacks, and that the head of a relative clause does not supply."""
    complementizer: str | None = None
    complements: "tuple[Clause, ...]" = ()
    adjuncts: "tuple[Clause, ...]" = ()

    @property
    def agrees(self) -> bool:
        return self.past or self.marked_singular == self.subject.third_singular

    @property
    def islands(self) -> "tuple[Clause, ...]":
        found = self.subject.relatives + self.adjuncts
        for phrase in self.phrases:
            found += phrase.relatives
        return found


# The main clauses of a sentence, under one way of attaching its words.
Reading = tuple[Clause, ...]
