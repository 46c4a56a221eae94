"""Every GitHub URL is claimed: its web pages are never fetched."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from parkour_mcp.envelope import Front
from parkour_mcp.net.probe import Probe
from parkour_mcp.net.service import Credential
from parkour_mcp.net.urls import is_web
from parkour_mcp.settings import Setting
from parkour_mcp.sources.base import Ask, Context, Loaded, Route, Source
from parkour_mcp.sources.github import tool, urls
from parkour_mcp.sources.github.api import GitHubApi
from parkour_mcp.sources.github.quota import SEARCH_BUCKETS, Bucket
from parkour_mcp.sources.github.targets import TOOL, Target, TargetKind
from parkour_mcp.toolspec import Tool


class GitHub(Source):
    advertised = "GitHub"
    declares = (
        Setting(
            "GITHUB_TOKEN",
            "Opens private repositories, code search, job logs and Discussions;"
            " 5,000 requests an hour, not 60.",
            secret=True,
            label="GitHub token",
        ),
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._api = GitHubApi(context)

    def tools(self) -> Sequence[Tool[Any]]:
        run = partial(tool.run, self._api)
        return [Tool(TOOL, "GitHub", tool.DESCRIPTION, tool.GitHubArguments, run)]

    def probes(self) -> Sequence[Probe]:
        token = self.settings.key("GITHUB_TOKEN")
        credential = Credential(("api.github.com",), f"Bearer {token}") if token else None
        return [Probe("GitHub", "https://api.github.com/rate_limit", b'"core"', {}, credential)]

    def route(self, ask: Ask) -> Route | None:
        if (target := urls.parse(ask)) is None:
            return None
        api = self._api.refreshing() if ask.refresh else self._api
        return Route(
            target.key,
            partial(_load, api, target),
            urls.focus(target, ask.fragment),
            fallback=False,
            shown=ask.url.partition("?")[0] if "token" in target.query else None,
        )

    def remark(self, url: str) -> Front:
        """Said here and not in the document, which is cached while the quota runs down."""
        target = urls.parse(Ask(url)) if is_web(url) else None
        if target is None or target.kind in urls.FILES:
            return Front()
        bucket = SEARCH_BUCKETS[target.tail] if target.kind is TargetKind.SEARCH else Bucket.CORE
        return self._api.quota.warning(bucket)


async def _load(api: GitHubApi, target: Target) -> Loaded:
    from parkour_mcp.sources.github.views import LOADERS  # its many models would slow the start

    return await LOADERS[target.kind](api, target)
