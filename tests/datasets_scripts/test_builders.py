from collections import Counter

import datasets
import pytest

from inductive_bias.datasets_scripts.builders import Gap, Nli, Npi, Sentiment, Structure, Sva, Toy
from inductive_bias.datasets_scripts.registry import PAIRS
from inductive_bias.datasets_scripts.splits import new_rows, task_splits
from inductive_bias.errors import InputError


@pytest.fixture
def build(tmp_path):
    def build(builder_class, name, **options):
        builder = builder_class(name, cache_dir=tmp_path, **options)
        builder.download_and_prepare()
        return builder.as_dataset()

    return build


def test_a_config_has_the_documented_columns_and_the_sweeps_rows(build):
    built = build(Sva, "lexical_rate0.1")
    assert built.num_rows == {"train": 2000, "validation": 500, "test": 2000, "test_new": 2000}
    columns = ["sentence", "label", "region", "target", "spurious", "construction"]
    assert built["test"].column_names == built["test_new"].column_names == columns
    assert [(row["sentence"], row["label"], row["construction"]) for row in built["test_new"]] == [
        (row.sentence, row.label, name) for row, name in new_rows(PAIRS["sva/lexical"])
    ]
    assert isinstance(built["test"].features["label"], datasets.ClassLabel)
    for name, rows in task_splits(PAIRS["sva/lexical"], 0.1)._asdict().items():
        assert built[name][:]["sentence"] == [row.sentence for row in rows]
    assert {tuple(row.values())[1:] for row in built["test"].to_list()} == {
        (1, "both", True, True, "seen"),
        (0, "neither", False, False, "seen"),
        (0, "s_only", False, True, "seen"),
        (1, "t_only", True, False, "seen"),
    }


@pytest.mark.parametrize(
    ("builder_class", "name", "s_only"),
    [
        (Gap, "hard_none_rate0.07", 7),
        (Npi, "tense_rate0.50", 50),
        (Toy, "contains_1_rate1", 100),
        (Structure, "first_noun_rate0.2", 20),
        (Nli, "overlap_rate0.3", 30),
        (Sentiment, "topic_rate0", 0),
    ],
)
def test_any_rate_and_size_builds(build, builder_class, name, s_only):
    train = build(builder_class, name, train_rows=100, test_rows=5)["train"]
    assert (len(train), Counter(train["region"])["s_only"]) == (100, s_only)


def test_a_probing_sets_label_is_the_probed_feature(build):
    built = build(Npi, "plural_probe_spurious", train_rows=50)
    assert list(built) == ["train"]
    assert "construction" not in built["train"].column_names
    assert built["train"][:]["label"] == built["train"][:]["spurious"] == [1, 0] * 25
    assert not any(built["train"]["target"])


def test_the_papers_configs_are_listed():
    assert [len(b.BUILDER_CONFIGS) for b in (Sva, Npi, Gap, Toy)] == [63, 36, 81, 36]
    assert {"hard_length_rate0", "lexical_rate0.001"} < set(Sva.builder_configs)


@pytest.mark.parametrize(
    ("name", "message"),
    [(None, "Names look like"), ("tense_rate0", "Unknown pair"), ("plural_rate2", "from 0 to 1")],
)
def test_a_wrong_config_name_is_refused(build, name, message):
    with pytest.raises(InputError, match=message):
        build(Sva, name)
