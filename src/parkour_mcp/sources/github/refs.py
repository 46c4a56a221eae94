"""Where a ref ends and a path begins: `feature/x/src/a.py` cannot be split by looking at it."""

from __future__ import annotations

import re
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple, TypeVar

from parkour_mcp.errors import NotFound
from parkour_mcp.net.response import Model
from parkour_mcp.sources.common.attempts import attempt
from parkour_mcp.sources.github.api import GitHubApi
from parkour_mcp.sources.github.targets import Repo

T = TypeVar("T")

# Git allows no branch `main/x` beside `main`, so these are taken to be the whole ref.
_WHOLE = re.compile(r"HEAD|main|master|[0-9a-f]{40}|.*/.*")


class Place(NamedTuple):
    ref: str
    path: str

    @property
    def parameter(self) -> str | None:
        """The ref as the API takes it: none means the default branch."""
        return None if self.ref == "HEAD" else self.ref


class _Ref(Model):
    ref: str


async def at_place(
    api: GitHubApi, repo: Repo, segments: Sequence[str], load: Callable[[Place], Awaitable[T]]
) -> tuple[Place, T]:
    """Load with the first segment as the ref. Longer refs are looked up only if that fails."""
    if len(segments) > 2 and segments[0] == "refs" and segments[1] in ("heads", "tags"):
        segments = segments[2:]
    place = Place(segments[0], "/".join(segments[1:]))
    try:
        return place, await load(place)
    except NotFound:
        sure = not place.path or _WHOLE.fullmatch(place.ref)
        if sure or not (longer := await _longer(api, repo, place)):
            raise
    return longer, await load(longer)


async def _longer(api: GitHubApi, repo: Repo, place: Place) -> Place | None:
    tail = f"{place.ref}/{place.path}/"
    for kind in ("heads", "tags"):
        refs = await attempt(api.json(repo.api("git/matching-refs", kind, place.ref), list[_Ref]))
        if isinstance(refs, NotFound):
            continue
        if isinstance(refs, Exception):
            raise refs
        names = (each.ref.removeprefix(f"refs/{kind}/") for each in refs)
        if ref := max((name for name in names if tail.startswith(f"{name}/")), key=len, default=""):
            return None if ref == place.ref else Place(ref, tail[len(ref) :].strip("/"))
    return None
