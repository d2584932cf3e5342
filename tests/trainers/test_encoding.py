from functools import partial

import pytest
import torch
from tiny_models import KINDS

from inductive_bias.errors import InputError
from inductive_bias.trainers.encoding import texts_of

LANGUAGE_MODELS = ["gpt2", "gpt_neox", "llama", "t5", "bart"]


@pytest.mark.parametrize(
    ("kind", "method"),
    [(kind, "full") for kind in KINDS] + [(kind, "text_to_text") for kind in LANGUAGE_MODELS],
)
def test_a_rows_scores_are_the_same_alone_and_in_a_padded_batch(experiment, splits, kind, method):
    built = experiment(kind, method=method)
    scorer = built.scorer()
    model, readout = scorer.model, scorer.readout
    texts = [*texts_of(splits.test), ("a </s> b <|endoftext|>",)]
    rows = scorer.encode(texts)
    batch = readout.encoder.collate(rows, torch.device("cpu"))
    assert not batch["attention_mask"].all()
    together = readout.scores(model.eval(), batch)[:, scorer.columns]
    alone = torch.cat([scorer.logits([text]) for text in texts])
    assert alone.std(dim=0).min() > 1e-5
    torch.testing.assert_close(together, alone, atol=1e-6, rtol=1e-4)


@pytest.mark.parametrize("kind", ["bert", "gpt2", "t5"])
@pytest.mark.parametrize("pooling", ["mean", "first", "last"])
def test_frozen_features_ignore_padding(experiment, splits, kind, pooling):
    built, texts = experiment(kind), texts_of(splits.test)[:5]
    encode = partial(built.runner.features.encode, built.job(splits), pooling=pooling, seed=0)
    alone = torch.cat([encode([text]) for text in texts])
    torch.testing.assert_close(encode(texts), alone, atol=1e-5, rtol=1e-4)
    assert alone.shape == (5, 3, 32)


def test_features_come_back_in_row_order(experiment, splits):
    built = experiment()
    cache, job = built.runner.features, built.job(splits)
    expected = cache.encode(job, texts_of(splits.train), "mean", 0)
    found = cache.features(job, splits.train, "mean")
    torch.testing.assert_close(found, expected, atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize(
    ("kind", "token"), [("bert", "[SEP]"), ("t5", "</s>"), ("gpt2", "<|endoftext|>")]
)
def test_a_control_token_in_a_sentence_is_text(experiment, kind, token):
    encoder = experiment(kind).encoder
    control = encoder.tokenizer.convert_tokens_to_ids(token)
    plain, marked = encoder.encode([("the aunt",), (f"the {token} aunt",)])
    assert encoder.tokenizer(f"the {token} aunt").input_ids.count(control) > plain.ids.count(
        control
    )
    assert marked.ids.count(control) == plain.ids.count(control)
    assert token.lower() in encoder.tokenizer.decode(marked.ids[1:-1]).replace(" ", "")


def test_long_texts_are_cut_counted_and_keep_their_answer_cue(experiment):
    encoder = experiment("gpt2", method="text_to_text", max_length=12).encoder
    short, long = encoder.encode([("The",), ("The aunt " * 40,)])
    assert (short.truncated, long.truncated, len(long.ids)) == (False, True, 12)
    assert encoder.tokenizer.decode(long.ids).endswith("\nAnswer:")


@pytest.mark.parametrize("kind", ["roberta", "bert", "bart"])
def test_a_text_longer_than_the_model_can_read_is_cut(experiment, kind):
    built = experiment(kind, max_length=5000)
    scorer = built.scorer()
    texts = [("the aunt " * 1000,)]
    assert scorer.count_truncated(texts) == 1
    assert scorer.logits(texts).isfinite().all()


@pytest.mark.parametrize("kind", ["bert", "gpt2", "t5"])
def test_the_boundary_between_two_texts_is_kept(experiment, kind):
    early, late = experiment(kind).encoder.encode([("a", " b c"), ("a b", " c")])
    assert early.ids != late.ids


def test_a_label_word_of_several_tokens_is_refused(experiment):
    with pytest.raises(InputError, match="'zqzqzq' is not one token"):
        experiment("gpt2", method="text_to_text", label_words=["no", "zqzqzq"]).scorer()
