import csv
from collections import Counter

import datasets
import pytest

import inductive_bias
from inductive_bias.cli import main
from inductive_bias.datasets_scripts.builders import OwnPair
from inductive_bias.datasets_scripts.checks.validation import validate_pair
from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.datasets_scripts.registry import resolve_pairs
from inductive_bias.datasets_scripts.splits import new_rows, probe_rows, task_splits
from inductive_bias.errors import InputError
from inductive_bias.rows import Feature, Region

HEADER = ["sentence", "region"]


def load(path):
    return resolve_pairs([str(path)])[0]


def rows_of(**counts):
    counts = {"both": 120, "neither": 100, "s_only": 80, "t_only": 30} | counts
    regions = [region for region, count in counts.items() for _ in range(count)]
    # In order, the numbers would give the region away.
    numbers = [0, *Dice(0).shuffled(range(1, len(regions)))]
    return [[f"café, row {n} ends", region] for n, region in zip(numbers, regions, strict=True)]


@pytest.fixture
def table(tmp_path):
    def write(rows, encoding="utf-8", delimiter=","):
        with (tmp_path / "mine.csv").open("w", encoding=encoding, newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows(rows)
        return tmp_path / "mine.csv"

    return write


def test_the_documented_example_validates_and_builds(
    pair_file, documented_code, tmp_path, monkeypatch, capsys
):
    pair_file()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "cache")
    assert main(["validate", "reflexive.py"]) == 0
    assert "custom/reflexive" in capsys.readouterr().out
    names = {}
    exec(documented_code[1], names)
    regions = Counter(names["splits"]["train"]["region"])
    assert regions == {"both": 900, "neither": 900, "s_only": 200}


def test_an_edited_file_is_never_served_from_the_cache(pair_file, tmp_path):
    def build(path):
        builder = OwnPair(path, "reflexive_rate0", train_rows=20, cache_dir=tmp_path / "cache")
        builder.download_and_prepare()
        return load(path).version, builder.as_dataset()["train"][0]["sentence"]

    old_version, old = build(pair_file())
    new_version, new = build(pair_file("near the", "behind the"))
    assert new == old.replace("near", "behind") != old
    assert new_version != old_version


def test_a_file_saved_on_windows_is_the_same_pair(pair_file):
    path = pair_file()
    version = load(path).version
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert load(path).version == version


def test_a_row_that_its_detector_rejects_stops_the_build(pair_file):
    pair = load(pair_file('"again earlier', '"yesterday earlier'))
    with pytest.raises(InputError, match="is a neither row, but s holds"):
        task_splits(pair, 0)
    with pytest.raises(InputError, match="is a neither row, but s holds"):
        probe_rows(pair, Feature.SPURIOUS)


def test_a_file_can_leave_out_t_only_and_set_its_sizes(pair_file):
    start = "    plural = rng.coin()\n"
    skip = "    if target and not spurious:\n        return None\n"
    pair = load(pair_file(start, skip + start, extra="ROWS = {'train': 50, 'test': 10}"))
    splits = task_splits(pair, 0.1)
    assert len(splits.train) == 50
    assert Counter(row.region for row in splits.test) == {"both": 10, "neither": 10, "s_only": 10}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("def has_target", "def target", r"must define has_target\(sentence\)"),
        ("rng.coin()", "rng.coin(", "SyntaxError"),
        ("rng.coin()", "1 / 0", r"reflexive.py, line \d+: ZeroDivisionError"),
        ("split()[1]", "split()[99]", r"line \d+: IndexError"),
        ("rng.coin()", "__import__('random').random() < 0.5", "its `rng` argument"),
        ('return f"The', 'f"The', "generate returned None for a both row"),
        ("TARGET =", "ROWS = {'rows': 5}\nTARGET =", "ROWS must be"),
        ("TARGET =", "raise SystemExit(3)\nTARGET =", "line 1: SystemExit"),
    ],
)
def test_a_broken_file_gets_a_message_that_names_the_fault(pair_file, old, new, message):
    with pytest.raises(InputError, match=message):
        task_splits(load(pair_file(old, new)), 0)


def test_two_files_cannot_share_a_name(pair_file):
    other = pair_file("near", "behind", name="other/reflexive.py")
    with pytest.raises(InputError, match="Rename one"):
        resolve_pairs([pair_file(), other])


def test_a_table_gives_the_same_sizes_at_every_rate_with_no_leak(table):
    pair = load(table([HEADER, *rows_of()]))
    assert (pair.name, pair.regions) == ("custom/mine", tuple(Region))
    for rate in (0, 0.1, 0.5):
        splits = task_splits(pair, rate)
        assert [len(split) for split in splits] == [100, 20, 80]
        assert len({row.sentence for split in splits for row in split}) == 200
    result = validate_pair(pair)
    assert result.passed
    assert result.checks[0].faults is None


def test_a_table_as_people_save_it_gives_the_same_rows(table, caplog):
    clean = load(table([HEADER, *rows_of()]))
    typed = [[f"{text} ", region.replace("_", "-").title()] for text, region in rows_of()[::-1]]
    saved = load(table([["My pair"], [], ["Text", "REGION"], *typed, typed[0]], "cp1252", ";"))
    assert saved.version == clean.version
    assert task_splits(saved, 0.2) == task_splits(clean, 0.2)
    assert "left out 1 row" in caplog.text


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([HEADER, *rows_of(), ["café,  row 0 ends", "s_only"]], "both in data row 1 and s_only"),
        ([HEADER, ["a", "spurious"]], "data row 1: 'spurious' is no region"),
        ([HEADER, ["a", "both"], ["", "both"]], "data row 2: a sentence is empty"),
        ([HEADER, *rows_of(s_only=3)], "3 distinct s_only rows"),
        ([["sentence", "label"], ["a", "1"]], "no column 'region'"),
        ([[*HEADER, "label"], ["a", "s_only", "1"]], "contradicts the region s_only"),
        ([[*HEADER, "label"], ["a", "both", "pos"], ["b", "neither", "pos"]], "data row 2"),
    ],
)
def test_a_faulty_table_is_refused(table, rows, message):
    with pytest.raises(InputError, match=message):
        load(table(rows))


@pytest.mark.parametrize("column", ["second_sentence", "Second Sentence"])
def test_a_table_of_sentence_pairs_keeps_both_texts(table, tmp_path, column):
    rows = [["One premise.", region, text] for text, region in rows_of(t_only=0)]
    path = table([[*HEADER, column], *rows])
    builder = OwnPair(path, "mine_rate0.1", cache_dir=tmp_path / "cache")
    builder.download_and_prepare()
    test = builder.as_dataset()["test"]
    assert len(set(test["second_sentence"])) == len(test) == 60
    assert validate_pair(load(path)).passed


def test_a_file_can_write_two_texts(pair_file):
    extra = """
one_text, of_one_text = generate, has_target
generate = lambda *arguments: ("Who did?", one_text(*arguments))
has_target = lambda question, answer: of_one_text(answer)
has_spurious = lambda question, answer: answer.endswith("yesterday.")
"""
    test = task_splits(load(pair_file(extra=extra)), 0, test_rows=5).test
    assert {row.sentence for row in test} == {"Who did?"}
    assert len({row.second_sentence for row in test}) == 20


def test_the_documented_constructions_defeat_the_first_noun_and_are_pushed(
    pair_file, documented_code, tmp_path, monkeypatch
):
    monkeypatch.setattr("inductive_bias.datasets_scripts.checks.surface_checks.CUE_ROWS", 200)
    before = task_splits(load(pair_file()), 0.1)
    path = pair_file(extra=documented_code[2])
    assert task_splits(load(path), 0.1) == before
    result = validate_pair(load(path))
    assert result.passed
    assert result.test_new.rules[0].accuracy == pytest.approx(0.5, abs=0.04)

    inductive_bias.push(str(path), "acme", dry_run=tmp_path / "hub")
    folder = tmp_path / "hub/datasets/acme/reflexive"
    assert "embedded clause, fronted clause, fronted phrase" in (folder / "README.md").read_text()
    splits = datasets.load_dataset(str(folder), cache_dir=tmp_path / "cache")
    assert set(Counter(splits["test_new"]["construction"]).values()) == {4 * 166}


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ("TEST_NEW = [generate]", "TEST_NEW must be a dict from names to functions"),
        ("TEST_NEW = {'a': 'The {noun}'}", "TEST_NEW must be a dict"),
        ("TEST_NEW = {'a': lambda *_: None}", r"TEST_NEW\['a'\] returned None for a both row"),
        ("TEST_NEW = {'a': lambda *_: 1 / 0}", r"line \d+: ZeroDivisionError"),
        ("TEST_NEW = {'a': lambda rng, t, s: generate(rng, t, True)}", "neither row, but s holds"),
        ("TEST_NEW = {'a': lambda *_: 'The cats themselves yesterday.'}", "'a', but .* only 1"),
        ("ONE_LINE_RULES = {'a': has_target}", "Define TEST_NEW too"),
    ],
)
def test_faulty_constructions_are_refused(pair_file, extra, message):
    with pytest.raises(InputError, match=message):
        new_rows(load(pair_file(extra=extra)))


SPLIT_HEADER = [*HEADER, "split", "construction"]


def with_new(*new, **counts):
    return [SPLIT_HEADER, *([*row, "train", "plain"] for row in rows_of(**counts)), *new]


def test_a_tables_new_rows_are_set_aside_and_move_nothing_else(table, tmp_path):
    plain = load(table(with_new()))
    assert (plain.version, new_rows(plain)) == (load(table([HEADER, *rows_of()])).version, ())
    new = [[f"{name} {region}?", region, "Test new", name] for name in "abc" for region in Region]
    path = table(with_new(*new))
    pair = load(path)
    assert (pair.version, task_splits(pair, 0.1)) == (plain.version, task_splits(plain, 0.1))
    assert pair.new_version != plain.new_version
    assert validate_pair(pair).passed
    builder = OwnPair(path, "mine_rate0.1", cache_dir=tmp_path / "cache")
    builder.download_and_prepare()
    built = builder.as_dataset()["test_new"]
    assert {(row["sentence"], row["construction"]) for row in built} == {(r[0], r[3]) for r in new}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (with_new(["new", "both", "test_new", ""]), "row 331: a test_new row has no construction"),
        (with_new(["café, row 0 ends", "both", "test_new", "a"]), "only one is test_new"),
        (with_new(["new", "t_only", "test_new", "a"], t_only=0), "t_only rows only in test_new"),
        ([[*HEADER, "split"], ["a", "both", "test_new"]], "no column 'construction'"),
    ],
)
def test_faulty_new_rows_in_a_table_are_refused(table, rows, message):
    with pytest.raises(InputError, match=message):
        load(table(rows))
