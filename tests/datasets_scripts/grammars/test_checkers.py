"""The checkers, on sentences that were written for this test and not by the grammars."""

import pytest

from inductive_bias.datasets_scripts import lexicon, syntax
from inductive_bias.datasets_scripts.pairs import UnreadableSentence
from inductive_bias.datasets_scripts.registry import PAIRS

JUDGEMENTS = {
    "sva/hard_lexical": [
        "The aunt of the pilots admires the judge.",
        "*The aunt of the pilots admire the judge.",
        "Often the children near the friend of the king help the women.",
        "*The men behind the bosses of the actress helps the woman.",
        "Near the pilots the judge admires the king.",
        "*Unlike the pilots, the judge admire the king.",
        "When the pilot smiles, the judges help him.",
        "*When the pilots smiles, the judges help him.",
        "The children's aunt helps the pilots' sons.",
        "*The pilots' aunt help the king.",
        "*The pilots say that the judge that the nuns thanked admire the king.",
        "Which pilots does the judge admire?",
        "Which pilots admire the judge?",
        "*Which pilots do the judge admire?",
    ],
    "npi/lexical": [
        "No doctor ever smiled.",
        "*The doctor ever smiled.",
        "No doctor that the pilot ever praised smiled.",
        "The doctor that no pilot ever praised smiled.",
        "*The doctor that no pilot praised has ever smiled.",
        "No doctor who praised the pilot near the king has ever smiled.",
        "*The doctor who praised no pilot has ever smiled.",
        "*No doctor smiled and the pilot has ever left; no king cried.",
        "The king said that the doctor smiled and no pilot had ever left.",
        "*The doctor that the pilot ever praised did not smile.",
        "*The doctor who did not smile has ever laughed.",
        "*The doctor ever praised no pilot.",
        "The doctor praised no pilot who ever smiled.",
        "The doctor does not think that the pilots ever smile.",
        "*The doctor ever said that no pilot smiled.",
        "*The friend of no doctor smiled, and the pilot ever left.",
        "Neither doctor has ever smiled.",
        "*The doctors who praised few pilots have ever smiled.",
        "The king says that nobody will ever smile.",
        "*Somebody who praised nobody would ever smile.",
        "*Several doctors who have ever smiled praised no pilots.",
        "*No doctor smiled, although the pilot has ever left.",
        "No doctor smiled because the pilot had ever left.",
    ],
    "gap/hard_tense": [
        "I know who the judge praised.",
        "I know that the judge praised her.",
        "*I know who the judge praised her.",
        "*I know that the judge praised.",
        "We knew who she thought that they said that the judge blamed.",
        "I know who the judge that thanked him praised.",
        "*I know who the judge that thanked praised him.",
        "I know who she praised because we thanked them.",
        "I know who, when the nun thanked Mary near the king, the judge openly praised.",
        "*I know who, when the nun thanked near the king, the judge openly praised Mary.",
        "*I know who she praised them because we thanked.",
        "*I know who she praised them because we said that he thanked.",
        "I know who she thinks praised the judge.",
        "*I know that she thinks praised the judge.",
        "*I know who she thinks he praised the judge.",
        "I know who she talked to during lunch.",
        "*I know that she talked to during lunch.",
        "I know who she urged to praise the judge.",
        "I know who she urged him to praise.",
        "*I know who she urged him to praise the judge.",
        "I know who the son of the king praised.",
        "*I know who the son of praised the king.",
        "*I know who the nun and praised the king.",
        "*I know who she praised the nun and during lunch.",
    ],
}


@pytest.mark.parametrize(
    ("name", "sentence"), [(name, s) for name, sentences in JUDGEMENTS.items() for s in sentences]
)
def test_the_target_checker_gives_the_linguists_judgement(name, sentence):
    assert PAIRS[name].has_target(sentence.lstrip("*")) == (not sentence.startswith("*"))


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        # "ever" can end the relative clause, where it is licensed.
        ("npi/tense", "The mayor who excludes no daughter ever watches the gentlemen."),
        ("npi/tense", "The nun who did not smile ever laughed."),
        # "and" can join two clauses under "said".
        ("npi/tense", "No judge said that the nun smiled and the king had ever left."),
        # The publisher, who was supported before the kings, abandoned Ben.
        ("gap/hard_tense", "I heard that the publisher supported before the kings abandoned Ben."),
        ("gap/tense", "I know who the king appointed the judge."),
        ("gap/tense", "I know that the king threatened."),
    ],
)
def test_a_second_reading_rescues_a_sentence_that_was_meant_to_be_bad(name, sentence):
    assert len(syntax.readings(sentence)) > 1
    assert PAIRS[name].has_target(sentence)


@pytest.mark.parametrize(
    ("name", "with_s", "without_s"),
    [
        ("sva/lexical", "Often the man helps the cop.", "The man helps the cop."),
        ("sva/agreement", "The son of the men help him.", "The son of the men helps him."),
        ("sva/plural", "The son of the men helps him.", "The sons of the boss help the men."),
        ("npi/lexical", "The nun who did not nod ever left.", "The nun who nodded ever left."),
        ("npi/plural", "No women ever left.", "No actress who met the men ever left."),
        ("npi/tense", "The nun did not ever nod.", "The nuns do not ever nod."),
        ("npi/lexical", "Few nuns ever left.", "Several nuns ever left."),
        ("gap/lexical", "I know who we blame.", "We know who I blame."),
        ("gap/plural", "The men know who she blames.", "The boss knows who the men blame."),
        ("gap/hard_none", "I know who the man that blames praises him.", "I know that we blame."),
        ("sva/agreement", "Which men do the sons help?", "Which men does the son help?"),
        ("toy/first_last", "7 2 9", "7 22 12"),
    ],
)
def test_the_spurious_detector_reads_the_right_word(name, with_s, without_s):
    assert PAIRS[name].has_spurious(with_s)
    assert not PAIRS[name].has_spurious(without_s)


@pytest.mark.parametrize(
    ("name", "sentence", "fault"),
    [
        ("gap/tense", "The judge praises that we blame him.", "does not take"),
        ("gap/tense", "The judge thinks who we blame.", "does not take"),
        ("gap/tense", "The judges knows who we blame.", "does not agree"),
        ("npi/tense", "No judge ever smiled the pilot.", "does not take"),
        ("npi/tense", "No judge ever blamed.", "lacks its object"),
        ("npi/tense", "The judge did not ever smiled.", "bare verb"),
        ("npi/tense", "No judge smiled.", "no 'ever'"),
        ("sva/plural", "The pilot of the judge helps the man.", "no 'of' phrase"),
        ("sva/plural", "The pilot helps the man ever the", "end of the sentence"),
        ("gap/tense", "I know who she glared to during lunch.", "a verb|expected"),
        ("sva/plural", "Which pilot does the judge help the man?", "expected"),
        ("sva/plural", "", "noun phrase"),
    ],
)
def test_a_sentence_that_is_wrong_in_another_way_gets_no_verdict(name, sentence, fault):
    with pytest.raises(UnreadableSentence, match=fault):
        PAIRS[name].has_target(sentence)


def test_every_word_form_has_one_reading():
    forms = [form for noun in lexicon.NOUNS + lexicon.NEW_NOUNS for form in noun[:2]]
    forms += [form for verb in lexicon.VERBS + lexicon.NEW_VERBS for form in verb[:3]]
    forms += [*lexicon.ADJECTIVES, *lexicon.NEW_ADJECTIVES, *lexicon.TIME_ADVERBS]
    forms += map(str.lower, lexicon.NAMES + lexicon.NEW_NAMES)
    forms += [*lexicon.STANCE_ADVERBS, *lexicon.MANNER_ADVERBS]
    assert len(forms) == len(set(forms))
