"""Write the word vectors of an installed spaCy pipeline as a text file for `--vectors`.

    python benchmarks/data/spacy_vectors.py en_core_web_lg FILE

It needs spaCy, and not inductive-bias. Each vector is scaled so that its numbers have a mean square
of 1, as the embeddings that `lstm` draws do. In en_core_web_lg 3.5.0 a common word's are about four
times as large, which is far out on the flat ends of an LSTM's gates.
"""

import argparse
from pathlib import Path

import numpy as np


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline")
    parser.add_argument("file", type=Path)
    arguments = parser.parse_args()

    import spacy

    vocabulary = spacy.load(arguments.pipeline).vocab
    partial = arguments.file.with_name(arguments.file.name + ".partial")
    with partial.open("w", encoding="utf-8") as file:
        for key, row in vocabulary.vectors.key2row.items():
            word, vector = vocabulary.strings[key], vocabulary.vectors.data[row].astype(np.float64)
            # No token holds white space, and a vector of zeros has no direction to keep.
            if word.split() == [word] and vector.any():
                scaled = vector / np.sqrt(np.mean(vector**2))
                print(word, *(f"{number:.4f}" for number in scaled.tolist()), file=file)
    partial.replace(arguments.file)


if __name__ == "__main__":
    main()
