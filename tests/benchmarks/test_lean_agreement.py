from dataclasses import replace

from lean_agreement import RATES, TUNED, TUNED_ON, tables
from record_factory import sweep_records
from table_cells import rows

from inductive_bias.records import Probe
from inductive_bias.settings.presets import PRESETS

SECOND = "acme/encoder"
HELD_OUT = ("sva/agreement", "npi/length", "npi/tense", "gap/lexical", "gap/plural")
RATIOS = dict(zip(HELD_OUT, (0.05, 0.1, 0.2, 0.4, 0.8), strict=True))
BACKWARDS = dict(zip(HELD_OUT, reversed(RATIOS.values()), strict=True))


def records_of(preset, ratios=RATIOS, seeds=(0, 1), rates=RATES, model=TUNED):
    chosen = PRESETS[preset]
    shared = {"model": model, "protocol": chosen.protocol, "probe": Probe(chosen.probe)}
    return sweep_records(ratios, rates, seeds, **shared)


def test_equal_presets_agree_and_reversed_ones_do_not():
    for lean, within, rho in ((RATIOS, "yes", "1.00"), (BACKWARDS, "no", "-1.00")):
        made = tables(records_of("lean", lean) + records_of("standard"))
        assert [row[6] for row in rows(made["lean"])] == [within, within]
        assert rows(made["lean_ratios"])[0][2].startswith(rho)


def test_the_pairs_that_lean_was_tuned_on_are_left_out():
    tuned = RATIOS | {TUNED_ON[0]: 3}
    clean = tables(records_of("lean") + records_of("standard"))
    assert tables(records_of("lean", tuned) + records_of("standard", tuned)) == clean
    second = records_of("lean", tuned, model=SECOND) + records_of("standard", tuned, model=SECOND)
    assert rows(tables(second)["lean"])[0][1] == "6"


def test_an_unfinished_seed_gives_no_spread():
    made = tables(records_of("lean") + records_of("standard")[:-1])
    [found, _] = rows(made["lean"])
    assert found[1:3] + found[5:7] == ["5", "2 and 1", "not measured", "unknown"]


def test_a_pair_with_only_probes_counts_only_for_the_ratios():
    records = [
        record
        for preset in ("lean", "standard")
        for record in records_of(preset) + records_of(preset, {"gap/hard_none": 2}, (0,), ())
    ]
    made = tables(records)
    assert rows(made["lean"])[0][1] == "5"
    assert rows(made["lean_ratios"])[0][1] == "6"


def test_models_are_not_pooled():
    second = records_of("lean", BACKWARDS, model=SECOND) + records_of("standard", model=SECOND)
    made = tables(records_of("lean") + records_of("standard") + second)
    assert [row[6] for row in rows(made["lean"])] == ["yes", "yes", "no", "no"]


def in_bf16(records):
    return [replace(record, job=replace(record.job, precision="bf16")) for record in records]


def test_bf16_is_compared_with_fp32_and_never_stands_in_for_it():
    fp32 = records_of("lean") + records_of("standard")
    assert not rows(tables(fp32)["bf16"])
    for ratios, within in ((RATIOS, "yes"), (BACKWARDS, "no")):
        made = tables(fp32 + in_bf16(records_of("lean", ratios)))
        assert [row[6] for row in rows(made["bf16"])] == [within, within]
        assert made | {"bf16": ""} == tables(fp32) | {"bf16": ""}
