"""A draft on the user's disk: text with the files that it includes, or a converted document."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from parkour_mcp.decoding import decode
from parkour_mcp.document import Document
from parkour_mcp.drafts.latex import COMMENT
from parkour_mcp.drafts.reading import INCLUDED, MAX_DRAFT
from parkour_mcp.envelope import echo, say
from parkour_mcp.envelope.fence import one_line, visible
from parkour_mcp.errors import BadInput
from parkour_mcp.scholar.references import MAX_SIZE

_BIBLIOGRAPHY = (
    r"\\(?:bibliography|addbibresource)(?:\[[^\]]*\])?\{([^{}]+)\}"
    r"|^bibliography:[ \t]*(.*(?:\n[ \t]*- .*)*)"
)


@dataclass
class Assembled:
    """A text, each line with the way in which the report names it."""

    lines: list[str] = field(default_factory=list)
    places: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    def place(self, line: int) -> str:
        return self.places[min(line, len(self.places)) - 1]


def read_text(path: Path) -> str:
    """`-` is standard input."""
    data = first_bytes(path, MAX_SIZE + 1)
    if len(data) > MAX_SIZE:
        raise BadInput(say("the file is over {} bytes", MAX_SIZE), say("split it"))
    return decode(data)


def first_bytes(path: Path, most: int) -> bytes:
    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as file:
            return file.read(most)
    except OSError as error:
        why = echo(error.strerror or "unknown cause")
        cause = say("{} cannot be read: {}", echo(str(path)), why)
        raise BadInput(cause, say("check the path")) from None


def from_text(text: str, folder: Path) -> Assembled:
    """With each file that LaTeX includes, once, in its place."""
    whole, size = Assembled(), 0
    for line, place in _lines(text, "", folder, set()):
        whole.lines.append(line)
        whole.places.append(place)
        if (size := size + len(line)) > MAX_DRAFT:
            raise _too_long()
    return whole


def from_document(document: Document) -> Assembled:
    """Its lines are those of the converted text, so a page or a section goes with each."""
    if len(document.text) > MAX_DRAFT:
        raise _too_long()
    whole, at = Assembled(document.text.split("\n")), 0
    for number, line in enumerate(whole.lines, 1):
        page, section = document.page_at(at), document.section_at(at)
        near = f"p. {page}" if page else section and one_line(section.heading.title, 40)
        whole.places.append(f"line {number} ({near})" if near else f"line {number}")
        at += len(line) + 1
    return whole


def bibliographies(text: str, folder: Path) -> Sequence[Path]:
    """Those that LaTeX's commands or Pandoc's front matter name, and that exist."""
    named = re.findall(_BIBLIOGRAPHY, re.sub(COMMENT, "", text), re.MULTILINE)
    names = (name for groups in named for name in re.split(r",|\n[ \t]*- ", "".join(groups)))
    paths = (_existing(folder, name.strip(" \n\"'[]"), ".bib") for name in names)
    return list(dict.fromkeys(filter(None, paths)))


def _lines(text: str, name: str, folder: Path, seen: set[Path]) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(visible(text).split("\n"), 1):
        place = f"{name} line {number}".strip()
        included = re.findall(INCLUDED, re.sub(COMMENT, "", line))
        paths = {each: path for each in included if (path := _existing(folder, each, ".tex"))}
        for each in paths:
            line = re.sub(rf"\\[a-z]+\{{{re.escape(each)}\}}", "", line)
        yield line, place
        for each, path in paths.items():
            if path not in seen:
                seen.add(path)
                shown = each if each.endswith(path.suffix) else each + path.suffix
                yield from _lines(read_text(path), shown, folder, seen)


def _existing(folder: Path, name: str, suffix: str) -> Path | None:
    try:
        paths = (folder / (name + suffix), folder / name)
        return next((path.resolve() for path in paths if path.is_file()), None)
    except (OSError, ValueError):
        return None


def _too_long() -> BadInput:
    return BadInput(say("the draft is over {} characters", MAX_DRAFT), say("check it in parts"))
