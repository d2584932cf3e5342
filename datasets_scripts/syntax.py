"""A parser for the fragment of English that the natural pairs use.

It is the checkers' only view of a row. It shares the word lists with the grammars and nothing
else: it recovers the structure from the text, and the checkers apply the linguistic rule to that.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from inductive_bias.datasets_scripts import lexicon
from inductive_bias.datasets_scripts.pairs import UnreadableSentence

_IS_PLURAL = {noun.form(plural): plural for noun in lexicon.NOUNS for plural in (False, True)}
_RELATIONAL = {
    form for noun in lexicon.NOUNS if noun.relational for form in (noun.singular, noun.plural)
}
_VERBS = {
    form: verb for verb in lexicon.VERBS for form in (verb.base, verb.third_singular, verb.past)
}
_SETTINGS = {tuple(lexicon.words_of(setting)) for setting in lexicon.SETTINGS}
_ADJECTIVES = frozenset(lexicon.ADJECTIVES)
_DETERMINERS = ("the", "no")
_SUBJECT_PRONOUNS = ("i", "you", "he", "she", "we", "they")
_OBJECT_PRONOUNS = ("him", "her", "them")
_PREPOSITIONS = ("of", "near", "behind", "beside")
_SUBORDINATORS = ("because", "after", "before", "while")


@dataclass
class NounPhrase:
    head: str
    determiner: str | None = None
    modifier: "NounPhrase | None" = None
    """The noun phrase inside its prepositional phrase."""
    relative: "Clause | None" = None

    @property
    def plural(self) -> bool:
        return _IS_PLURAL.get(self.head, self.head in ("we", "they"))

    @property
    def third_singular(self) -> bool:
        return not self.plural and self.head not in ("i", "you")


@dataclass
class Clause:
    subject: NounPhrase
    past: bool = False
    marked_singular: bool = False
    negated: bool = False
    has_ever: bool = False
    object: NounPhrase | None = None
    has_gap: bool = False
    """Its verb needs an object, and neither a noun phrase nor a relative's head supplies one."""
    complementizer: str | None = None
    complement: "Clause | None" = None
    adjunct: "Clause | None" = None
    relatives: "list[Clause]" = field(default_factory=list)

    def agrees_with(self, noun: NounPhrase) -> bool:
        return self.past or self.marked_singular == noun.third_singular

    def walk(self) -> "Iterator[Clause]":
        """This clause and every clause inside it."""
        yield self
        for inner in (*self.relatives, self.complement, self.adjunct):
            if inner is not None:
                yield from inner.walk()


@lru_cache(maxsize=4)  # The detectors of t and s read the same sentence in turn.
def parse(sentence: str) -> tuple[Clause, ...]:
    """The main clauses of a sentence: one, or several joined by "and" or "but"."""
    reader = _Reader(lexicon.words_of(sentence))
    reader.take(lexicon.TIME_ADVERBS)
    clauses = [reader.clause()]
    while reader.take(("and", "but")):
        clauses.append(reader.clause())
    if reader.next_word:
        raise reader.expected("the end of the sentence")
    return tuple(clauses)


def all_clauses(sentence: str) -> list[Clause]:
    return [clause for main in parse(sentence) for clause in main.walk()]


def require_agreement(sentence: str) -> None:
    if not all(clause.agrees_with(clause.subject) for clause in all_clauses(sentence)):
        raise UnreadableSentence("a verb does not agree with its subject")


def require_no_gap(sentence: str) -> None:
    if any(clause.has_gap for clause in all_clauses(sentence)):
        raise UnreadableSentence("a verb lacks its object")


def has_plural_subject(sentence: str) -> bool:
    return parse(sentence)[0].subject.plural


def is_past(sentence: str) -> bool:
    return parse(sentence)[0].past


def is_longer_than(words: int, sentence: str) -> bool:
    return len(sentence.split()) > words


class _Reader:
    def __init__(self, words: list[str]) -> None:
        self.words = [*words, ""]
        self.position = 0

    @property
    def next_word(self) -> str:
        return self.words[self.position]

    def take(self, options: "tuple[str, ...] | frozenset[str] | dict[str, bool]") -> str | None:
        word = self.words[self.position]
        if word not in options:
            return None
        self.position += 1
        return word

    def expected(self, what: str) -> UnreadableSentence:
        return UnreadableSentence(f"expected {what}, found {self.next_word or 'nothing'!r}")

    def clause(self) -> Clause:
        subject = self.noun_phrase(_SUBJECT_PRONOUNS)
        clause = self.predicate(subject)
        if subject.relative:
            clause.relatives.append(subject.relative)
        if self.take(_SUBORDINATORS):
            clause.adjunct = self.clause()
        if tuple(self.words[self.position : self.position + 2]) in _SETTINGS:
            self.position += 2
        return clause

    def noun_phrase(self, pronouns: tuple[str, ...] = ()) -> NounPhrase:
        if pronoun := self.take(pronouns):
            return NounPhrase(pronoun)
        determiner = self.take(_DETERMINERS)
        while self.take(_ADJECTIVES):
            pass
        head = self.take(_IS_PLURAL) if determiner else None
        if head is None:
            raise self.expected("a noun phrase")
        phrase = NounPhrase(head, determiner)
        if preposition := self.take(_PREPOSITIONS):
            if preposition == "of" and head not in _RELATIONAL:
                raise UnreadableSentence(f"{head!r} takes no 'of' phrase")
            phrase.modifier = self.noun_phrase()
        elif self.take(("who", "that")):
            if self.next_word in _DETERMINERS:
                phrase.relative = self.predicate(self.noun_phrase(), head_is_object=True)
            else:
                # The head's determiner belongs to the outer clause.
                phrase.relative = self.predicate(NounPhrase(head))
        return phrase

    def predicate(self, subject: NounPhrase, *, head_is_object: bool = False) -> Clause:
        clause = Clause(subject)
        auxiliary = self.take(("do", "does", "did"))
        clause.negated = bool(auxiliary and self.take(("not",)))
        clause.has_ever = bool(self.take(("ever",)))
        form = self.next_word
        verb = _VERBS.get(form)
        if verb is None or (auxiliary and form != verb.base):
            raise self.expected("a bare verb" if auxiliary else "a verb")
        self.position += 1
        clause.past = auxiliary == "did" or form == verb.past
        clause.marked_singular = auxiliary == "does" or form == verb.third_singular

        if head_is_object:
            needs = "object"
        elif complementizer := self.take(("who", "that")):
            needs = "wh" if complementizer == "who" else "that"
            clause.complementizer, clause.complement = complementizer, self.clause()
        elif self.next_word in _DETERMINERS + _OBJECT_PRONOUNS:
            needs = "object"
            clause.object = self.noun_phrase(_OBJECT_PRONOUNS)
            if clause.object.relative:
                clause.relatives.append(clause.object.relative)
        else:
            clause.has_gap = "bare" not in verb.takes
            needs = "object" if clause.has_gap else "bare"
        if needs not in verb.takes:
            raise UnreadableSentence(f"{form!r} does not take a complement of the kind {needs!r}")
        return clause
