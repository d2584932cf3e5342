import json
import subprocess
import sys

import pytest
from audit_rows import follows_label, follows_shortcut, keyword_rows, planted

from inductive_bias.cli import main

AUDIT = ["audit", "rows.jsonl", "--shortcut", "word:great"]


def save(folder, rows):
    (folder / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))


def test_counts_of_the_shipped_sample_need_no_torch_and_write_nothing(tmp_path):
    code = (
        "import sys; from inductive_bias.cli import main;"
        "main(['audit', 'sample:reviews', '--counts-only', '--json']);"
        "assert 'torch' not in sys.modules"
    )
    output = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True).stdout
    found = json.loads(output)
    assert (found["shortcut"], found["s_only_rate"]) == ("word:honestly", 0.05)
    assert found["regions"] == {"both": 1350, "neither": 1350, "s_only": 150, "t_only": 150}
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("rule", "s_only", "status", "message"),
    [
        (follows_label, 200, 0, "Wrote"),
        (follows_shortcut, 200, 1, "the s-only error is 1, above 0.2"),
        (follows_label, 0, 1, "no verdict (inconclusive)"),
        (follows_label, 40, 1, "no verdict (inconclusive)"),
        (lambda row, rate: 0, 200, 1, "no verdict (did not learn)"),
        (None, 200, 1, "no verdict (did not learn)"),
    ],
)
def test_the_check_passes_only_on_a_verdict(
    tmp_path, script, capsys, rule, s_only, status, message
):
    script(rule)
    save(tmp_path, planted(s_only=s_only))
    assert main([*AUDIT, "--model", "m", "--json", "--fail-above", "0.2"]) == status
    output = capsys.readouterr()
    assert message in output.err
    assert json.loads(output.out)["regions"]["s_only"] == s_only
    assert main([*AUDIT, "--model", "m"]) == 0


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "--model"),
        (["--counts-only", "--fail-above", "0.2"], "cannot go with --counts-only"),
        (["--model", "m", "--fail-above", "20"], "from 0 to below 1"),
        (["--model", "m", "--fail-above", "nan"], "from 0 to below 1"),
        (["--model", "m", "--shortcut", "word:so", "--rates", "0.1"], "one --shortcut"),
        (["--model", "m", "--classifier", "m"], "each name the model"),
        (["--predictions", "text", "--text", "text"], "another column"),
        (["--predictions", "p", "--epochs", "2"], "--epochs has an effect only with --model"),
        (["--counts-only", "--label-map", "a=b"], "--label-map has an effect only with"),
        (["--model", "m", "--out", "rows.jsonl"], "a file is in the way"),
    ],
)
def test_bad_flags_exit_with_2(tmp_path, capsys, flags, message):
    save(tmp_path, planted(5, 5, 5, 5))
    assert main([*AUDIT, *flags]) == 2
    assert message in capsys.readouterr().err


def test_users_text_stays_text_in_the_terminal_and_the_report(tmp_path, script, capsys):
    script(follows_shortcut)
    markup = "<img src=x>\x1b[2J"
    save(tmp_path, [{name: f"{markup} {cell}" for name, cell in row.items()} for row in planted()])
    assert main([*AUDIT, "--model", "m"]) == 0
    terminal, page = capsys.readouterr().out, (tmp_path / "ib-audit/audit.html").read_text()
    assert "\x1b" not in terminal + page
    assert "<img src=x>" in terminal
    assert "<img" not in page
    for shown in ("&lt;img src=x&gt;", "MDL(s) is 10.0 bits", "Held fixed", "100% (9"):
        assert shown in page


def test_a_trained_classifier_gets_a_check_findings_and_a_page(tmp_path, capsys):
    markup = "<img src=x>"
    rows = keyword_rows(cue="zebra", rates=(0.4, 0.1))
    save(tmp_path, [row | {"text": f"{row['text']} {markup}"} for row in rows])
    (tmp_path / "models.py").write_text(
        "from audit_rows import key_reader\nmisled, sound = key_reader('zebra'), key_reader()"
    )
    check = ["audit", "rows.jsonl", "--shortcut", "word:zebra", "--fail-above", "0.2", "--json"]
    assert main([*check, "--classifier", "python:models.py:sound"]) == 0
    assert json.loads(capsys.readouterr().out)["accuracy"] == 1
    assert main([*check, "--classifier", "python:models.py:misled"]) == 1
    (found,) = json.loads(capsys.readouterr().out)["findings"]
    fields = [found[name] for name in ("shortcut", "points_to", "holds_in_test", "verdict")]
    assert fields == ["word:zebra", "pos", None, "relies"]

    page = (tmp_path / "ib-audit/audit.html").read_text()
    assert "classify relies on the word “zebra” to answer “pos”" in page.split("<h2>")[0]
    for shown in ("<mark>zebra</mark>", "got wrong", "edits that turned", "What to do", "&lt;img"):
        assert shown in page
    assert "<img" not in page
    assert page.count("s-only") == page.count("counterexamples, or s-only rows")


def test_a_finding_about_an_unnamed_classifier_opens_with_a_capital(tmp_path, capsys):
    rows = [row | {"said": row["label"]} for row in planted()]
    save(tmp_path, rows)
    assert main([*AUDIT, "--predictions", "said", "--text", "text"]) == 0
    assert "The classifier behind “said” relies little" in capsys.readouterr().out


def test_a_new_run_never_leaves_the_old_page_as_its_own(tmp_path):
    save(tmp_path, planted(50, 50, 10, 10))
    page = tmp_path / "ib-audit/audit.html"
    assert main([*AUDIT, "--counts-only", "--out", "ib-audit"]) == 0
    assert main(["audit", "rows.jsonl", "--counts-only", "--shortcut", "word:so"]) == 0
    assert "word:so" in page.read_text()
    assert main(["audit", "missing.csv", "--counts-only"]) == 2
    assert not page.exists()
    assert "word:so" in page.with_name("audit.previous.html").read_text()
