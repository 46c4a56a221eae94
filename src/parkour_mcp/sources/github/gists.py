"""A gist: its files, then its comments."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from functools import partial

from pydantic import Field

from parkour_mcp.document import Builder, Document, Span, code_block
from parkour_mcp.document.thread import Thread
from parkour_mcp.envelope import Front, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.net.response import Model
from parkour_mcp.sources.common.attempts import attempt
from parkour_mcp.sources.github import comments, files
from parkour_mcp.sources.github.api import GitHubApi
from parkour_mcp.sources.github.models import GitHubUser
from parkour_mcp.sources.github.targets import API, Target, address
from parkour_mcp.sources.github.writing import day, fetch, finish, unloaded

_PROSE = (".md", ".markdown", ".ipynb")
_LINES = re.compile(r"(file-.+?)-L([0-9]{1,9})(?:-L([0-9]{1,9}))?")


class GistFile(Model):
    content: str = ""
    language: str = ""
    truncated: bool = False
    raw_url: str = ""


class Gist(Model):
    files: dict[str, GistFile]
    description: str = ""
    owner: GitHubUser = Field(default_factory=GitHubUser)
    updated_at: datetime | None = None
    comments: int = 0
    truncated: bool = False


async def gist(api: GitHubApi, target: Target) -> Document:
    found = await api.json(address(API, "gists", *target.rest), Gist)
    url = address(API, "gists", target.rest[0], "comments")
    posts, pages = await comments.load_list(
        api, url, list[comments.IssueComment], target.page, found.comments
    )
    builder = Builder(one_line(found.description, 300) or f"Gist {target.rest[0]}")
    builder.fields([("Owner", found.owner.login), ("Updated", day(found.updated_at))])
    code: dict[str, Span] = {}
    for name, file in found.files.items() if target.page == 1 else ():
        anchor = "file-" + re.sub(r"[^\w]+", "-", name.lower()).strip("-")
        builder.heading(name, 2, anchor)
        if span := await _write(api, target, builder, name, file):
            code[anchor] = span
    if posts:
        builder.heading("Comments", 2)
        builder.embed(Thread("", comments.general(posts, "gistcomment")).document())
    front = Front(type=say("gist")) + _left_out(found)
    front += unloaded(say("comments"), pages, f"https://gist.github.com/{target.rest[0]}")
    document = finish(builder, front)
    return replace(document, locate=partial(_locate, code, document))


async def _write(
    api: GitHubApi, target: Target, builder: Builder, name: str, file: GistFile
) -> Span | None:
    """Returns where the file's own lines are, if it is shown as it was written."""
    if file.truncated:
        builder.text(one_line(f"[Too large for the API. The file: {file.raw_url}]"))
        return None
    if name.lower().endswith(_PROSE):
        url = address("https://gist.github.com", name)
        body = file.content.encode("utf-8", "replace")
        read = await attempt(files.convert(api, body, url, target.query))
        if isinstance(read, Document):
            builder.embed(read, below=2)
            return None
    # Blank first lines would be dropped from the block, and shift the numbers of the rest.
    content = f" {file.content}" if file.content.startswith("\n") else file.content
    block = code_block(content, re.sub(r"[^\w+#-]", "", file.language.lower()))
    start = builder.length
    builder.text(block)
    return Span(start + block.index("\n") + 1, start + block.rindex("\n") + 1)


def _left_out(found: Gist) -> Front:
    front = Front()
    if cut := [each for each in found.files.values() if each.truncated]:
        warning = say("{} of its files are too large for the API", len(cut))
        front += Front(warning=warning, hint=say("read the first: {}", fetch(cut[0].raw_url)))
    if found.truncated:
        front += Front(warning=say("GitHub lists only the first {} files", len(found.files)))
    return front


def _locate(code: Mapping[str, Span], document: Document, _: Document, name: str) -> Span | None:
    """GitHub's `#file-a-py-L3-L9`. In a file that is not shown line for line, all of it."""
    found = _LINES.fullmatch(name)
    if not found:
        return document.locate(document, name) if document.locate else None
    if found[1] not in code:
        return next((each.whole for each in document.sections if each.anchor == found[1]), None)
    start, end = code[found[1]]
    top = document.line_at(start)
    first, last = sorted((max(1, int(found[2])), max(1, int(found[3] or found[2]))))
    low, high = (min(document.ruler.line_start(top + n), end) for n in (first - 1, last))
    return Span(low, high) if low < high else None
