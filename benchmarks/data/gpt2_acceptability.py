"""Outside evidence that the good sentences are the good ones: GPT-2 should prefer them.

    python benchmarks/data/gpt2_acceptability.py [MATCHED_PAIRS] [--new]

The same dice give a good row and a bad row with the same content words and the same length.
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from itertools import cycle

import torch
from scipy.stats import binomtest
from transformers import AutoModelForCausalLM, AutoTokenizer

from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.datasets_scripts.pairs import Writer
from inductive_bias.datasets_scripts.registry import resolve_pairs
from inductive_bias.rows import Region

CHECKPOINT = "openai-community/gpt2"
GROUPS = {
    "sva": ["sva"],
    "npi": ["npi"],
    "gap, base": ["gap/lexical", "gap/length", "gap/plural", "gap/tense"],
    "gap, islands": ["gap/hard_none"],
}


def training_writers() -> dict[str, list[Writer]]:
    return {
        group: [pair.write for pair in resolve_pairs(names) if pair.write]
        for group, names in GROUPS.items()
    }


def new_writers() -> dict[str, list[Writer]]:
    """Each construction of `test_new`, and the training rows of each pair of `structure`."""
    groups = defaultdict(list)
    for pair in resolve_pairs(["natural"]):
        for name, write in pair.constructions.items():
            groups[f"{pair.dataset}, {name}"].append(write)
    return groups | {pair.name: [pair.write] for pair in resolve_pairs(["structure"]) if pair.write}


def matched_sentences(writers: Sequence[Writer], bad: Region, size: int) -> list[list[str]]:
    return [
        [str(write(Dice(f"matched {index}"), region)) for region in (Region.BOTH, bad)]
        for index, write in zip(range(size), cycle(writers))
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("matched_pairs", nargs="?", type=int, default=200)
    parser.add_argument("--new", action="store_true", help="score test_new and structure")
    arguments = parser.parse_args()
    size = arguments.matched_pairs
    tokenizer = AutoTokenizer.from_pretrained(CHECKPOINT)
    tokenizer.pad_token = tokenizer.eos_token
    model = AutoModelForCausalLM.from_pretrained(CHECKPOINT).eval()

    @torch.inference_mode()
    def log_probabilities(sentences: list[str]) -> torch.Tensor:
        texts = [tokenizer.bos_token + sentence for sentence in sentences]
        batch = tokenizer(texts, padding=True, return_tensors="pt")
        scores = model(**batch).logits[:, :-1].log_softmax(-1)
        of_next = scores.gather(-1, batch["input_ids"][:, 1:, None])[..., 0]
        return (of_next * batch["attention_mask"][:, 1:]).sum(-1)

    for group, writers in (new_writers() if arguments.new else training_writers()).items():
        # There an s-only row ends in another phrase than its good twin, and a neither row does not.
        bad = Region.NEITHER if group == "structure/who_or_name" else Region.S_ONLY
        matched = sorted(matched_sentences(writers, bad, size), key=lambda two: len(two[0]))
        wins = 0
        for start in range(0, size, 10):
            scores = log_probabilities([s for two in matched[start : start + 10] for s in two])
            wins += int((scores[0::2] > scores[1::2]).sum())
        low, high = binomtest(wins, size).proportion_ci()
        print(f"{group}: {wins}/{size} = {wins / size:.1%} (95% interval {low:.1%} to {high:.1%})")


if __name__ == "__main__":
    main()
