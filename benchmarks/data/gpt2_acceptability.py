"""Outside evidence that the good sentences are the good ones: GPT-2 should prefer them.

    python benchmarks/data/gpt2_acceptability.py [MATCHED_PAIRS]

The same dice give a both row and an s-only row with the same content words and the same length.
"""

import argparse
from collections.abc import Iterator, Sequence
from itertools import count, cycle, islice

import torch
from scipy.stats import binomtest
from transformers import AutoModelForCausalLM, AutoTokenizer

from inductive_bias.datasets_scripts.dice import Dice
from inductive_bias.datasets_scripts.registry import resolve_pairs
from inductive_bias.rows import Region

CHECKPOINT = "openai-community/gpt2"
GROUPS = {
    "sva": ["sva"],
    "npi": ["npi"],
    "gap, base": ["gap/lexical", "gap/length", "gap/plural", "gap/tense"],
    "gap, islands": ["gap/hard_none"],
}


def matched_sentences(names: Sequence[str]) -> Iterator[list[str]]:
    for index, pair in zip(count(), cycle(resolve_pairs(names))):
        yield [
            next(pair.source(region, Dice(f"matched {index}"))).sentence
            for region in (Region.BOTH, Region.S_ONLY)
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("matched_pairs", nargs="?", type=int, default=200)
    size = parser.parse_args().matched_pairs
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

    for group, names in GROUPS.items():
        matched = sorted(islice(matched_sentences(names), size), key=lambda two: len(two[0]))
        wins = 0
        for start in range(0, size, 10):
            scores = log_probabilities([s for two in matched[start : start + 10] for s in two])
            wins += int((scores[0::2] > scores[1::2]).sum())
        low, high = binomtest(wins, size).proportion_ci()
        print(f"{group}: {wins}/{size} = {wins / size:.1%} (95% interval {low:.1%} to {high:.1%})")


if __name__ == "__main__":
    main()
