"""Small Office files and archives, written by hand."""

import io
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
