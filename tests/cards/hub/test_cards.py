from dataclasses import replace

import pytest
import yaml
from huggingface_hub import DatasetCard, ModelCard, RepoCard, parse_eval_result_entries
from huggingface_hub.utils import validate_repo_id
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from record_factory import PROTOCOL, finetune_record

from inductive_bias.cards.hub.card_text import markdown_text, merge_cards
from inductive_bias.cards.hub.dataset_card import dataset_card
from inductive_bias.cards.hub.model_card import (
    EVAL_RESULTS_PATH,
    eval_results_yaml,
    model_card,
    model_repo_name,
    write_model_card,
)
from inductive_bias.cards.hub.repos import model_repo
from inductive_bias.cards.wording import plain
from inductive_bias.datasets_scripts.checks.results import (
    Check,
    CueCheck,
    NewSplitValidation,
    PairValidation,
    RuleCheck,
    TreeCheck,
)
from inductive_bias.datasets_scripts.registry import DATASETS, resolve_pairs
from inductive_bias.errors import InputError
from inductive_bias.records import ModelIdentity, Outcome

MARKDOWN = MarkdownIt().enable(["table", "strikethrough"])
# As the first release marked its text. Cards like this are on the Hub for good.
PUBLISHED_CARD = """---
# My comment.
license: mit
tags: [mine]
model-index:
- name: My model
  results:
  - task: {type: text-classification}
    dataset: {name: GLUE, type: glue, config: cola, split: validation}
    metrics: [{type: accuracy, value: 0.5}]
  - task: {type: text-classification}
    dataset: {name: ib/sva, type: ib/sva, config: lexical_rate0.1, split: test}
    metrics: [{type: f1, value: 0.1}]
---
Before.
<!-- inductive-bias:begin -->
Old figures.
<!-- inductive-bias:end -->
After.
"""


def has_null(value):
    if isinstance(value, dict | list):
        return any(map(has_null, value.values() if isinstance(value, dict) else value))
    return value is None


def metadata(card):
    return yaml.safe_load(str(card).split("---\n")[1])


def configs_of(dataset):
    files = [{"split": "train", "path": "data/train.parquet"}]
    names = [f"{pair.short_name}_rate0.1" for pair in resolve_pairs([dataset])]
    return [{"config_name": name, "data_files": [*map(dict, files)]} for name in names]


def test_a_model_card_parses_back_with_its_dataset_config_and_split(tmp_path):
    record = finetune_record("sva/hard_length", 0.001, s_only_error=0.5)
    write_model_card(record, tmp_path)
    card = ModelCard.load(tmp_path / "README.md")
    results = card.data.eval_results
    assert {(r.dataset_type, r.dataset_config, r.dataset_split) for r in results} == {
        ("custom", "hard_length_rate0.001", "test")
    }
    scores = {result.metric_type: result.metric_value for result in results}
    assert scores == {"f1": 0.8, "both_error": 0, "neither_error": 0, "s_only_error": 0.5}
    assert card.data.base_model == "acme/encoder"
    assert not has_null(metadata((tmp_path / "README.md").read_text()))

    assert "| t-only | | | not scored |" in card.text
    assert not [p for p in tmp_path.rglob("*") if p.is_file() and "ib/" in p.read_text()]

    stored = yaml.safe_load(eval_results_yaml(record, "acme"))
    (entry,) = parse_eval_result_entries(stored)
    assert (entry.dataset_id, entry.value) == ("acme/sva", 0.8)
    assert entry.task_id.startswith("hard_length_rate0.001_standard_")
    assert not has_null(stored)


def test_other_protocols_and_data_are_other_tasks_for_the_hub_to_rank():
    variants = [{}, {"protocol": replace(PROTOCOL, max_epochs=1)}, {"data_version": "2"}]
    variants += [{"model": "acme/other"}, {"seed": 1}]
    files = [
        yaml.safe_load(eval_results_yaml(finetune_record(**changes), "a")) for changes in variants
    ]
    tasks = [file[0]["dataset"]["task_id"] for file in files]
    assert [tasks.index(task) for task in tasks] == [0, 1, 2, 0, 0]


@pytest.mark.parametrize("outcome", [Outcome.DID_NOT_FIT, Outcome.DIVERGED])
def test_a_failed_finetune_has_its_outcome_and_no_score(tmp_path, outcome):
    write_model_card(finetune_record(outcome=outcome), tmp_path)
    card = ModelCard.load(tmp_path / "README.md")
    assert f"Outcome: {outcome.words}" in card.text
    assert card.data.eval_results is None
    assert eval_results_yaml(finetune_record(outcome=outcome), "acme") is None


def test_a_control_a_local_model_and_a_users_pair_claim_no_hub_repo():
    control = model_card(finetune_record(model=ModelIdentity("a/b", "a" * 40, None, True)))
    assert control.data.base_model is None
    assert "Control: random weights" in control.text
    own = finetune_record("custom/mine", model=ModelIdentity("gpt2", "a" * 20))
    card = model_card(own, "acme")
    assert (card.data.base_model, card.data.datasets, eval_results_yaml(own, "acme")) == (
        None,
        None,
        None,
    )


def test_a_pushed_model_card_names_the_namespace_and_keeps_local_edits(tmp_path):
    record = finetune_record()
    write_model_card(record, tmp_path)
    with (tmp_path / "README.md").open("a") as file:
        file.write("My note.\n")
    repo = model_repo("acme", record, tmp_path)
    assert "ib/sva" not in repo.card + repo.files[EVAL_RESULTS_PATH].decode()
    assert f'load_classifier("{repo.repo_id}")' in repo.card
    assert repo.card.endswith("My note.\n")


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(st.text(min_size=1, max_size=120))
@example("--a..b__.git")
@example("x\n---\nlicense: mit\n<!-- inductive-bias:end -->")
def test_any_model_name_gives_a_valid_repo_and_card(name):
    record = finetune_record(f"custom/{name}", model=name)
    validate_repo_id(f"acme/{model_repo_name(record.job)}")
    card = ModelCard(str(model_card(record)))
    assert card.data.license is None
    assert card.text.count("<!-- inductive-bias:end -->") == 1


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.text("ab _*`[]()<>&|\\~!#$;\n\x1b", max_size=20))
@example("<img src=x> [a](b) &amp; _a_ a_b")
def test_users_text_stays_text_in_a_table(text):
    tokens = MARKDOWN.parse(f"| h |\n|---|\n| x {markdown_text(text)} x |")
    cell = [token for token in tokens if token.type == "inline"][-1]
    assert [(part.type, part.content) for part in cell.children] == [("text", f"x {plain(text)} x")]


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_new_card_replaces_its_own_figures_and_keeps_the_owners_parts(start, newline):
    generated = str(model_card(finetune_record(s_only_error=0.5), "acme"))
    merged = merge_cards(start + PUBLISHED_CARD.replace("\n", newline).encode(), generated, "repo")
    card = ModelCard(merged)
    assert card.text.split()[0 :: len(card.text.split()) - 1] == ["Before.", "After."]
    assert "Old figures" not in card.text
    assert (card.data.license, card.data.model_name) == ("mit", "My model")
    assert card.data.tags[:2] == ["mine", "inductive-bias"]
    scores = [
        (r.dataset_type, r.metric_value)
        for r in card.data.eval_results
        if "error" not in r.metric_type
    ]
    assert scores == [("acme/sva", 0.8), ("glue", 0.5)]

    commented = merged.replace("---\n", "---\n# Mine.\n", 1)
    assert merge_cards(commented.encode(), generated, "repo") == commented


def test_text_after_a_stray_mark_is_never_swallowed():
    generated = str(model_card(finetune_record()))
    once = merge_cards(b"<!-- inductive-bias:begin -->\nMine.\n", generated, "repo")
    assert "Mine." in once
    assert merge_cards(once.encode(), generated, "repo") == once


@pytest.mark.parametrize("stored", [b"---\ntags: [\n---\n", b"---\nmodel-index: 3\n---\n", b"\xe9"])
def test_a_card_that_cannot_be_read_is_not_overwritten(stored):
    with pytest.raises(InputError, match=r"README\.md in acme/x"):
        merge_cards(stored, str(model_card(finetune_record())), "acme/x")


def test_the_owners_config_stays_beside_ours():
    generated = dataset_card(DATASETS["npi"], configs_of("npi"), "acme/npi")
    stored = b"---\nconfigs:\n- {config_name: mine}\n- {config_name: lexical_rate0.1}\n---\n"
    merged = RepoCard(merge_cards(stored, generated, "repo"))
    assert merged.data["configs"] == [{"config_name": "mine"}, *configs_of("npi")]


@pytest.mark.parametrize("dataset", DATASETS)
def test_a_dataset_card_shows_each_region_or_says_why_it_is_impossible(dataset):
    card = DatasetCard(dataset_card(DATASETS[dataset], configs_of(dataset), f"acme/{dataset}"))
    assert card.data["configs"] == configs_of(dataset)
    assert not has_null(metadata(card))
    assert "model-written" in card.text
    for pair, section in zip(resolve_pairs([dataset]), card.text.split("\n### ")[1:], strict=True):
        assert section.startswith(pair.name)
        assert ("| t-only | yes | no | Impossible: " in section) == bool(pair.why_no_t_only)
        example = section.partition("| s-only | no | yes | ")[2].partition(" |")[0].split(" / ")
        assert (pair.has_target(*example), pair.has_spurious(*example)) == (False, True)
        for construction in pair.constructions:
            cells = section.partition(f"| {construction} | ")[2].split(" |")[:2]
            assert [pair.has_target(*cell.strip().split(" / ")) for cell in cells] == [True, False]
    assert ("`test_new`" in card.text) == (dataset != "toy")
    assert ("1 for a grammatical" in card.text) == (dataset in ("sva", "npi", "gap", "structure"))


def test_a_dataset_card_gives_the_validation_figures_and_their_reasons():
    cues = (
        CueCheck("length", "both/s_only", 0.503, 4000, True),
        CueCheck("first word", "both/s_only", 0.75, 4000, True, "By definition.", 0.498),
    )
    tree = TreeCheck("both/s_only", 0.9, 4000, ("'<start> no'",), "the scope")
    rules = (RuleCheck("first noun", 0.8, False),), (RuleCheck("boosted trees", 0.51, True),)
    new = NewSplitValidation("1", 1500, ("question",), (Check("new words", 7),), *rules)
    validation = [PairValidation("npi/lexical", "1", 1234, (Check("leaks", 3),), cues, tree, new)]
    card = DatasetCard(dataset_card(DATASETS["npi"], configs_of("npi"), "acme/npi", validation))
    page = MARKDOWN.render(card.text)
    for cell in ("1,234", "3", "FAILED", "50.3%", "75.0% (see below)", "90.0%", "the scope"):
        assert f">{cell}</td>" in page
    for cell in ("1,500", "7", "boosted trees: 51.0%; first noun: 80.0% FAILED"):
        assert f">{cell}</td>" in page
    assert "By definition. With that cause taken out, the cue scores 49.8%." in page
