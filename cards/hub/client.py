"""Reading a repo on the Hub, and bringing one up to date by a push or by a pull request."""

import hashlib
import re
import sys
import tempfile
from pathlib import Path

from huggingface_hub import (
    CommitInfo,
    CommitOperationAdd,
    CommitOperationDelete,
    HfApi,
    RepoCard,
    RepoFile,
    constants,
    get_token,
)
from huggingface_hub.errors import BadRequestError, HFValidationError
from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

from inductive_bias.cards.hub.calls import ATTEMPTS, TOKEN_HELP, call_hub, without_token
from inductive_bias.cards.hub.contents import README, Content, Pushed, Repo, as_bytes, changes_to
from inductive_bias.errors import InputError
from inductive_bias.files import file_sha256
from inductive_bias.version import __version__

# The Hub advises under 100.
FILES_A_COMMIT = 99
_MESSAGE = f"Update with inductive-bias {__version__}"


def check_repo_id(repo_id: str, remedy: str = "Give a name such as `alice/results`.") -> None:
    try:
        validate_repo_id(repo_id)
    except HFValidationError:
        raise InputError(f"{repo_id!r} cannot be a repo on the Hub. {remedy}") from None


def check_namespace(namespace: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9]+([._-][A-Za-z0-9]+)*", namespace):
        raise InputError(
            f"{namespace!r} is no namespace. Give the name of your user or organisation on the "
            "Hub, such as `alice`, with no repo name after it."
        )


def download_records(repo_id: str, revision: str | None) -> Path:
    check_repo_id(repo_id)
    api, files = HfApi(), ["records/*.json", "records/*.jsonl"]

    def download() -> str:
        # Asking for the commit first keeps an unreachable Hub from passing as an old cached copy.
        commit = api.dataset_info(repo_id, revision=revision).sha
        return api.snapshot_download(
            repo_id, repo_type="dataset", revision=commit, allow_patterns=files
        )

    return Path(call_hub(f"read the results repo {repo_id}", download))


def _is_same_file(remote: RepoFile, content: Content) -> bool:
    if remote.lfs is not None and isinstance(content, Path):
        return file_sha256(content) == remote.lfs.sha256
    data = as_bytes(content)
    if remote.lfs is not None:
        return hashlib.sha256(data).hexdigest() == remote.lfs.sha256
    blob = b"blob %d\0%b" % (len(data), data)
    return hashlib.sha1(blob, usedforsecurity=False).hexdigest() == remote.blob_id


class Hub:
    """The Hub as the logged-in user. The token stays with the client, and is never stored here."""

    def __init__(self, *, private: bool = False) -> None:
        if get_token() is None:
            raise InputError(f"Publishing needs a Hugging Face token. {TOKEN_HELP}")
        self._api = HfApi(library_name="inductive-bias", library_version=__version__)
        self._private = private
        user = call_hub("log in", self._api.whoami)
        self._user = user.get("name")
        self._access = user.get("auth", {}).get("accessToken", {})
        if self._access.get("role") == "read":
            raise InputError(f"This Hugging Face token can only read. {TOKEN_HELP}")

    def check_can_create(self, namespace: str) -> None:
        """A fine-grained token may reach one existing repo, yet not be able to make others."""
        scopes = self._access.get("fineGrained", {}).get("scoped")
        if scopes is not None and not any(
            scope["entity"].get("name", "").lower() == namespace.lower()
            and any(name.startswith("repo.") and "write" in name for name in scope["permissions"])
            for scope in scopes
        ):
            raise InputError(
                f"This fine-grained token cannot create repos under {namespace}, and each saved "
                f"model needs one. Give it write access to all of {namespace}'s repos."
            )

    def open(self, repo: Repo) -> None:
        """Create the repo if need be, and check that it can be written."""
        call_hub(f"write to {repo.path}", lambda: self._open(repo))

    def push(self, repo: Repo, attempts: int = ATTEMPTS) -> Pushed:
        """Commit what differs. After a failure, readers still find the repo whole."""
        return call_hub(f"write to {repo.path}", lambda: self._push(repo), attempts)

    def propose(self, repo: Repo, title: str, description: str) -> str | None:
        """The address of a pull request, or `None` where the repo already holds everything."""
        doing = f"open a pull request on {repo.path}"
        return call_hub(doing, lambda: self._propose(repo, title, description))

    def _open(self, repo: Repo) -> str | None:
        api, name, kind = self._api, repo.repo_id, repo.repo_type
        # The Hub counts every call to create a repo, even one that exists.
        if not api.repo_exists(name, repo_type=kind):
            sdk = RepoCard(repo.card or "").data.get("sdk") if kind == "space" else None
            private = self._private or None  # `None` respects an organisation's own default.
            api.create_repo(name, repo_type=kind, private=private, exist_ok=True, space_sdk=sdk)
        api.auth_check(name, repo_type=kind, write=True)
        info = api.repo_info(name, repo_type=kind)
        if self._private and not info.private:
            raise InputError(
                f"{repo.path} already exists and is public, but a private push was asked for. "
                "Make it private in its settings, or choose another namespace."
            )
        return info.sha

    def _changes(self, repo: Repo, commit: str | None) -> dict[str, Content | None]:
        api, name, kind = self._api, repo.repo_id, repo.repo_type
        entries = api.list_repo_tree(name, repo_type=kind, revision=commit, recursive=True)
        files = {entry.path: entry for entry in entries if isinstance(entry, RepoFile)}

        def read(file: str) -> bytes:
            with tempfile.TemporaryDirectory() as cache:
                path = api.hf_hub_download(
                    name, file, repo_type=kind, revision=commit, cache_dir=cache
                )
                return Path(path).read_bytes()

        return changes_to(repo, files, lambda file, new: _is_same_file(files[file], new), read)

    def _commit(
        self,
        repo: Repo,
        changes: dict[str, Content | None],
        parent: str | None,
        title: str = _MESSAGE,
        proposal: str | None = None,
    ) -> CommitInfo:
        return self._api.create_commit(
            repo.repo_id,
            [
                CommitOperationDelete(name) if new is None else CommitOperationAdd(name, new)
                for name, new in changes.items()
            ],
            repo_type=repo.repo_type,
            commit_message=title,
            commit_description=proposal,
            create_pr=proposal is not None,
            parent_commit=parent,
        )

    def _push(self, repo: Repo) -> Pushed:
        commit = self._open(repo)
        changes = self._changes(repo, commit)
        offered = {name: changes.pop(name) for name in repo.offered if name in changes}
        # If someone has changed what was read and merged, the commit fails and is repeated.
        is_merged, ordered = README in changes or repo.join is not None, list(changes.items())
        for start in range(0, len(ordered), FILES_A_COMMIT):
            some = dict(ordered[start : start + FILES_A_COMMIT])
            commit = self._commit(repo, some, commit if is_merged else None).oid
        for name, content in offered.items():
            try:
                self._commit(repo, {name: content}, None)
                changes[name] = content
            except BadRequestError as error:
                refusal = f"The Hub took all of {repo.path} but {name}. {without_token(error)}"
                print(refusal, file=sys.stderr)
        return Pushed(f"{constants.ENDPOINT}/{repo.path}", len(changes))

    def _propose(self, repo: Repo, title: str, description: str) -> str | None:
        api, name, kind = self._api, repo.repo_id, repo.repo_type
        commit = api.repo_info(name, repo_type=kind).sha
        changes = self._changes(repo, commit)
        if not changes:
            return None
        # The digest finds an equal request, from an earlier command or from a lost answer.
        contents = b"\0".join(as_bytes(content or b"") for content in changes.values())
        title = f"{title} ({hashlib.sha256(contents).hexdigest()[:8]})"
        earlier = api.get_repo_discussions(
            name,
            repo_type=kind,
            author=self._user,
            discussion_type="pull_request",
            discussion_status="open",
        )
        same = next((request.url for request in earlier if request.title == title), None)
        return same or self._commit(repo, changes, commit, title, description).pr_url
