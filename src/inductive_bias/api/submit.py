"""`ib submit`."""

from inductive_bias.cards.hub.client import check_repo_id
from inductive_bias.cards.hub.sources import Folders, Sources, results_repo_id
from inductive_bias.cards.hub.submission import Submission, checked, proposed


def submit(
    folders: Folders, to: str, *, run: str | None = None, dry_run: bool = False
) -> Submission:
    """Check the whole suites in `folders`, and open a pull request that adds them to the repo `to`.

    `run` names one run, as `compare` does. With `dry_run` the checks run, and nothing is sent.
    A failed check raises `OperationError`.
    """
    repo_id = results_repo_id(to)
    check_repo_id(repo_id)
    submission = checked(Sources(folders).folders, run)
    return submission if dry_run else proposed(submission, repo_id)
