"""The members of a STD, BCP or FYI, from BibXML. Runs in a worker."""

from __future__ import annotations

from xml.etree.ElementTree import Element

from parkour_mcp.convert.xmltree import parse_xml
from parkour_mcp.document import Builder, Document
from parkour_mcp.envelope import Front, Safe, ident, say
from parkour_mcp.errors import UnexpectedShape
from parkour_mcp.sources.ietf.names import RFC
from parkour_mcp.sources.ietf.rfcs import rfc_call, safe_names


def read_group(body: bytes, name: str, api: Safe) -> Document:
    root = parse_xml(body)
    if root.tag not in ("referencegroup", "reference"):
        raise UnexpectedShape(api, "It is no group of references.")
    members = [(_name(each), each) for each in root.iter("reference")]
    builder = Builder(f"{name[:3]} {name[3:]}")
    for number, member in members:
        builder.heading(f"{number}: {_text(member.find('front/title'))}", 2, number.lower())
        date = member.find("front/date")
        when = "" if date is None else f"{date.get('month', '')} {date.get('year', '')}".strip()
        authors = ", ".join(filter(None, map(_author, member.findall("front/author"))))
        builder.fields([("Authors", authors), ("Date", when)])
        builder.text("\n\n".join(map(_text, member.findall("front/abstract/t"))))
    front = Front(api=api, subseries=ident(name, "[A-Z]{3}[0-9]+"), member_count=len(members))
    if numbers := safe_names((number for number, _ in members), RFC):
        front += Front(hint=say("open a member, such as {}", rfc_call(numbers[0])))
    elif not members:
        front += Front(note=say("no RFC belongs to it now; its members may have been retired"))
    return builder.build(front)


def _name(reference: Element) -> str:
    series = reference.find(".//seriesInfo[@name='RFC']")
    return reference.get("anchor", "") if series is None else f"RFC{series.get('value', '')}"


def _author(author: Element) -> str:
    short = f"{author.get('initials', '')} {author.get('surname', '')}".strip()
    return author.get("fullname") or short or _text(author.find("organization"))


def _text(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())
