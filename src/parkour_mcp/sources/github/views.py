"""The function that loads each kind of target."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping

from parkour_mcp.sources.base import Loaded
from parkour_mcp.sources.github import (
    accounts,
    actions,
    checks,
    commits,
    directories,
    discussions,
    files,
    gists,
    releases,
    repository,
    search,
    templates,
    threads,
)
from parkour_mcp.sources.github.api import GitHubApi
from parkour_mcp.sources.github.targets import Target, TargetKind
from parkour_mcp.sources.github.unserved import unserved

LOADERS: Mapping[TargetKind, Callable[[GitHubApi, Target], Awaitable[Loaded]]] = {
    TargetKind.REPOSITORY: repository.repository,
    TargetKind.TREE: files.tree,
    TargetKind.ALL_FILES: directories.all_files,
    TargetKind.FILE: files.file,
    TargetKind.BLAME: files.file,
    TargetKind.WIKI: files.wiki,
    TargetKind.DOWNLOAD: files.download,
    TargetKind.ISSUE: threads.issue,
    TargetKind.PULL: threads.pull,
    TargetKind.PULL_FILES: threads.pull_files,
    TargetKind.PULL_COMMITS: threads.pull_commits,
    TargetKind.PULL_CHECKS: threads.pull_checks,
    TargetKind.CHECKS: checks.checks_page,
    TargetKind.CHECK: checks.check_run,
    TargetKind.RUNS: actions.runs,
    TargetKind.RUN: actions.run,
    TargetKind.JOB: actions.job,
    TargetKind.DISCUSSIONS: discussions.discussion_list,
    TargetKind.DISCUSSION: discussions.discussion,
    TargetKind.TEMPLATES: templates.templates,
    TargetKind.MILESTONE: search.milestone,
    TargetKind.COMMIT: commits.commit,
    TargetKind.HISTORY: commits.history,
    TargetKind.COMPARE: commits.compare,
    TargetKind.RELEASES: releases.releases,
    TargetKind.RELEASE: releases.release,
    TargetKind.TAGS: releases.refs,
    TargetKind.BRANCHES: releases.refs,
    TargetKind.SEARCH: search.search_page,
    TargetKind.GIST: gists.gist,
    TargetKind.ACCOUNT: accounts.account,
    TargetKind.UNSERVED: unserved,
}
