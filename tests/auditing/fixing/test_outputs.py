import csv
import errno
import json
import shutil
from pathlib import Path

import pyarrow.parquet
import pytest
from audit_rows import key_reader, keyword_rows

from inductive_bias import InputError, OperationError, fix
from inductive_bias.cards import fix_folder
from inductive_bias.cli import main

ROWS = keyword_rows(rows=600, cue="zonk", rates=(0.6, 0.02))
FOLLOWER, READER = key_reader("zonk"), key_reader()


def run(rows=ROWS, shortcut="word:zonk", **settings):
    return fix(rows, "scripted", shortcut=shortcut, **settings)


def saved(rows, name="rows.csv"):
    with Path(name).open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return name


def listed(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


def test_the_command_prints_the_promised_json_and_leaves_the_input_alone(scripted, capsys):
    scripted(FOLLOWER, augment=READER)
    before = Path(saved(ROWS)).read_bytes()
    assert (
        main(["fix", "--model", "m", "--out", "o", "--json", "--shortcut", "word:zonk", "rows.csv"])
        == 0
    )
    printed = json.loads(capsys.readouterr().out)
    assert (printed["chosen"], Path(printed["model"])) == ("augment", Path("o/model"))
    assert printed["before"]["worst_region_accuracy"] == 0 < printed["before"]["accuracy"] < 1
    augment = printed["remedies"][1]
    assert (augment["name"], augment["accuracy"], augment["worst_region_accuracy"]) == (
        "augment",
        1,
        1,
    )
    assert printed == json.loads(Path("o/fix.json").read_text())
    assert Path("rows.csv").read_bytes() == before


def test_the_tables_hold_every_row_with_its_other_columns(scripted):
    scripted(FOLLOWER, reweight=READER, augment=READER)
    rows = [{"id": n, **row, "text": f"={row['text']}"} for n, row in enumerate(ROWS, 1)]
    reweight, augment, last_layer, _ = run(rows).remedies
    assert last_layer.table is None
    weighted, added = (
        list(map(json.loads, Path(remedy.table).read_text().splitlines()))
        for remedy in (reweight, augment)
    )
    assert [{name: row[name] for name in rows[0]} for row in weighted] == rows
    with_cue = [
        sum(r["ib_weight"] for r in weighted if "zonk" in r["text"] and r["label"] == label)
        for label in ("neg", "pos")
    ]
    assert with_cue[0] == pytest.approx(with_cue[1])
    assert {row["ib_edit"] for row in added[len(rows) :]} == {
        "put in word:zonk",
        "took out word:zonk",
    }
    for row in added:
        source = weighted[row["ib_row"] - 1]
        assert [row[n] for n in ("id", "label", "ib_split")] == [
            source[n] for n in ("id", "label", "ib_split")
        ]


def test_a_later_run_removes_stale_tables_and_keeps_what_people_wrote(scripted):
    scripted(FOLLOWER, augment=READER)
    first = run()
    card = Path(first.model, "README.md")
    card.write_text(card.read_text() + "\nMy own words.\n")
    assert run().to_label == first.to_label
    Path(first.to_label).write_text("my labels")
    scripted(FOLLOWER)
    second = run()
    assert not Path(first.after.table).exists()
    assert "My own words." in card.read_text()
    assert "with no remedy" in card.read_text()
    assert Path(first.to_label).read_text() == "my labels"
    assert listed(second.to_label)


def test_the_likeliest_counterexamples_are_picked_from_unlabelled_rows(scripted):
    scripted(FOLLOWER)
    pool = keyword_rows(rows=400, cue="zonk", rates=(0.6, 0.1), seed=2)
    unlabelled = [{"text": row["text"]} for row in pool + ROWS]
    picked = listed(run(unlabelled=saved(unlabelled), label_rows=10).to_label)
    assert len(picked) == 10
    for row in picked:
        source = pool[int(row["ib_row"]) - 1]
        assert (row["text"], row["label"], source["label"]) == (source["text"], "", "neg")
        assert "zonk" in row["text"]


def test_without_them_it_lists_rows_to_rewrite_only_where_some_are_missing(scripted):
    scripted(FOLLOWER)
    rows = [row | {"text": f"={row['text']}"} for row in ROWS]
    for row in listed(run(rows).to_label):
        assert row["text"].startswith("'=")
        assert (row["label"], "zonk" in row["text"], "zonk" in row["ib_draft_text"]) == (
            "neg",
            False,
            True,
        )
    assert run(keyword_rows(rows=600, cue="zonk", rates=(0.7, 0.3)), out="other").to_label is None


def test_users_text_stays_text_and_the_card_names_no_folder(scripted, tmp_path):
    def named(rule):
        return lambda texts: [{"pos": "<b>a|b</b>"}.get(a, a) for a in rule(texts)]

    scripted(named(FOLLOWER), augment=named(READER))
    rows = [row | {"label": {"pos": "<b>A|b</b>"}.get(row["label"], "neg")} for row in ROWS]
    result = run(tmp_path / saved(rows), out=tmp_path / "out")
    page, card = (Path("out", name).read_text() for name in ("fix.html", "model/README.md"))
    assert "<b>" not in page + card
    assert "&lt;b&gt;A|b" in page
    assert r"&lt;b&gt;A\|b" in card
    assert all(remedy.name in page for remedy in result.remedies)
    assert "from 0% to 100%" in card
    assert str(tmp_path) not in card


def test_a_dry_run_needs_no_model_and_writes_nothing():
    planned = run(dry_run=True).to_dict()
    rows = {model["name"]: model["rows"] for model in planned["models"]}
    assert rows["augment"] > rows["plain"] == planned["rows"]["train"]
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"shortcut": None}, "`shortcut`"),
        ({"shortcut": "word:absent"}, "No training row has"),
        ({"rows": ROWS[:60]}, "Give more rows"),
        ({"rows": [r | {"label": [r["label"], "x"]} for r in ROWS]}, "`positive`"),
        ({"remedies": ["augmnet"]}, "Did you mean 'augment'"),
        ({"seeds": [0, 1]}, "one seed"),
        ({"rates": [0.1]}, "Unknown setting 'rates'"),
        ({"test_split": "test"}, "only with `test`"),
        ({"method": "text_to_text"}, "classification head"),
        ({"max_loss": 2}, "`max_loss`"),
        ({"test": ROWS}, "Every row of `test`"),
        ({"unlabelled": ROWS}, "labelled already"),
        ({"unlabelled": [{"body": "a"}]}, "no column 'text'"),
    ],
)
def test_bad_input_is_refused_before_any_model_is_loaded(settings, message):
    with pytest.raises(InputError, match=message):
        run(**settings)


def test_it_replaces_no_input_and_no_folder_of_the_users():
    Path("train_augment.jsonl").write_text("\n".join(map(json.dumps, ROWS)))
    with pytest.raises(InputError, match=r"would replace train_augment\.jsonl"):
        run("train_augment.jsonl", out=".")
    Path("train_augment.jsonl").unlink()
    Path("model").mkdir()
    Path("model/weights.bin").touch()
    with pytest.raises(InputError, match="no fix wrote it"):
        run(out=".")
    with pytest.raises(InputError, match="would replace model"):
        fix(ROWS, "model", shortcut="word:zonk", out=".")


def held(folder="ib-fix"):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", ["fix.json", "fix.html", "train_reweight.jsonl"])
def test_a_users_file_stops_it_before_any_model_is_asked(scripted, name):
    asked = scripted(FOLLOWER, augment=READER)
    Path(name).write_text("mine")
    with pytest.raises(InputError, match=f"^{name} exists"):
        run(out=".")
    assert (held("."), asked) == ({Path(name): b"mine"}, [])


def test_a_rerun_keeps_what_was_added_and_stops_at_what_was_changed(scripted):
    scripted(FOLLOWER, augment=READER)
    model = Path(run().model)
    added = [model / ".git/HEAD", model / "onnx/model.onnx", model / "vocab.txt"]
    for path in (*added, model.with_name("train_mine.jsonl")):
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    before = held()
    run()
    assert held() == before
    (model / "model.safetensors").write_text("trained on")
    with pytest.raises(InputError, match=r"model\.safetensors was changed"):
        run()


def test_no_later_run_costs_the_fixed_model(scripted):
    scripted(FOLLOWER, augment=READER)
    run()
    before = held()
    for other in ({"shortcut": "word:w7"}, {"rows": saved(ROWS)}):
        with pytest.raises(InputError, match="holds another fix, that of word:zonk"):
            run(**other)
    assert held() == before
    assert run(remedies=["reweight"]).chosen is None
    assert Path("ib-fix/model/model.safetensors").read_text() == "plain"
    assert Path("ib-fix/previous/model/model.safetensors").read_text() == "augment"
    assert run(shortcut="word:w7").chosen is None


def test_a_full_disk_leaves_the_old_model_with_its_own_report(scripted, monkeypatch):
    def no_room(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    scripted(FOLLOWER, augment=READER)
    run()
    before = held()
    scripted(FOLLOWER, reweight=READER)
    monkeypatch.setattr(fix_folder, "render_page", no_room)
    with pytest.raises(OperationError, match="No space left"):
        run()
    assert held() == before


def test_a_folder_from_a_release_with_no_ledger_goes_on_and_loses_nothing(scripted):
    scripted(FOLLOWER, augment=READER)
    run()
    shutil.rmtree("ib-fix/.inductive-bias")
    for name in (".written_by_ib_fix", "inductive_bias.json", "notes.txt"):
        Path("ib-fix/model", name).write_text(name)
    page = Path("ib-fix/fix.html")
    page.write_text(page.read_text() + "my remark")
    before = held()
    scripted(FOLLOWER, reweight=READER)
    assert run().chosen == "reweight"
    assert set(before.values()) <= set(held().values())
    assert Path("ib-fix/model/notes.txt").exists()
    assert not Path("ib-fix/train_augment.jsonl").exists()


EXTRAS = [
    {
        "flag": False,
        "note": None,
        "zip": "007",
        "code": "12",
        "x": 0.5,
        "tags": ["a"],
        "m": {"k": 1},
    },
    {"flag": True, "note": "a", "zip": "1", "code": "13", "x": None, "tags": [], "m": {"k": 2}},
]


@pytest.mark.parametrize("form", ["rows", "jsonl", "parquet", "csv"])
def test_an_exported_table_keeps_each_columns_type(scripted, form):
    scripted(FOLLOWER, reweight=READER)
    rows = source = [row | EXTRAS[number % 3 == 0] for number, row in enumerate(ROWS)]
    names = ["flag", "zip", "x"] if form == "csv" else list(EXTRAS[0])
    if form == "csv":
        source = saved(rows)
    elif form == "jsonl":
        (source := Path("rows.jsonl")).write_text("\n".join(map(json.dumps, rows)))
    elif form == "parquet":
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), source := "rows.parquet")
    lines = Path(run(source, text="text", label="label").after.table).read_text().splitlines()
    exported = [json.dumps([json.loads(line)[name] for name in names]) for line in lines]
    assert exported == [json.dumps([row[name] for name in names]) for row in rows]
