"""Small Office files and archives, written by hand."""

import io
import tarfile
import zipfile

from parkour_mcp.convert.formats import convert
from parkour_mcp.document import Payload

BINARY = "application/octet-stream"
_KINDS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def zipped(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def converted(content, name="download", **options):
    return convert(Payload(content, f"https://example.org/{name}", BINARY, **options))


def said(front):
    return " ".join(str(value) for _, value in front.entries)


def relationships(**targets):
    """Each is `kind target`."""
    entries = []
    for name, written in targets.items():
        kind, target = written.split(" ", 1)
        mode = ' TargetMode="External"' if ":" in target else ""
        entries.append(
            f'<Relationship Id="{name}" Type="{_KINDS}/{kind}" Target="{target}"{mode}/>'
        )
    return f"<Relationships>{''.join(entries)}</Relationships>"


def chart(title, categories, **series):
    def points(values):
        return "".join(f'<c:pt idx="{n}"><c:v>{v}</c:v></c:pt>' for n, v in enumerate(values))

    written = "".join(
        f"<c:ser><c:tx><c:strRef><c:f>A1</c:f>{points([name])}</c:strRef></c:tx>"
        f"<c:cat><c:strLit>{points(categories)}</c:strLit></c:cat>"
        f"<c:val><c:formatCode>0%</c:formatCode>{points(values)}</c:val></c:ser>"
        for name, values in series.items()
    )
    return (
        f"<c:chartSpace><c:chart><c:title><a:p><a:r><a:t>{title}</a:t></a:r></a:p></c:title>"
        f"<c:plotArea><c:barChart>{written}</c:barChart></c:plotArea></c:chart></c:chartSpace>"
    )


def sheet(rows, after=""):
    """A cell is text, a number, None, or its own XML."""

    def cell(place, value):
        if not isinstance(value, str):
            return "" if value is None else f'<c r="{place}"><v>{value}</v></c>'
        inline = f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
        return value if value.startswith("<c") else inline

    def cells(number, row):
        return "".join(cell(f"{'ABCDEFGH'[n]}{number}", value) for n, value in enumerate(row))

    written = "".join(f'<row r="{n}">{cells(n, row)}</row>' for n, row in enumerate(rows, 1))
    return f"<worksheet><sheetData>{written}</sheetData>{after}</worksheet>"


def xlsx(sheets, extra=None, hidden=(), settings=""):
    numbers = {name: number for number, name in enumerate(sheets, 1)}
    listed = "".join(
        f'<sheet name="{name}" r:id="s{n}" state="{"hidden" if name in hidden else "visible"}"/>'
        for name, n in numbers.items()
    )
    related = {f"s{n}": f"worksheet worksheets/{n}.xml" for n in numbers.values()}
    return zipped(
        {
            "xl/workbook.xml": f"<workbook><sheets>{listed}</sheets>{settings}</workbook>",
            "xl/_rels/workbook.xml.rels": relationships(**related),
            **{f"xl/worksheets/{n}.xml": sheets[name] for name, n in numbers.items()},
            **(extra or {}),
        }
    )


def shape(text, kind="", at=None):
    placeholder = f'<p:nvPr><p:ph type="{kind}"/></p:nvPr>' if kind else ""
    frame = (
        f'<a:xfrm><a:off x="{at[0]}" y="{at[1]}"/><a:ext cx="10" cy="10"/></a:xfrm>' if at else ""
    )
    paragraphs = text if text.startswith("<") else f"<a:p><a:r><a:t>{text}</a:t></a:r></a:p>"
    return (
        f"<p:sp><p:nvSpPr><p:cNvPr/>{placeholder}</p:nvSpPr><p:spPr>{frame}</p:spPr>"
        f"<p:txBody>{paragraphs}</p:txBody></p:sp>"
    )


def pptx(slides, extra=None):
    numbers = range(1, len(slides) + 1)
    listed = "".join(f'<p:sldId id="{255 + n}" r:id="s{n}"/>' for n in numbers)
    related = {f"s{n}": f"slide slides/{n}.xml" for n in numbers}
    frame = "<p:sld><p:cSld><p:spTree>{}</p:spTree></p:cSld></p:sld>"
    return zipped(
        {
            "ppt/presentation.xml": f"<presentation><sldIdLst>{listed}</sldIdLst></presentation>",
            "ppt/_rels/presentation.xml.rels": relationships(**related),
            **{f"ppt/slides/{n}.xml": frame.format(each) for n, each in enumerate(slides, 1)},
            **(extra or {}),
        }
    )


def epub(chapters, extra=None):
    """The spine has the order given; the manifest and the zip have the opposite."""
    items = "".join(f'<item id="{name}" href="text/{name}"/>' for name in reversed(chapters))
    items += '<item href="toc.ncx" media-type="application/x-dtbncx+xml"/>'
    spine = "".join(f'<itemref idref="{name}"/>' for name in chapters)
    page = "<html><head><title/></head><body>{}</body></html>"
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="b/book.opf"/></container>',
            "b/book.opf": "<package><metadata><dc:title>Tides</dc:title></metadata>"
            f"<manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{f"b/text/{name}": page.format(chapters[name]) for name in reversed(chapters)},
            **(extra or {}),
        }
    )


def tarred(members, compression="gz"):
    """A member that is a TarInfo is added as it is."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=f"w:{compression}") as archive:
        for name, content in members.items():
            if isinstance(content, tarfile.TarInfo):
                archive.addfile(content.replace(name=name))
            else:
                member = tarfile.TarInfo(name)
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()
