from record_factory import finetune_record

from inductive_bias import DryRun


def test_its_json_has_a_format_version_beside_the_jobs_and_the_estimate():
    job = finetune_record().job
    assert DryRun.of([(job, False)], 1, 2, 3, 4).to_dict() == {
        "format_version": 1,
        "jobs": [{"job": job.description, "key": job.key, "finished": False}],
        "min_seconds": 1,
        "seconds": 2,
        "max_seconds": 3,
        "peak_bytes": 4,
    }
