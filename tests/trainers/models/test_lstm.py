import pytest
import torch
from transformers import (
    AutoModel,
    AutoModelForSequenceClassification,
    AutoTokenizer,
    Trainer,
    TrainingArguments,
)

from inductive_bias.errors import InputError
from inductive_bias.trainers.models.lstm import (
    LstmConfig,
    LstmForSequenceClassification,
    build_lstm,
)

VECTORS = "the 1 0 0\ndog 0 1 0\ndid 0 0 1\nn't 1 1 0\nbark 0 1 1\n. 1 0 1\n's 2 0 0\n"
SENTENCES = ["The dog didn't bark.", "dog", "the cat did"]


def glove_lstm(folder, text=VECTORS, name="vectors.txt"):
    (folder / name).write_text(text, encoding="utf-8")
    return build_lstm("glove-lstm", str(folder / name))


@pytest.fixture(scope="module")
def symbolic():
    return build_lstm("lstm", None)


def test_each_symbol_is_its_own_token(symbolic):
    model, tokenizer, _ = symbolic
    assert tokenizer("0 1 2 49999")["input_ids"] == [0, 1, 2, 49999]
    assert tokenizer("50000")["input_ids"] == [tokenizer.unk_token_id]
    assert len(tokenizer) == model.get_input_embeddings().num_embeddings
    assert type(model.get_input_embeddings()) is torch.nn.Embedding
    assert (model.encoder.lstm.num_layers, model.encoder.lstm.hidden_size) == (1, 300)


def test_words_get_the_vectors_of_the_file(tmp_path):
    model, tokenizer, _ = glove_lstm(tmp_path)
    assert tokenizer.tokenize("The dog\u2019s didn't bark.") == [
        *("the", "dog", "'s", "did", "n't", "bark", ".")
    ]
    output = model.base_model(
        **tokenizer("bark cat", return_tensors="pt"), output_hidden_states=True
    )
    embedded, states = output.hidden_states
    assert embedded[0].tolist() == [[0, 1, 1], [0, 0, 0]]
    assert torch.equal(states, output.last_hidden_state)


def test_cased_vectors_keep_their_case(tmp_path):
    _, tokenizer, _ = glove_lstm(tmp_path, "The 1 0\nthe 0 1\n")
    assert tokenizer("The the")["input_ids"] == [0, 1]


def test_the_text_of_the_padding_token_is_not_padding(tmp_path):
    model, tokenizer, _ = glove_lstm(tmp_path, VECTORS + "[PAD] 3 3 3\n")
    assert len(tokenizer) == model.config.vocab_size
    assert tokenizer.pad_token_id == model.config.pad_token_id
    assert tokenizer.pad_token_id not in tokenizer("the [PAD] dog")["input_ids"]


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("with_mask", [True, False])
def test_padding_never_changes_the_logits(tmp_path, side, with_mask):
    model, tokenizer, _ = glove_lstm(tmp_path)
    alone = torch.cat([model(**tokenizer(text, return_tensors="pt")).logits for text in SENTENCES])
    batch = tokenizer(SENTENCES, padding=True, padding_side=side, return_tensors="pt")
    mask = batch["attention_mask"] if with_mask else None
    torch.testing.assert_close(model(batch["input_ids"], mask).logits, alone)
    padding_as_words = model(batch["input_ids"], torch.ones_like(batch["input_ids"])).logits
    assert not torch.allclose(padding_as_words, alone, atol=1e-4)


def test_model_and_tokenizer_survive_saving(tmp_path):
    model, tokenizer, _ = glove_lstm(tmp_path)
    model.save_pretrained(tmp_path / "saved")
    tokenizer.save_pretrained(tmp_path / "saved")
    loaded = AutoModelForSequenceClassification.from_pretrained(tmp_path / "saved")
    texts = [*SENTENCES, "the [PAD]"]
    batch = AutoTokenizer.from_pretrained(tmp_path / "saved")(
        texts, padding=True, return_tensors="pt"
    )
    expected = model(**tokenizer(texts, padding=True, return_tensors="pt"))
    assert torch.equal(loaded(**batch).logits, expected.logits)
    body = AutoModel.from_pretrained(tmp_path / "saved")
    assert torch.equal(body(**batch).last_hidden_state, model.base_model(**batch)[0])
    loaded(**batch, labels=torch.tensor([0, 1, 0, 1])).loss.backward()
    assert loaded.get_input_embeddings().weight.grad is None
    assert loaded.encoder.lstm.weight_ih_l0.grad.any()


def drawn(model, seed):
    torch.manual_seed(seed)
    model.reset_parameters()
    return {name: weight.clone() for name, weight in model.state_dict().items()}


@pytest.mark.parametrize("pretrained", [True, False])
def test_resetting_redraws_all_but_word_vectors_from_the_seed(tmp_path, pretrained):
    config = LstmConfig(vocab_size=9, embedding_size=4, hidden_size=4, pad_token_id=7)
    model = glove_lstm(tmp_path)[0] if pretrained else LstmForSequenceClassification(config)
    assert model.get_input_embeddings().weight.requires_grad is not pretrained
    model.save_pretrained(tmp_path / "saved")
    loaded = AutoModelForSequenceClassification.from_pretrained(tmp_path / "saved")
    first, other, again = drawn(model, 0), drawn(model, 1), drawn(loaded, 0)
    assert all(torch.equal(first[name], again[name]) for name in first)
    unchanged = [name for name in first if torch.equal(first[name], other[name])]
    assert unchanged == (["encoder.embeddings.weight"] if pretrained else [])


def test_the_fingerprint_follows_the_vectors_not_the_file_or_the_seed(tmp_path, symbolic):
    original = glove_lstm(tmp_path)[2]
    assert glove_lstm(tmp_path, "7 3\n" + VECTORS, "other.vec")[2] == original
    assert glove_lstm(tmp_path, VECTORS.replace("dog 0 1", "dog 0 2"))[2] != original
    assert glove_lstm(tmp_path, VECTORS.replace("dog", "cat"))[2] != original
    assert symbolic[2] != original


def test_a_stock_trainer_teaches_it_contains_1(tmp_path):
    torch.manual_seed(0)
    symbols = torch.randint(2, 20, (600, 6))
    labels = torch.arange(600) % 2
    symbols[labels == 1, torch.randint(6, (300,))] = 1
    config = LstmConfig(vocab_size=22, embedding_size=16, hidden_size=16, pad_token_id=20)
    model = LstmForSequenceClassification(config)

    def accuracy():
        return (model(symbols[400:]).logits.argmax(dim=1) == labels[400:]).float().mean()

    assert accuracy() < 0.7
    rows = [{"input_ids": symbols[row], "labels": labels[row]} for row in range(400)]
    arguments = TrainingArguments(
        tmp_path,
        learning_rate=0.02,
        per_device_train_batch_size=32,
        num_train_epochs=5,
        save_strategy="no",
        report_to=[],
        use_cpu=True,
    )
    Trainer(model, arguments, train_dataset=rows).train()
    assert accuracy() > 0.95


def test_stray_vectors_are_refused():
    with pytest.raises(InputError, match="glove-lstm"):
        build_lstm("lstm", "vectors.txt")
