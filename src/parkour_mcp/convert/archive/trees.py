"""The XML in a zip, whole or one record at a time. Names lose their prefixes: `w:p` is `p`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder

from parkour_mcp.convert.archive import limits
from parkour_mcp.convert.archive.zipped import Zip
from parkour_mcp.convert.xmltree import MALFORMED, guarded_parser, local_name
from parkour_mcp.envelope import say
from parkour_mcp.errors import TooLarge, Unreadable

MAX_HELD = 4_000_000
"""Tags and attributes that are in memory at once."""

_LEADING = 20  # children of the root, among which the container is looked for


def whole_tree(archive: Zip, path: str) -> Element:
    (root,) = records(archive, path, "")
    return root


def records(archive: Zip, path: str, container: str) -> Iterator[Element]:
    """Each child of the container as soon as it is complete, and last the root without them.

    The container is the root or one of its children.
    """
    builder, parser = TreeBuilder(), guarded_parser(_refuse_entities)
    top = builder.start("", {})  # the builder shows its root only at the end
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    tags = size = 0
    try:
        for chunk in archive.chunks(path):
            tags, size = tags + chunk.count(b"<") + chunk.count(b"="), size + len(chunk)
            _check_held(tags, size)
            parser.Parse(chunk)
            if complete := _taken(top, container, but=1):
                tags = size = 0
                yield from map(_without_prefixes, complete)
        parser.Parse(b"", True)
    except MALFORMED:
        raise limits.damaged(archive.format) from None
    yield from map(_without_prefixes, [*_taken(top, container, but=0), top[0]])


def _taken(top: Element, container: str, but: int) -> list[Element]:
    for root in top:
        for holder in (root, *root[:_LEADING]):
            if local_name(holder.tag) == container:
                count = max(0, len(holder) - but)
                children = holder[:count]
                del holder[:count]
                return children
    return []


def _without_prefixes(root: Element) -> Element:
    """Of `id` and `r:id` on one element, the latter is kept."""
    for element in root.iter():
        if ":" in element.tag:
            element.tag = local_name(element.tag)
        for name in element.keys():  # noqa: SIM118 - an Element iterates over its children
            if ":" in name and not name.startswith("xml"):
                element.set(local_name(name), element.attrib.pop(name))
    return root


def _check_held(tags: int, size: int) -> None:
    if size > limits.MAX_MEMBER:
        raise limits.too_large(say("one piece of its XML"), limits.MAX_MEMBER)
    if tags > MAX_HELD:
        cause = say("one piece of its XML has over the limit of {} tags and attributes", MAX_HELD)
        raise TooLarge(cause, limits.ELSEWHERE)


def _refuse_entities(*_: object) -> NoReturn:
    raise Unreadable(say("the file declares XML entities, which are refused"), limits.ELSEWHERE)
