"""Add the records of finished runs to a folder that is kept as one file a model.

python benchmarks/results/keep_records.py DIR... --to src/inductive_bias/results
"""

import argparse

from inductive_bias.records.store import Store, read_records

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", metavar="DIR")
    parser.add_argument("--to", required=True, metavar="DIR")
    args = parser.parse_args()
    Store(args.to).add_packed(read_records(args.folders))
