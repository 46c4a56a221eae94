"""A changed file gives a sound document or a clear refusal, never another exception."""

import io
import random
import re
import zipfile
from contextlib import suppress

import pytest
from support.files import docx, word_paragraph
from support.office import converted, epub, pptx, shape, sheet, tarred, xlsx, zipped

from parkour_mcp.convert.archive.contents import read_member
from parkour_mcp.convert.office.display import displayed
from parkour_mcp.document import Payload
from parkour_mcp.document.regions import MEMBER
from parkour_mcp.errors import ParkourError

ODD = [b"", b"-1", b"0", b"999999999999", b"1e999", b"\xd9\xa3", b"../..", b"%9", b"A1:XFD9999999"]
SAMPLES = {
    "docx": docx(word_paragraph("Tides", "Heading1") + word_paragraph("4.2 Rent")),
    "xlsx": xlsx({"S": sheet([["a", 1], [2, 3]], '<mergeCells><m ref="A1:B2"/></mergeCells>')}),
    "pptx": pptx([shape("Tides", "title") + shape("Twice", at=(1, 2))]),
    "epub": epub({"a.xhtml": '<h1 id="a">Ebb</h1><a href="#a">It</a>'}),
    "zip": zipped({"a/b.md": "# Tides", "c": "Text."}),
    "tar": tarred({"a/b.md": b"# Tides", "é" * 80: b"Text."}, ""),
    "tar.xz": tarred({"a/b.md": b"# Tides"}, "xz"),
}


def with_other_bytes(content, chance):
    changed = bytearray(content)
    for _ in range(chance.randint(1, 4)):
        changed[chance.randrange(len(changed))] = chance.choice([0, 255, chance.randrange(256)])
    return bytes(changed)


def with_other_xml(content, chance):
    """Values become odd ones, and empty elements move, so the XML stays well-formed."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    for name, xml in members.items():
        empty = [b"", *re.findall(rb"<[^<>]*/>", xml)]
        changes = ((rb'(?<==")[^"<]*(?=")|(?<=>)[^<>]+(?=</)', ODD), (rb"<[^<>]*/>", empty))
        for pattern, others in changes:
            xml = re.sub(
                pattern,
                lambda m, o=others: chance.choice(o) if chance.random() < 0.05 else m[0],
                xml,
            )
        members[name] = xml
    return zipped(members, zipfile.ZIP_STORED)


def check(content):
    with suppress(ParkourError):
        document = converted(content)
        starts = [heading.start for heading in document.headings]
        ends = [region.end for region in document.regions]
        assert starts == sorted(starts)
        assert all(at <= len(document.text) for at in (*starts, *ends, *document.anchors.values()))
        for heading in document.headings if document.format.traits.has_members else ():
            if heading.anchor:
                path = heading.anchor.removeprefix(MEMBER)
                read_member(Payload(content, ""), document.format, path)


@pytest.mark.parametrize("kind", SAMPLES)
def test_changed_files(kind):
    chance = random.Random(1)
    for _ in range(40):
        check(with_other_bytes(SAMPLES[kind], chance))
        if not kind.startswith("tar"):
            check(with_other_xml(SAMPLES[kind], chance))


def test_any_format_code_gives_some_text():
    chance = random.Random(1)
    pieces = [*'0#?.,%/;@"\\_*[] 1hmsdye', "E+", "[h]", "[<0]", "AM/PM", "General", "İ"]
    for _ in range(2000):
        code = "".join(chance.choices(pieces, k=chance.randint(1, 8)))
        stored = chance.choice(["0", "-1.5", "1e308", "1e-320", "46082.5", "2957003"])
        assert isinstance(displayed(stored, code), str), code
