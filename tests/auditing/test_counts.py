import random

import pytest
from audit_rows import counts, planted

import inductive_bias
from inductive_bias.api.audit import audit
from inductive_bias.errors import InputError

TEXTS = ["A great day", "GREAT!", "The greatest", "A great waste", "Dull", "None", "Not good"]
LABELS = ["pos", "pos", "pos", "neg", "neg", "neg", "neg"]


def count(data=None, shortcut="word:great", **options):
    data = {"text": TEXTS, "label": LABELS} if data is None else data
    return audit(data, shortcut=shortcut, counts_only=True, **options)


@pytest.mark.parametrize(
    ("shortcut", "points_to", "expected"),
    [
        ("word:great", "pos", (2, 1, 1, 3)),
        ("word:dull,NOT", "neg", (2, 2, 0, 3)),
        ("word:great  waste", "neg", (1, 3, 0, 3)),
        ("word:reat,ood,dull", "neg", (1, 3, 0, 3)),
        ("regex:great", "pos", (2, 1, 1, 3)),
        ("regex:!$", "pos", (1, 2, 0, 4)),
        ("length>2", "pos", (1, 2, 1, 3)),
        ("length<2", "neg", (2, 2, 1, 2)),
        (lambda text: text.startswith("N"), "neg", (2, 2, 0, 3)),
    ],
)
def test_each_kind_of_shortcut_gives_its_regions(shortcut, points_to, expected):
    result = count(shortcut=shortcut, positive="pos")
    assert (result.points_to, counts(result)) == (points_to, expected)


def test_a_shortcut_may_be_a_column_or_a_function_in_a_file(tmp_path):
    (tmp_path / "cues.py").write_text("def early(text):\n    return 'A' in text\n")
    site = ["a", "A", "b", "a", "b", "b", "c"]
    data = {"text": TEXTS, "label": LABELS, "site": site, "seen": [1, "TRUE", 0, 1.0, "", 0, 0]}
    for shortcut in ("column:seen", "column:site=a", "python:cues.py:early"):
        assert counts(count(data, shortcut)) == (2, 1, 1, 3)
    with pytest.raises(InputError, match="column:site=VALUE"):
        count(data, "column:site")


def test_two_texts_have_overlap_and_shortcuts_on_one_side():
    data = {
        "premise": ["The cat sat down", "No dog ran off", "A bird sang", "A fish swam"],
        "hypothesis": ["The cat sat", "A dog ran", "No bird sang", "No whale dived"],
        "label": ["yes", "yes", "no", "no"],
    }
    assert count(data, "overlap").data.text_columns == ("premise", "hypothesis")
    assert counts(count(data, "overlap")) == (1, 1, 0, 2)
    assert counts(count(data, "overlap>0.5")) == (2, 0, 1, 1)
    assert counts(count(data, "word:no")) == (2, 0, 1, 1)
    assert counts(count(data, "second:word:no")) == (2, 0, 0, 2)


@pytest.mark.parametrize(
    "labels",
    [
        ["POS", " pos", "Pos.", "neg", "NEG ", "neg", "neg"],
        [1, "1.0", 1.0, 0, "0.0", "0,0", 0],
        [True, True, "TRUE", False, False, "false", False],
    ],
)
def test_spellings_of_a_label_are_one_class(labels):
    result = count({"text": TEXTS, "label": labels})
    assert (list(result.data.classes.values()), counts(result)) == ([4, 3], (2, 1, 1, 3))


def test_a_result_prints_as_its_tables():
    result = count()
    assert isinstance(result, inductive_bias.AuditResult)
    assert str(result) == repr(result)
    assert "  cue only       1     A great waste" in str(result).splitlines()


def test_a_tilde_is_the_home_folder_in_every_path(tmp_path, monkeypatch):
    home = tmp_path / "home"
    home.mkdir()
    monkeypatch.setenv("HOME", str(home))
    (home / "cues.py").write_text("def early(text):\n    return 'A' in text\n")
    (home / "rows.csv").write_text("\n".join(["text,label", *map("{},{}".format, TEXTS, LABELS)]))
    assert counts(count("~/rows.csv", "python:~/cues.py:early", out="~/out")) == (2, 1, 1, 3)
    assert (home / "out/audit.html").exists()


def test_one_class_is_set_against_the_rest():
    data = {"text": TEXTS, "label": [10, 10, 10, 1, 1, 2, 2]}
    assert counts(count(data, positive=10.0)) == (2, 1, 1, 3)
    assert count(data, "word:dull", positive=10).points_to == "not 10"
    assert count(data, "word:none,not").points_to == "2"


def test_dropped_and_repeated_rows_are_counted():
    result = count({"text": [*TEXTS, " ", "Fine", "dull"], "label": [*LABELS, "pos", None, "neg"]})
    assert (result.data.rows, result.data.duplicates) == (8, 1)
    assert result.data.dropped == {"no_text": 1, "no_label": 1}
    assert "Rows dropped for a missing label: 1." in result.notes


def test_na_is_a_missing_label_among_numbers_and_a_class_among_words():
    texts = [*TEXTS, "great too", "great again"]
    numbers = count({"text": texts, "label": [1, 1, 1, 0, 0, 0, 0, "NA", "#N/A"]}, positive=1)
    assert (counts(numbers), numbers.data.dropped["no_label"]) == ((2, 1, 1, 3), 2)
    words = count({"text": texts, "label": [*LABELS, "None", "none"]}, positive="pos")
    assert words.data.classes == {"neg": 4, "pos": 3, "none": 2}


def test_columns_are_inferred_only_when_one_choice_fits():
    data = {"id": list(range(7)), "Review": TEXTS, "stars": LABELS}
    assert (count(data).data.text_columns, count(data).data.label_column) == (("Review",), "stars")
    with pytest.raises(InputError, match=r"'Review', 'title'\. Name it with `text`"):
        count(data | {"title": TEXTS})
    with pytest.raises(InputError, match=r"'stars', 'shop'\. Name it with `label`"):
        count(data | {"shop": LABELS})
    with pytest.raises(InputError, match="Name it with `text`"):
        count({"id": data["id"], "label": LABELS})


@pytest.mark.parametrize("first", ["A great day", "Great"])
def test_a_file_without_a_header_does_not_lose_its_first_row_silently(tmp_path, first):
    lines = map(",".join, zip([first, *TEXTS[1:]], LABELS, strict=True))
    (tmp_path / "bare.csv").write_text("\n".join(lines))
    with pytest.raises(InputError, match="no header"):
        count("bare.csv")


def test_objects_and_saved_datasets_give_the_same_counts(tmp_path):
    import datasets
    import pandas

    features = {
        "text": datasets.Value("string"),
        "label": datasets.ClassLabel(names=["neg", "pos"]),
    }
    columns = {"text": [*TEXTS, "great"], "label": [1, 1, 1, 0, 0, 0, 0, -1]}
    dataset = datasets.Dataset.from_dict(columns, datasets.Features(features))
    splits = datasets.DatasetDict(train=dataset, test=dataset.select([0, 4]))
    splits.save_to_disk(tmp_path / "saved")
    frame = pandas.DataFrame(columns).astype({"label": "Int64"}).replace(-1, pandas.NA)
    for data in (dataset, splits, "saved", frame):
        result = count(data, positive=1)
        assert (counts(result), result.data.dropped["no_label"]) == ((2, 1, 1, 3), 1)
    assert counts(count("saved", split="test", positive="pos")) == (1, 0, 0, 1)


def test_a_dataset_is_loaded_by_name(tmp_path, monkeypatch):
    import datasets

    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    (tmp_path / "me/films").mkdir(parents=True)
    datasets.Dataset.from_dict({"text": TEXTS, "label": LABELS}).to_parquet(
        "me/films/train.parquet"
    )
    assert counts(count("me/films")) == (2, 1, 1, 3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shortcut": "great"}, "Write it like one of"),
        ({"shortcut": "length"}, "put quotes around"),
        ({"shortcut": "word:"}, "needs a word"),
        ({"shortcut": "regex:("}, "no valid regular expression"),
        ({"shortcut": "overlap"}, "needs two texts"),
        ({"shortcut": "column:label"}, "label"),
        ({"shortcut": lambda text: 1 / 0}, "ZeroDivisionError"),
        ({"positive": "good"}, "No row has the label 'good'"),
        ({"text": "label", "label": "label"}, "different column"),
        ({"rates": [10]}, "shares from 0 to below 1"),
        ({"epoch": 3}, "Did you mean 'epochs'"),
        ({"data": "missing.csv"}, "Cannot read missing.csv"),
        ({"data": 3}, "Cannot audit this int"),
        ({"data": {"text": TEXTS, "label": ["pos"] * 7}}, "one class"),
    ],
)
def test_bad_input_names_the_cause(options, message):
    with pytest.raises(InputError, match=message):
        count(**options)


def test_the_search_finds_a_planted_word_and_not_its_bigrams():
    rows = [row | {"text": row["text"].replace(" so", f" x{n}")} for n, row in enumerate(planted())]
    result = count(rows, None)
    assert [found.shortcut for found in result.findings] == ["word:great"]
    assert counts(result) == (900, 100, 200, 900)
    assert any("fair cue" in note for note in result.notes)


@pytest.mark.parametrize(
    ("with_it", "without", "expected"),
    [("?", "", r"regex:\?"), ("a b", "b a", "word:a b"), ("w1 w2 w3 w4", "", "length>6")],
)
def test_the_search_finds_marks_bigrams_and_length(with_it, without, expected):
    generator = random.Random(0)
    rows = planted(both=200, neither=300, s_only=20, t_only=100)
    for row in rows:
        start, end = row["text"].rsplit(" ", 1)
        ending = with_it if end == "great" else without
        if expected.startswith("length") and ending:
            ending = " ".join(generator.sample(start.split(), 4))
        row["text"] = f"{start} {ending}"
    found = {finding.shortcut: finding for finding in count(rows, None).findings}
    assert found[expected].points_to == "pos"
    assert counts(count(rows, expected)) == (200, 100, 20, 300)


def test_the_search_seldom_finds_anything_in_shuffled_labels_even_with_repeated_rows():
    rows, generator, alarms = planted(150, 150, 20, 20), random.Random(0), 0
    labels = [row["label"] for row in rows]
    for _ in range(40):
        generator.shuffle(labels)
        result = count({"text": [row["text"] for row in rows] * 3, "label": labels * 3}, None)
        assert result.search.candidates_tested > 100
        alarms += result.regions is not None
    assert alarms <= 4


def test_held_out_labels_sway_neither_the_search_nor_the_direction(script):
    rows, experiment = planted(300, 300, 250, 250), script(lambda row, rate: row.label)
    audit(rows, "m", shortcut="word:great", rates=[])
    held_out = {row.sentence for row in experiment.splits[0].test}
    rigged = [
        row | {"label": "neg" if "great" in row["text"] else "pos"}
        if row["text"] in held_out
        else row
        for row in rows
    ]
    searches = [count(table, None) for table in (rigged, rows)]
    assert searches[0].search == searches[1].search
    listed = [[(found.shortcut, found.points_to) for found in s.findings] for s in searches]
    assert listed[0] == listed[1]
    both, t_only, s_only, neither = counts(count(rigged))
    assert count(rigged).points_to == count(rows).points_to == "pos"
    assert both * neither < t_only * s_only, "all the rows together point the other way"
