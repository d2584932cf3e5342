import pytest

from inductive_bias.cli import main


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("validate --pairs first/unknown --pairs second/unknown", "first/unknown"),
        ("setup --datasets sva --rates 7 --rates 0.3", "7"),
    ],
)
def test_a_repeated_flag_keeps_its_earlier_values(line, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(line.split()) == 2
    assert cause in capsys.readouterr().err


def test_what_a_users_pair_file_prints_stays_out_of_the_result(tmp_path, capsys):
    (path := tmp_path / "noisy.py").write_text("print('Loading my pair')")
    assert main(["validate", str(path), "--json"]) == 2
    printed = capsys.readouterr()
    assert printed.out == ""
    assert printed.err.startswith("Loading my pair")
