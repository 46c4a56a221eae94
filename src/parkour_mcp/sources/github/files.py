"""Files: from the raw host where it can serve, and from the API where it cannot."""

from __future__ import annotations

import base64
import re
from collections.abc import Mapping
from dataclasses import replace

from parkour_mcp.convert.formats import choose
from parkour_mcp.document import Builder, Document, Format, Payload
from parkour_mcp.envelope import Front, say
from parkour_mcp.errors import (
    BadReply,
    HttpError,
    NotFound,
    ParkourError,
    RateLimited,
    Unreachable,
    Unreadable,
)
from parkour_mcp.net.client import LARGE_LIMIT
from parkour_mcp.sources.common.attempts import attempt
from parkour_mcp.sources.github.api import GitHubApi, parsed
from parkour_mcp.sources.github.directories import directory, from_trees
from parkour_mcp.sources.github.models import DirectoryEntry
from parkour_mcp.sources.github.quota import Bucket
from parkour_mcp.sources.github.refs import Place, at_place
from parkour_mcp.sources.github.targets import RAW, Repo, Target, TargetKind, address
from parkour_mcp.sources.github.writing import FROM_API, fetch, finish, size

FROM_RAW = Front(api=say("GitHub (raw)"))

_MEDIA = "https://media.githubusercontent.com/media"
_BYTES = "application/vnd.github.raw+json"
_LFS_POINTER = re.compile(
    rb"version https://git-lfs\.github\.com/spec/v1\s.{0,900}?^size ([0-9]{1,18})\s*", re.S | re.M
)
_LINK_TEXT = re.compile(rb"(?=.*[A-Za-z]{2})(?=.*[./])[\w./@+-]+")
_WIDE_TEXT = (b"\xff\xfe", b"\xfe\xff")


async def file(api: GitHubApi, target: Target) -> Document:
    repo, tail = target.repo, target.tail
    raw = address(RAW, str(repo), tail, token=target.query.get("token"))
    try:
        # The raw host finds the end of a ref with slashes by itself.
        body = await _download(api, raw)
    except (NotFound, HttpError, Unreachable) as error:
        found = await attempt(contents(api, target))
        if not isinstance(found, ParkourError):
            return found
        if not isinstance(found, HttpError | Unreachable | BadReply):
            raise found from None
        unknown = say("not checked for a directory or a link, because {}", found.cause)
        error.front += Front(note=unknown if isinstance(error, NotFound) else None)
        raise
    if may_be_link(body):
        found = await attempt(contents(api, target, link_text=body))
        if not isinstance(found, ParkourError):
            return found
    return await _document(api, target, body, FROM_RAW)


async def tree(api: GitHubApi, target: Target) -> Document:
    try:
        return await contents(api, target)
    except RateLimited:
        raise
    except (HttpError, Unreachable, BadReply) as error:
        return await from_trees(api, target, error)


async def wiki(api: GitHubApi, target: Target) -> Document:
    repo, page = target.repo, target.tail.replace(" ", "-")
    try:
        body = await _download(api, address(RAW, "wiki", str(repo), f"{page}.md"))
    except NotFound as error:
        cause = say("no such wiki page; wikis have no API, so only pages in Markdown can be read")
        home = say("its home page may link to it: {}", fetch(repo.web("wiki")))
        hint = home if page != "Home" else say("try the README: {}", repo.call("repo"))
        raise NotFound(cause, hint) from error
    payload = Payload(body, repo.web("wiki", page), "text/markdown", "full" in target.query)
    document = await api.context.workers.convert(payload)
    front = FROM_RAW + Front(type=say("wiki page")) + document.front
    return replace(document, title=document.title or page.replace("-", " "), front=front)


async def download(api: GitHubApi, target: Target) -> Document:
    """A release's asset, an attachment, or the raw file of a gist or a wiki."""
    url = address(f"https://{target.rest[0]}", *target.rest[1:])
    document = await convert(api, await _download(api, url), url, target.query)
    return replace(document, front=FROM_RAW + document.front)


async def convert(
    api: GitHubApi, body: bytes, url: str, query: Mapping[str, str] | None = None
) -> Document:
    """By the file's name and bytes: GitHub's hosts call everything text/plain."""
    query = query or {}
    payload = Payload(body, url, full_page="full" in query)
    # In a repository, HTML is source code.
    if query.get("plain") == "1" or choose(payload) is Format.HTML:
        payload = replace(payload, as_source=True)
    return await api.context.workers.convert(payload)


def may_be_link(body: bytes) -> bool:
    """Of a symbolic link, the raw host gives only the path that it points to."""
    return len(body) < 250 and bool(_LINK_TEXT.fullmatch(body))


def decoded(entry: DirectoryEntry) -> bytes | None:
    """None for a file over 1 MB, whose content the API leaves out."""
    if entry.encoding != "base64":
        return None
    try:
        return base64.b64decode(entry.content)
    except ValueError:
        raise BadReply(say("GitHub sent a file that does not decode"), say("try again")) from None


async def _download(api: GitHubApi, url: str) -> bytes:
    def limit(headers: Mapping[str, str], start: bytes) -> int:
        readable = Format.by_signature(start) or start.startswith(_WIDE_TEXT)
        if b"\0" in start and not readable:  # the rest need not be downloaded
            length = headers.get("content-length", "")
            known = re.fullmatch("[0-9]{1,18}", length) and "content-encoding" not in headers
            what = say("a binary file of {} bytes", int(length)) if known else say("a binary file")
            raise Unreadable(say("{} cannot be read", what), say("look for its source or its text"))
        return LARGE_LIMIT

    return (await api.raw(url, limit)).body


async def _look_up(
    api: GitHubApi, target: Target
) -> tuple[Place, DirectoryEntry | list[DirectoryEntry]]:
    async def load(place: Place) -> DirectoryEntry | list[DirectoryEntry]:
        response = await api.get(target.repo.api("contents", place.path, ref=place.parameter))
        if response.body.lstrip().startswith(b"["):
            return await parsed(response, list[DirectoryEntry])
        return await parsed(response, DirectoryEntry)

    try:
        return await at_place(api, target.repo, target.rest, load)
    except NotFound as error:
        if len(target.rest) > 1:
            above = fetch(target.repo.at("tree", target.rest[0], "/".join(target.rest[1:-1])))
            error.front += Front(see_also=say("what the directory above holds: {}", above))
        else:
            error.front += Front(see_also=fetch(target.repo.web("branches")))
        raise


async def contents(api: GitHubApi, target: Target, link_text: bytes = b"") -> Document:
    """Whatever is at a path: GitHub's `tree` and `blob` URLs each serve both kinds."""
    place, found = await _look_up(api, target)
    if isinstance(found, list):
        return await directory(api, target.repo, place, found)
    if link_text and found.type == "file" and decoded(found) != link_text:
        note = say("this is a symbolic link; the file that it points to is shown")
        return await _entry(api, target, place, found, Front(note=note))
    return await _entry(api, target, place, found)


async def _entry(
    api: GitHubApi, target: Target, place: Place, entry: DirectoryEntry, front: Front | None = None
) -> Document:
    if entry.type == "symlink":
        return _link(target.repo, place, entry)
    if entry.submodule_git_url:
        return _submodule(entry)
    body = decoded(entry)
    if body is None:
        url = target.repo.api("contents", entry.path, ref=place.parameter)
        body = (await api.get(url, Bucket.CORE, _BYTES)).body
    return await _document(api, target, body, FROM_API + (front or Front()))


async def _document(api: GitHubApi, target: Target, body: bytes, front: Front) -> Document:
    repo = target.repo
    if pointer := _LFS_POINTER.fullmatch(body[:2000]):
        length = int(pointer[1])
        stored = await attempt(_from_lfs(api, target, length))
        if isinstance(stored, ParkourError):
            return _left_in_lfs(target, length, stored)
        body, front = stored, front + Front(note=say("read from Git LFS ({} bytes)", length))
    document = await convert(api, body, repo.web("blob", target.tail), target.query)
    if target.kind is TargetKind.BLAME:
        changed = fetch(repo.web("commits", target.tail))
        front += Front(warning=say("the API has no blame; the file's commits: {}", changed))
    return replace(document, front=front + document.front)


async def _from_lfs(api: GitHubApi, target: Target, length: int) -> bytes:
    if length > LARGE_LIMIT:
        raise Unreadable(say("it is over the limit of {} MiB", LARGE_LIMIT >> 20))
    return await _download(api, address(_MEDIA, str(target.repo), target.tail))


def _left_in_lfs(target: Target, length: int, error: ParkourError) -> Document:
    builder = Builder(target.rest[-1])
    builder.fields([("Stored in", "Git LFS"), ("Size", f"{size(length)} ({length} bytes)")])
    warning = say("the file is in Git LFS and was not read: {}", error.cause)
    return finish(builder, Front(type=say("LFS pointer"), warning=warning))


def _link(repo: Repo, place: Place, entry: DirectoryEntry) -> Document:
    builder = Builder(entry.path)
    builder.fields([("Symbolic link to", entry.target)])
    path: list[str] | None = None if entry.target.startswith("/") else entry.path.split("/")[:-1]
    for part in entry.target.split("/"):
        if path is not None and part not in ("", "."):
            path = [*path, part] if part != ".." else path[:-1] if path else None
    if path is None:
        return finish(
            builder, Front(type=say("symlink"), note=say("it leads out of the repository"))
        )
    hint = say("follow it: {}", fetch(repo.at("tree", place.ref, "/".join(path))))
    return finish(builder, Front(type=say("symlink"), hint=hint))


def _submodule(entry: DirectoryEntry) -> Document:
    builder = Builder(entry.path)
    builder.fields([("Submodule", entry.submodule_git_url), ("Commit", entry.sha)])
    found = re.fullmatch(r"(?:\w+://)?(?:git@)?github\.com[:/](.+?)/?", entry.submodule_git_url)
    repo = Repo.parse(found[1]) if found else None
    hint = say("its files: {}", fetch(repo.at("tree", entry.sha or "HEAD"))) if repo else None
    return finish(builder, Front(type=say("submodule"), hint=hint))
