from statistics import fmean

from inductive_bias.analysis.ranking import rank
from inductive_bias.records.shipped import SHIPPED_RESULTS
from inductive_bias.records.store import read_records
from inductive_bias.trainers.workload import Outlook, epochs_of, share_not_skipped

TRAIN_ROWS = 2000


def test_the_usual_work_is_within_a_factor_of_two_for_every_model_of_the_core_suite():
    standings = rank(read_records([SHIPPED_RESULTS]))[0].rows
    assert len(standings) >= 5
    for standing in standings:
        finetunes = standing.entry.finetunes
        job = finetunes[0].job
        usual = TRAIN_ROWS * epochs_of(job, Outlook.USUAL) * share_not_skipped(job, Outlook.USUAL)
        assert 0.5 <= fmean(record.result.rows_trained for record in finetunes) / usual <= 2
