"""The `eval.yaml` that describes a dataset as a benchmark, and the ids of its tasks."""

import re

import yaml

from inductive_bias.datasets_scripts.registry import resolve_pairs
from inductive_bias.metrics.regions import F_NAME
from inductive_bias.records import Protocol, fingerprint, stored_form
from inductive_bias.settings.suites import every_suite

EVAL_PATH = "eval.yaml"


def config_name(pair: str, rate: float) -> str:
    return f"{pair.rpartition('/')[2]}_rate{rate:g}"


def task_id(pair: str, data_version: str, rate: float, protocol: Protocol) -> str:
    """The Hub ranks all scores of a task together, so other settings or data are another task."""
    settings = fingerprint([stored_form(protocol), data_version])[:6]
    return f"{config_name(pair, rate)}_{re.sub(r'[^A-Za-z0-9]+', '_', protocol.name)}_{settings}"


def eval_yaml(dataset: str) -> str:
    """A task for each pair at each rate of the suites, under their protocol."""
    tasks = {
        task_id(pair.name, pair.version, rate, suite.protocol): config_name(pair.name, rate)
        for pair in resolve_pairs([dataset])
        for suite in every_suite()
        for rate in suite.rates
    }
    benchmark = {
        "name": f"Inductive bias: {dataset}",
        "description": "Does a fine-tuned model learn the rule or a shortcut? A task is one pair "
        f"at one rate of counterexamples, and its score is the {F_NAME}.",
        "evaluation_framework": "inductive-bias",
        "tasks": [{"id": task, "config": name, "split": "test"} for task, name in tasks.items()],
    }
    return yaml.safe_dump(benchmark, sort_keys=False)
