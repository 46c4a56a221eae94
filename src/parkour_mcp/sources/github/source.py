"""Every GitHub URL is claimed: its web pages are never fetched."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from typing import Any

from parkour_mcp.document import Document
from parkour_mcp.envelope import Front
from parkour_mcp.net.urls import is_web
from parkour_mcp.sources.base import Ask, Context, Loaded, Route, Source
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
    tool,
    urls,
)
from parkour_mcp.sources.github.api import Api
from parkour_mcp.sources.github.quota import Bucket
from parkour_mcp.sources.github.targets import TOOL, Kind, Target
from parkour_mcp.sources.github.unserved import unserved
from parkour_mcp.toolspec import Tool

_LOADERS: Mapping[Kind, Callable[[Api, Target], Awaitable[Loaded]]] = {
    Kind.REPOSITORY: repository.repository,
    Kind.TREE: files.contents,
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


class GitHub(Source):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._api = Api(context)

    def tools(self) -> Sequence[Tool[Any]]:
        run = partial(tool.run, self._api)
        return [Tool(TOOL, "GitHub", tool.DESCRIPTION, tool.GitHubArguments, run)]

    def route(self, ask: Ask) -> Route | None:
        if (target := urls.parse(ask)) is None:
            return None
        api = self._api.refreshing() if ask.refresh else self._api
        return Route(
            target.key,
            partial(_LOADERS[target.kind], api, target),
            urls.focus(target, ask.fragment),
            fallback=False,
            shown=ask.url.partition("?")[0] if "token" in target.query else None,
        )

    async def annotate(self, url: str, document: Document, subject: object) -> Front:
        """Said here and not in the document, which is cached while the quota runs down."""
        target = urls.parse(Ask(url)) if is_web(url) else None
        if target is None or target.kind in urls.FILES:
            return Front()
        bucket = search.BUCKETS[target.tail] if target.kind is Kind.SEARCH else Bucket.CORE
        return self._api.quota.warning(bucket)
