"""A thread, a branch of it, or the next batch of its unloaded comments."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from parkour_mcp.clock import Clock
from parkour_mcp.document import Document
from parkour_mcp.document.thread import Gap
from parkour_mcp.envelope import FETCH, Front, NextCall, link, say
from parkour_mcp.errors import NotFound
from parkour_mcp.memo import Memo
from parkour_mcp.sources.reddit import writing
from parkour_mcp.sources.reddit.things import BATCH, Backend, RedditItem, of_kind
from parkour_mcp.sources.reddit.urls import DEEPER, RedditThread

_REMEMBERED = 1000
_KEPT = 3600.0


@dataclass(frozen=True)
class _Waiting:
    """A stub. Its ids can be thousands, so its URL names only the first."""

    post: RedditItem
    ids: Sequence[str]


class Discussions:
    def __init__(self, clock: Clock) -> None:
        self._waiting: Memo[_Waiting] = Memo(clock, _REMEMBERED)

    async def load(self, backend: Backend, wanted: RedditThread) -> Document:
        if wanted.more in ("", DEEPER):
            tree = await backend.tree(wanted)
            if wanted.comment and all(c.id != wanted.comment for c in of_kind("t1", tree.things)):
                raise _gone(wanted)
            return writing.thread(
                wanted, tree, self._gaps(wanted, tree.post, of_kind("more", tree.things))
            )
        waiting = self._waiting.get((wanted.post, wanted.more)) or await _find(backend, wanted)
        return await self._next_batch(backend, wanted, waiting)

    async def _next_batch(
        self, backend: Backend, wanted: RedditThread, waiting: _Waiting
    ) -> Document:
        asked = waiting.ids[:BATCH]
        tree = await backend.batch(wanted, waiting.post, asked)
        stubs = of_kind("more", tree.things)
        loaded = {comment.id for comment in of_kind("t1", tree.things)}
        # Reddit may hand some of the ids back in a new stub. They are then next in line.
        beside = [stub for stub in stubs if (stub.parent or "") == wanted.comment]
        ids = [*(each for stub in beside for each in stub.children), *waiting.ids[BATCH:]]
        rest = [each for each in dict.fromkeys(ids) if each not in loaded and each != wanted.more]
        below = [stub for stub in stubs if (stub.parent or "") != wanted.comment]
        gaps = self._gaps(wanted, tree.post, below)
        if rest:
            self._waiting.put((wanted.post, rest[0]), _Waiting(tree.post, rest), _KEPT)
            gaps.append(Gap(len(rest), replace(wanted, more=rest[0]).url, exact=False))
        if gone := set(asked).difference(loaded, rest, *(stub.children for stub in below)):
            note = say("{} of the comments asked for were deleted or removed", len(gone))
            tree = replace(tree, front=tree.front + Front(note=note))
        return writing.thread(wanted, tree, gaps)

    def _gaps(
        self, wanted: RedditThread, post: RedditItem, stubs: Sequence[RedditItem]
    ) -> list[Gap]:
        for stub in stubs:
            if stub.children:
                self._waiting.put(
                    (wanted.post, stub.children[0]), _Waiting(post, stub.children), _KEPT
                )
        return [writing.gap(wanted, stub) for stub in stubs if stub.children or stub.parent]


async def _find(backend: Backend, wanted: RedditThread) -> _Waiting:
    """A stub that is not remembered: the comment that its URL names, and its later siblings."""
    tree = await backend.tree(wanted)
    siblings = [thing for thing in tree.things if (thing.data.parent or "") == wanted.comment]
    unloaded = [each for stub in of_kind("more", siblings) for each in stub.children]
    ids = [*(comment.id for comment in of_kind("t1", siblings)), *unloaded]
    if wanted.more in ids:
        return _Waiting(tree.post, ids[ids.index(wanted.more) :])
    return _Waiting(tree.post, [wanted.more, *unloaded])


def _gone(wanted: RedditThread) -> NotFound:
    whole = NextCall(FETCH, url=link(RedditThread(wanted.post).url))
    cause = say("the post has no such comment; it may be deleted, or too new")
    return NotFound(cause, say("read the whole thread: {}", whole))
