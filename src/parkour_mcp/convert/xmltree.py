"""An API's XML as a tree, within bounds. No DTD is loaded and no declared entity is expanded."""

from __future__ import annotations

from collections.abc import Callable
from html.entities import html5
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from parkour_mcp.envelope import Safe, say
from parkour_mcp.errors import BadReply

MAX_DEPTH = 120
MAX_ELEMENTS = 1_000_000
MALFORMED = (expat.ExpatError, ValueError, LookupError)  # the last two: an unknown encoding


def guarded_parser(refuse_entities: Callable[..., NoReturn]) -> expat.XMLParserType:
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.specified_attributes = True  # a DTD's default would be copied into every element
    parser.EntityDeclHandler = refuse_entities
    return parser


def parse_xml(body: bytes) -> Element:
    """Names lose their prefixes: `mml:math` is `math`, and `xlink:href` is `href`."""
    tree = _Tree()
    parser = guarded_parser(lambda *_: _refuse(say("declares entities, which are not expanded")))
    parser.StartElementHandler = tree.open
    parser.EndElementHandler = tree.close
    parser.CharacterDataHandler = tree.builder.data
    parser.SkippedEntityHandler = tree.entity
    try:
        parser.Parse(body.lstrip(), True)
    except MALFORMED:
        _refuse(say("is malformed"))
    return tree.builder.close()


class _Tree:
    def __init__(self) -> None:
        self.builder = TreeBuilder()
        self._depth = self._count = 0

    def open(self, name: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        self._count += 1
        if self._depth > MAX_DEPTH:
            _refuse(say("nests deeper than {} levels", MAX_DEPTH))
        if self._count > MAX_ELEMENTS:
            _refuse(say("has more than {} elements", MAX_ELEMENTS))
        self.builder.start(
            local_name(name), {local_name(key): value for key, value in attributes.items()}
        )

    def close(self, name: str) -> None:
        self._depth -= 1
        self.builder.end(local_name(name))

    def entity(self, name: str, is_parameter: bool) -> None:
        """The DTDs of articles give HTML's names to characters."""
        if not is_parameter:
            self.builder.data(html5.get(f"{name};", f"&{name};"))


def local_name(name: str) -> str:
    return name.rpartition(":")[2]


def _refuse(fault: Safe) -> NoReturn:
    raise BadReply(say("the service's XML {}", fault), say("try again later")) from None
