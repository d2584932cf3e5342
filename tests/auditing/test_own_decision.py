"""A classifier's own decision is its answer, by whichever route it is given."""

import json
import re

import numpy as np
import pandas as pd
import pytest
import torch
import transformers
from audit_rows import key_reader, keyword_rows
from datasets import ClassLabel, Dataset
from peft import LoraConfig, get_peft_model
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline

from inductive_bias import InputError, RegionTrainer, audit, region_metrics
from inductive_bias.auditing.data import read_data
from inductive_bias.auditing.predictors.reading import Reading
from inductive_bias.settings.audit import AuditSettings

ROWS = keyword_rows(rows=200, cue="zebra", rates=(0.7, 0.2))
TEXTS, LABELS = ([row[name] for row in ROWS] for name in ("text", "label"))
THREE = ("world", "sports", "business")
WORDS = ["the", "aunt", "sings", "no", "pilot", "who", "old", "ever", "nurse", "yes", "good", "bad"]
SENTENCES = [" ".join(np.random.default_rng(n).choice(WORDS, 6)) for n in range(80)]


def accuracy(rows, classifier, **options):
    return audit(rows, classifier=classifier, shortcut="length>3", **options).accuracy


def test_a_models_own_threshold_decides():
    head = FixedThresholdClassifier(LogisticRegression(C=0.02), threshold=0.35)
    model = make_pipeline(CountVectorizer(), head).fit(TEXTS, LABELS)
    own = np.mean(model.predict(TEXTS) == LABELS)
    assert np.mean(model.classes_[model.predict_proba(TEXTS).argmax(axis=1)] == LABELS) > own + 0.1
    assert accuracy(ROWS, model) == accuracy(ROWS, model.predict) == own


def test_unnamed_columns_are_known_by_the_decisions_and_still_show_a_move():
    rows = keyword_rows(THREE, 300, "zebra", (0.6, 0.05))
    fitted = make_pipeline(CountVectorizer(), LogisticRegression())
    fitted.fit(*zip(*(row.values() for row in rows), strict=True))
    methods = {name: staticmethod(getattr(fitted, name)) for name in ("predict", "predict_proba")}
    bare, named = (
        audit(rows, classifier=model, shortcut="word:zebra")
        for model in (type("Bare", (), methods)(), fitted)
    )
    assert (bare.accuracy, bare.findings[0].edits) == (1, named.findings[0].edits)


def test_a_scikit_learn_model_of_several_labels_a_row():
    wanted = np.array(
        [[label == "pos", "zebra" in text] for text, label in zip(TEXTS, LABELS, strict=True)], int
    )
    model = make_pipeline(CountVectorizer(), OneVsRestClassifier(LogisticRegression(C=100)))
    assert accuracy({"text": TEXTS, "label": wanted.tolist()}, model.fit(TEXTS, wanted)) == 1
    assert (
        accuracy({"text": TEXTS, "label": wanted.tolist()}, model.fit(TEXTS, csr_array(wanted)))
        == 1
    )


@pytest.mark.parametrize(
    ("first", "later", "expected"),
    [
        ([-2.5, 3.5], [0.3, 0.4], [1, 1]),
        ([0.1, 0.9], [0.3, 0.6], [0, 1]),
        ([0.1, 0.9], [0.0, 1.0], [0, 1]),
    ],
)
def test_the_kind_of_output_is_settled_once(first, later, expected):
    reading = Reading("it", read_data(ROWS, AuditSettings(), ()).examples.classes)
    reading.read(first, 2)
    scores = reading.read(later, 2)
    assert (scores.has_one_output, scores.chosen.toarray().ravel().tolist()) == (True, expected)


@pytest.mark.parametrize(
    ("batches", "message"),
    [
        ([[0.1, 0.9], [0.3, 1.7]], "looked like probabilities"),
        ([[0.0, 1.0], [0.3, 1.0]], "looked like labels"),
        ([[12.5, 88.5]], "as logits they always say yes"),
        ([[{"label": "pos", "score": 0.01}, {"label": "rude", "score": 0.9}]], "top_k=None"),
    ],
)
def test_numbers_that_fit_no_one_reading_are_refused(batches, message):
    reading = Reading("it", read_data(ROWS, AuditSettings(), ()).examples.classes)
    with pytest.raises(InputError, match=message):
        [reading.read(batch, 2) for batch in batches]


def test_both_samples_share_one_reading():
    def logits(texts):  # Those of the first sample happen to look like probabilities.
        answers = zip(texts, key_reader()(texts), strict=True)
        return [0.3 if answer == "pos" else 0.0 - ("later" in text) for text, answer in answers]

    later = [row | {"text": f"{row['text']} later"} for row in keyword_rows(rows=100, seed=1)]
    found = audit(ROWS, classifier=logits, test=later, shortcut="word:zebra").model
    assert (found.accuracy.share.value, found.test_accuracy.share.value) == (1, 1)


@pytest.mark.parametrize("positive", [None, "2"])
def test_another_order_that_fits_far_better_stops_the_audit_with_its_map(positive):
    rows, read = keyword_rows(THREE, 300), key_reader()
    rows = [row | {"label": THREE.index(row["label"])} for row in rows]

    def in_sorted_order(texts):
        return 0.1 + 0.7 * np.eye(3)[[sorted(THREE).index(answer) for answer in read(texts)]]

    with pytest.raises(InputError, match="another order, with 100% of the rows") as refusal:
        accuracy(rows, in_sorted_order, positive=positive)
    better, same = map(json.loads, re.findall("`label_map=(.*?)`", str(refusal.value)))
    assert accuracy(rows, in_sorted_order, positive=positive, label_map=better) == 1
    assert accuracy(rows, in_sorted_order, positive=positive, label_map=same) < 0.5


def test_a_probability_of_the_other_class_stops_the_audit():
    with pytest.raises(InputError, match='positive="neg"'):
        accuracy(ROWS, lambda texts: [0.1 if a == "pos" else 0.9 for a in key_reader()(texts)])


@pytest.mark.parametrize("classes", [2, 40])
def test_a_classifier_that_guesses_is_in_no_wrong_order(classes):
    dice, table = np.random.default_rng(0), {"text": TEXTS, "label": np.arange(200) % classes}
    for _ in range(10):
        assert accuracy(table, lambda texts: dice.integers(classes, size=len(texts))) < 0.65


def test_class_numbers_are_not_mixed_with_classes_that_are_named_by_numbers():
    ids = [int(label == "pos") for label in LABELS]
    table = Dataset.from_dict({"text": TEXTS, "label": ids, "said": ids})
    table = table.cast_column("label", ClassLabel(names=["1", "2"]))
    later = {"text": [f"{text} a b c d e f" for text in TEXTS], "label": ids, "said": ids}
    found = audit(table, predictions="said", label="label", test=later, shortcut="word:zebra").model
    assert (found.accuracy.share.value, found.test_accuracy.share.value) == (1, 1)


def test_one_named_output_is_that_of_its_own_class():
    def of_neg(texts):
        return [
            [{"label": "neg", "score": 0.9 if a == "neg" else 0.1}] for a in key_reader()(texts)
        ]

    assert accuracy(ROWS, of_neg) == accuracy(ROWS, of_neg, positive="pos") == 1


def test_a_regression_head_is_not_read_as_a_logit():
    def regression(texts):
        return [
            1.03 if answer == "pos" else 0.1 - 0.2 * ("w1 " in text)
            for text, answer in zip(texts, key_reader()(texts), strict=True)
        ]

    with pytest.raises(InputError, match="regression head"):
        accuracy(ROWS, regression)


@pytest.fixture
def head(tiny_checkpoint, tmp_path):
    """A random classifier whose first output is above zero for half of the sentences."""

    def build(labels, **config):
        base, folder = tiny_checkpoint(), tmp_path / "head"
        torch.manual_seed(0)
        model = transformers.AutoModelForSequenceClassification.from_config(
            transformers.AutoConfig.from_pretrained(
                base, id2label=dict(enumerate(labels)), initializer_range=0.5, **config
            )
        ).eval()
        tokenizer = transformers.AutoTokenizer.from_pretrained(base)
        with torch.no_grad():
            logits = model(**tokenizer(SENTENCES, padding=True, return_tensors="pt")).logits
            model.classifier.bias -= logits.quantile(0.5, dim=0)
        model.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        return str(folder)

    return build


@pytest.mark.parametrize(
    ("labels", "config", "top_k"),
    [
        (["toxic", "insult", "threat"], {"problem_type": "multi_label_classification"}, None),
        (["LABEL_0"], {}, 1),
    ],
)
def test_a_sigmoid_head_gives_one_answer_by_every_route(head, labels, config, top_k):
    folder = head(labels, **config)
    pipeline = transformers.pipeline("text-classification", folder)
    answers = pipeline(SENTENCES, top_k=None)
    chances = [next(s["score"] for s in each if s["label"] == labels[0]) for each in answers]
    table = {"text": SENTENCES, "label": ["toxic" if p > 0.5 else "clean" for p in chances]}
    raw = transformers.pipeline("text-classification", folder, function_to_apply="none")
    for route in (folder, pipeline, raw, lambda texts: pipeline(texts, top_k=None)):
        assert accuracy(table, route, positive="toxic") == 1
    table["said"] = [json.dumps(each[0] if top_k else each) for each in answers]
    assert audit(table, predictions="said", positive="toxic").accuracy == 1


def test_a_head_of_one_output_is_refused_by_the_trainer(head, tmp_path):
    model = transformers.AutoModelForSequenceClassification.from_pretrained(head(["LABEL_0"]))
    with pytest.raises(InputError, match="one output"):
        RegionTrainer(model, transformers.TrainingArguments(tmp_path))
    rows = [{"label": 1, "region": "both"}, {"label": 0, "region": "neither"}]
    with pytest.raises(InputError, match="one output"):
        region_metrics(rows)(transformers.EvalPrediction(np.array([[3.0], [-3.0]]), [1, 0]))
    third = region_metrics(rows)(
        transformers.EvalPrediction(np.array([[0, 1, 9], [1, 0, 0]]), [1, 0])
    )
    assert (third["both_error"], third["neither_error"]) == (1, 0)


def own_table(pipeline, texts=SENTENCES, **options):
    labels = [answer["label"] for answer in pipeline(texts, **options)]
    assert len(set(labels)) == 2
    return {"text": texts, "label": labels}


@pytest.mark.parametrize("side", ["left", "right"])
def test_long_texts_are_cut_on_the_tokenizers_own_side_with_a_note(head, side):
    folder = head(["neg", "pos"])
    saved = {"truncation_side": side, "model_max_length": 8}
    transformers.AutoTokenizer.from_pretrained(folder, **saved).save_pretrained(folder)
    texts = [f"{first} {last}" for first, last in zip(SENTENCES, SENTENCES[::-1], strict=True)]
    pipeline = transformers.pipeline("text-classification", folder)
    for route in (folder, pipeline):
        result = audit(own_table(pipeline, texts, truncation=True), classifier=route)
        assert result.accuracy == 1
        assert any(note.startswith("80 of the 80 rows were truncated") for note in result.notes)


def test_a_pipeline_keeps_its_own_limit_and_gets_the_models_if_it_has_none(head):
    folder = head(["neg", "pos"])
    texts = [f"{text} {'the ' * 200 * (n % 4 == 0)}" for n, text in enumerate(SENTENCES)]
    short = transformers.pipeline("text-classification", folder, truncation=True, max_length=7)
    assert accuracy(own_table(short, texts), short) == 1
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, model_max_length=10**30)
    endless = transformers.pipeline("text-classification", folder, tokenizer=tokenizer)
    result = audit(own_table(endless, texts, truncation=True, max_length=128), classifier=endless)
    assert result.accuracy == 1
    assert any(note.startswith("20 of the 80 rows were truncated") for note in result.notes)


@pytest.mark.parametrize("own", [["good", "bad"], None])
def test_a_zero_shot_pipeline_keeps_labels_of_its_own(head, own):
    labels = ["contradiction", "neutral", "entailment"]
    folder = head(labels, label2id={label: n for n, label in enumerate(labels)})
    options = {"candidate_labels": own} if own else {}
    pipeline = transformers.pipeline("zero-shot-classification", folder, **options)
    said = [answer["labels"][0] for answer in pipeline(SENTENCES, ["good", "bad"])]
    table = {"text": SENTENCES, "label": [int(label == "good") for label in said] if own else said}
    assert accuracy(table, pipeline, label_map=own and {"good": 1, "bad": 0}) == 1


def test_an_adapter_opens_with_its_own_head(head, tiny_checkpoint, tmp_path):
    base = head(["neg", "pos"])
    model = transformers.AutoModelForSequenceClassification.from_pretrained(base)
    config = LoraConfig(task_type="SEQ_CLS", target_modules=["value"], init_lora_weights=False)
    adapted = get_peft_model(model, config).eval()
    adapted.classifier.modules_to_save["default"].weight.data *= -1
    adapted.classifier.modules_to_save["default"].bias.data *= -1
    adapted.save_pretrained(tmp_path / "adapter")
    batch = transformers.AutoTokenizer.from_pretrained(base)(
        SENTENCES, padding=True, return_tensors="pt"
    )
    table = {
        "text": SENTENCES,
        "label": np.array(["neg", "pos"])[adapted(**batch).logits.argmax(1)],
    }
    assert accuracy(table, tmp_path / "adapter") == 1

    body = transformers.AutoModel.from_pretrained(tiny_checkpoint())
    get_peft_model(body, LoraConfig(target_modules=["value"])).save_pretrained(
        tmp_path / "headless"
    )
    with pytest.raises(InputError, match="no trained classifier"):
        accuracy(table, tmp_path / "headless")


def test_pandas_missing_value_is_a_missing_label():
    result = audit({"text": TEXTS, "label": [pd.NA, *LABELS[1:]]}, counts_only=True)
    assert (result.data.rows, result.data.dropped["no_label"]) == (199, 1)


@pytest.mark.parametrize("spell", ["{:,.2f}".format, lambda x: f"{x:.2f}".replace(".", ",")])
def test_numbers_with_commas_are_numbers(spell):
    dice = np.random.default_rng(0)
    prices = [dice.uniform(600, 1900) + 2000 * (label == "pos") for label in LABELS]
    found = [
        audit(
            {"text": TEXTS, "label": LABELS, "price": list(map(each, prices))},
            text="text",
            counts_only=True,
        )
        for each in (spell, "{:.2f}".format)
    ]
    assert found[0].findings == found[1].findings
    assert found[0].shortcut.startswith("column:price")
