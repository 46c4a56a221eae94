"""The function that loads each kind of target."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping

from parkour_mcp.sources.base import Loaded
from parkour_mcp.sources.github import (
    accounts,
    commits,
    directories,
    files,
    gists,
    releases,
    repository,
    search,
    templates,
    threads,
)
from parkour_mcp.sources.github.api import Api
from parkour_mcp.sources.github.targets import Kind, Target
from parkour_mcp.sources.github.unserved import unserved

LOADERS: Mapping[Kind, Callable[[Api, Target], Awaitable[Loaded]]] = {
    Kind.REPOSITORY: repository.repository,
    Kind.TREE: files.tree,
    Kind.ALL_FILES: directories.all_files,
    Kind.FILE: files.file,
    Kind.BLAME: files.file,
    Kind.WIKI: files.wiki,
    Kind.DOWNLOAD: files.download,
    Kind.ISSUE: threads.issue,
    Kind.PULL: threads.pull,
    Kind.PULL_FILES: threads.pull_files,
    Kind.PULL_COMMITS: threads.pull_commits,
    Kind.TEMPLATES: templates.templates,
    Kind.MILESTONE: search.milestone,
    Kind.COMMIT: commits.commit,
    Kind.HISTORY: commits.history,
    Kind.COMPARE: commits.compare,
    Kind.RELEASES: releases.releases,
    Kind.RELEASE: releases.release,
    Kind.TAGS: releases.refs,
    Kind.BRANCHES: releases.refs,
    Kind.SEARCH: search.search_page,
    Kind.GIST: gists.gist,
    Kind.ACCOUNT: accounts.account,
    Kind.UNSERVED: unserved,
}
