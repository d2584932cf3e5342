"""A parser that finds every reading of a sentence in the natural pairs' fragment of English.

It shares the word lists with the grammars and nothing else. It knows more than they write, so that
it can find a reading that nobody meant: "ever" at the end of a clause, a dropped "that", reduced
relative clauses, gaps inside noun phrases, second objects, and "and" at any depth.
"""

import re
from collections.abc import Collection, Iterator

from inductive_bias.datasets_scripts import lexicon
from inductive_bias.datasets_scripts.pairs import UnreadableSentence
from inductive_bias.datasets_scripts.trees import Clause, NounPhrase, Reading

_NOUNS = lexicon.NOUNS + lexicon.NEW_NOUNS
_RELATIONAL = {form for noun in _NOUNS if noun.relational for form in noun[:2]}
_ADJECTIVES = frozenset(lexicon.ADJECTIVES + lexicon.NEW_ADJECTIVES)
_ADVERBS = frozenset(lexicon.STANCE_ADVERBS + lexicon.MANNER_ADVERBS)
_SINGULAR = NounPhrase(plural=False, third_singular=True)
_PLURAL = NounPhrase(plural=True, third_singular=False)
_HOLE = _SINGULAR._replace(relatives=(Clause(_SINGULAR, past=False, marked_singular=True, gaps=1),))
_NAMES = map(str.lower, lexicon.NAMES + lexicon.NEW_NAMES)
_ONE_WORD = {
    **dict.fromkeys(("he", "she", "him", "her", *_NAMES), _SINGULAR),
    **dict.fromkeys(("we", "they", "them"), _PLURAL),
    **dict.fromkeys(("i", "you"), _SINGULAR._replace(third_singular=False)),
}
_QUANTIFIERS = {"somebody": _SINGULAR, "nobody": _SINGULAR._replace(negative=True)}
_DETERMINERS = ("the", "no", "neither", "few", "several", "every", "our", "your", "which")
_PREPOSITIONS = (
    *("near", "behind", "beside", "unlike"),
    *("close to", "across from", "in front of", "according to"),
)
_SUBORDINATORS = ("because", "although", "when", "whenever", "while", "after", "before")
_CONCESSIONS = ("although", "though", "whereas")
_DO, _HAVE, _WILL = ("do", "does", "did"), ("have", "has", "had"), ("will", "would")
_AUXILIARIES = _DO + _HAVE + _WILL
_SET_PHRASES = "|".join(words for words in _PREPOSITIONS + lexicon.OCCASIONS if " " in words)
_TOKEN = re.compile(rf"(?:{_SET_PHRASES})\b|\w+|'s?|[,;]")


class Parser:
    """Each method yields all that can start at a position, each with the position after it."""

    def __init__(self, sentence: str) -> None:
        self.words = [*_TOKEN.findall(sentence.lower()), "", ""]
        self.furthest_fault = (-1, "")
        self.noun_phrases_at: dict[int, list[tuple[NounPhrase, int]]] = {}
        self.clauses_at: dict[int, list[tuple[Clause, int]]] = {}

    def readings(self) -> tuple[Reading, ...]:
        found = []
        for clauses, end in self.sentences(self.skip(0, (*lexicon.TIME_ADVERBS, ","))):
            if self.words[end]:
                self.expected("the end of the sentence", end)
            else:
                found.append(clauses)
        if not found:
            raise UnreadableSentence(self.furthest_fault[1])
        return tuple(found)

    def fault(self, message: str, at: int) -> None:
        if at > self.furthest_fault[0]:
            self.furthest_fault = (at, message)

    def expected(self, what: str, at: int) -> None:
        if at > self.furthest_fault[0]:
            found = repr(self.words[at]) if self.words[at] else "nothing"
            self.fault(f"expected {what}, found {found}", at)

    def skip(self, at: int, options: Collection[str]) -> int:
        while self.words[at] in options:
            at += 1
        return at

    def sentences(self, at: int) -> Iterator[tuple[Reading, int]]:
        word = self.words[at]
        if word == "which":
            yield from self.questions(at)
        elif word in _PREPOSITIONS:
            for phrase, comma in self.noun_phrases(at + 1):
                for (first, *rest), end in self.sentences(self.skip(comma, (",",))):
                    yield (first._replace(phrases=(phrase, *first.phrases)), *rest), end
        elif word in _SUBORDINATORS:
            for adjunct, comma in self.clauses(at + 1):
                for (first, *rest), end in self.sentences(self.skip(comma, (",",))):
                    yield (first._replace(adjuncts=(adjunct, *first.adjuncts)), *rest), end
        else:
            yield from self.joined_clauses(at, ("and", "but", ";"))

    def questions(self, at: int) -> Iterator[tuple[Reading, int]]:
        """The phrase with "which" is the subject, or fills a gap after an inverted auxiliary."""
        yield from self.joined_clauses(at, ())
        for phrase, auxiliary in self.noun_phrases(at):
            if self.words[auxiliary] in _AUXILIARIES:
                for subject, verb_at in self.noun_phrases(auxiliary + 1):
                    for clause, end in self.verb_phrases(subject, self.words[auxiliary], verb_at):
                        if clause.gaps:
                            phrases = (phrase, *clause.phrases)
                            yield (clause._replace(gaps=clause.gaps - 1, phrases=phrases),), end

    def joined_clauses(self, at: int, joins: tuple[str, ...]) -> Iterator[tuple[Reading, int]]:
        for clause, end in self.clauses(at):
            yield (clause,), end
            join = self.skip(end, (",",))
            # After a comma, a concession is a statement of its own, out of the subject's scope.
            if self.words[join] in joins or (join > end and self.words[join] in _CONCESSIONS):
                for rest, after in self.joined_clauses(join + 1, joins):
                    yield (clause, *rest), after

    def clauses(self, at: int) -> list[tuple[Clause, int]]:
        if at in self.clauses_at:
            return self.clauses_at[at]
        if self.words[at] == "," and self.words[at + 1] in _SUBORDINATORS:
            found = [
                (clause._replace(adjuncts=(adjunct, *clause.adjuncts)), end)
                for adjunct, comma in self.clauses(at + 2)
                if self.words[comma] == ","
                for clause, end in self.clauses(comma + 1)
            ]
        else:
            found = [
                predicate
                for subject, verb_at in self.subjects(at)
                for predicate in self.predicates(subject, verb_at)
            ]
        self.clauses_at[at] = found
        return found

    def subjects(self, at: int) -> Iterator[tuple[NounPhrase, int]]:
        for subject, end in self.noun_phrases(at):
            yield subject, end
            if self.words[end] == "of":
                yield _joined(subject, _HOLE), end + 1

    def noun_phrases(self, at: int) -> list[tuple[NounPhrase, int]]:
        if at not in self.noun_phrases_at:
            found = list(self.single_noun_phrases(at))
            self.noun_phrases_at[at] = found + [
                (_joined(_PLURAL._replace(relatives=first.relatives), second), end)
                for first, join in found
                if self.words[join] == "and"
                for second, end in (*self.noun_phrases(join + 1), (_HOLE, join + 1))
            ]
        return self.noun_phrases_at[at]

    def single_noun_phrases(self, at: int) -> Iterator[tuple[NounPhrase, int]]:
        word = self.words[at]
        if word in _ONE_WORD:
            yield _ONE_WORD[word], at + 1
        elif word in _QUANTIFIERS:
            yield from self.modified(_QUANTIFIERS[word], _SINGULAR, at + 1)
        elif word in _DETERMINERS:
            yield from self.nominals(at + 1, negative=word in lexicon.NEGATIONS)
        else:
            self.expected("a noun phrase", at)

    def nominals(self, at: int, *, negative: bool) -> Iterator[tuple[NounPhrase, int]]:
        """What follows a determiner or a possessor."""
        head_at = self.skip(at, _ADJECTIVES)
        if (head := self.words[head_at]) not in lexicon.IS_PLURAL:
            self.expected("a noun phrase", head_at)
        elif self.words[head_at + 1] in ("'s", "'"):
            yield from self.nominals(head_at + 2, negative=negative)
        elif self.words[head_at + 1] == "of" and head not in _RELATIONAL:
            self.fault(f"{head!r} takes no 'of' phrase", head_at + 1)
        else:
            bare = _PLURAL if lexicon.IS_PLURAL[head] else _SINGULAR
            phrase = bare._replace(negative=True) if negative else bare
            yield from self.modified(phrase, bare, head_at + 1)

    def modified(
        self, phrase: NounPhrase, head: NounPhrase, at: int
    ) -> Iterator[tuple[NounPhrase, int]]:
        """The phrase with none, one or more of the modifiers that follow it."""
        yield phrase, at
        if self.words[at] in _PREPOSITIONS or self.words[at] == "of":
            for inner, end in self.noun_phrases(at + 1):
                yield from self.modified(_joined(phrase, inner), head, end)
        for relative, end in self.relatives(head, at):
            longer = phrase._replace(relatives=(*phrase.relatives, relative))
            yield from self.modified(longer, head, end)

    def relatives(self, head: NounPhrase, at: int) -> Iterator[tuple[Clause, int]]:
        word = self.words[at]
        marked = word in ("who", "that")
        if marked:
            yield from self.predicates(head, at + 1)
        if marked or word in _DETERMINERS or word in _ONE_WORD or word in _QUANTIFIERS:
            for clause, end in self.clauses(at + marked):
                if clause.gaps:
                    yield clause._replace(gaps=clause.gaps - 1), end
        verb_at = self.skip(at, _ADVERBS)
        verb = lexicon.VERB_OF.get(self.words[verb_at])
        if verb and self.words[verb_at] == verb.past:
            passive = Clause(head, past=True, marked_singular=False)
            for clause, end in self.with_object(passive, verb, verb_at + 1):
                if clause.gaps and not clause.phrases:
                    yield from self.ended(clause._replace(gaps=0), end)

    def predicates(self, subject: NounPhrase, at: int) -> Iterator[tuple[Clause, int]]:
        auxiliary = self.words[at] if self.words[at] in _AUXILIARIES else None
        return self.verb_phrases(subject, auxiliary, at + bool(auxiliary))

    def verb_phrases(
        self, subject: NounPhrase, auxiliary: str | None, at: int
    ) -> Iterator[tuple[Clause, int]]:
        """What follows the auxiliary, if there is one. The "to" of an infinitive counts as one."""
        negated = bool(auxiliary) and self.words[at] == "not"
        ever = self.words[at + negated] == "ever"
        at = self.skip(at + negated + ever, _ADVERBS)
        form = self.words[at]
        verb = lexicon.VERB_OF.get(form)
        perfect = auxiliary in _HAVE
        if verb is None or (auxiliary and form != (verb.past if perfect else verb.base)):
            wanted = "a participle" if perfect else "a bare verb" if auxiliary else "a verb"
            self.expected(wanted, at)
            return
        finite = auxiliary or form
        past = finite in ("did", "had", "would", verb.past)
        singular = finite in ("does", "has", verb.third_singular)
        if finite in ("will", "to"):
            singular = subject.third_singular
        clause = Clause(subject, past, singular, negated, ever)
        for completed, end in self.completed(clause, verb, at + 1):
            yield from self.ended(completed, end)

    def completed(
        self, clause: Clause, verb: lexicon.Verb, at: int
    ) -> Iterator[tuple[Clause, int]]:
        """The clause with each complement that its verb takes."""
        word = self.words[at]
        if "bare" in verb.takes or verb.base in lexicon.LOOSE_VERBS:
            yield clause, at
        yield from self.with_object(clause, verb, at)
        marked = word in ("who", "that")
        if ("wh" if word == "who" else "that") in verb.takes:
            opened = clause._replace(complementizer=word if marked else None)
            for inner, end in self.joined_clauses(at + marked, ("and", "but")):
                yield opened._replace(complements=inner), end
            if word != "that":
                for lacking, end in self.predicates(_SINGULAR, at + marked):
                    yield opened._replace(complements=(_with_gap(lacking),)), end
        elif marked or (word in _DETERMINERS and verb.takes.isdisjoint(("object", "infinitive"))):
            self.fault(f"{self.words[at - 1]!r} does not take what follows it", at + 1)

    def with_object(
        self, clause: Clause, verb: lexicon.Verb, at: int
    ) -> Iterator[tuple[Clause, int]]:
        """The clause with the object of its verb or of the verb's preposition, or with a gap."""
        if "object" in verb.takes:
            for longer, end in self.objects(clause, at):
                yield longer, end
                if longer.phrases and verb.base in lexicon.LOOSE_VERBS:
                    yield _with_gap(longer), end
        elif "infinitive" in verb.takes:
            for longer, to in self.objects(clause, at):
                if self.words[to] == "to":
                    for infinitive, end in self.verb_phrases(_SINGULAR, "to", to + 1):
                        yield longer._replace(complements=(infinitive,)), end
        elif self.words[at] in verb.takes & lexicon.PREPOSITIONS_OF_VERBS:
            yield from self.objects(clause, at + 1)

    def objects(self, clause: Clause, at: int) -> Iterator[tuple[Clause, int]]:
        yield _with_gap(clause), at
        for phrase, end in self.noun_phrases(at):
            yield clause._replace(phrases=(*clause.phrases, phrase)), end

    def ended(self, clause: Clause, at: int) -> Iterator[tuple[Clause, int]]:
        """The clause with none, one or more of the adjuncts that follow it."""
        yield clause, at
        word = self.words[at]
        if word == "ever":
            yield from self.ended(clause._replace(ever_at_end=True), at + 1)
        if word in lexicon.OCCASIONS:
            yield from self.ended(clause, at + 1)
        if word in _PREPOSITIONS or word in ("after", "before"):
            for longer, end in self.objects(clause, at + 1):
                yield from self.ended(longer, end)
        if word in _SUBORDINATORS:
            for adjunct, end in self.clauses(at + 1):
                yield from self.ended(clause._replace(adjuncts=(*clause.adjuncts, adjunct)), end)


def _joined(phrase: NounPhrase, inner: NounPhrase) -> NounPhrase:
    return phrase._replace(
        negative=phrase.negative or inner.negative,
        relatives=phrase.relatives + inner.relatives,
    )


def _with_gap(clause: Clause) -> Clause:
    return clause._replace(gaps=clause.gaps + 1)
