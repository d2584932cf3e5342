"""`ib push`."""

import os
from collections.abc import Iterable

from inductive_bias.cards.hub.client import Hub
from inductive_bias.cards.hub.contents import DryRunFolder, Pushed
from inductive_bias.cards.hub.publishing import Publication
from inductive_bias.cards.hub.sources import Folders, Sources, as_names, output_folder


def push(
    what: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    namespace: str,
    *,
    folders: Folders = (),
    hub: str | Iterable[str] = (),
    include_shipped: bool = False,
    private: bool = False,
    dry_run: str | os.PathLike[str] | None = None,
) -> list[Pushed]:
    """Publish under `namespace`, and return where each repo is and how many files changed.

    `what` is any of `datasets` (or one dataset's name), the file of a pair of your own, `metric`,
    `models`, `results` and `leaderboard`. The last three come from the results `folders`; the
    leaderboard also takes `hub` and `include_shipped`. `dry_run` names a folder that gets the repos
    in place of the Hub.
    """
    publication = Publication(as_names(what), namespace, Sources(folders, hub, include_shipped))
    if dry_run is None:
        return publication.push(Hub(private=private))
    return publication.push(DryRunFolder(output_folder(dry_run)))
