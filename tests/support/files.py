"""Small PDF, DOCX and image files, written by hand."""

import base64
import io
import textwrap

from PIL import Image

from support.office import zipped

FONTS = {"roman": "Helvetica", "bold": "Helvetica-Bold", "mono": "Courier"}
PICTURE = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n"


def text(words, y, x=72, size=10, font="roman"):
    """`y` is measured from the top of a Letter page."""
    escaped = words.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")
    return f"BT /{font} {size} Tf {x} {792 - y} Td ({escaped}) Tj ET\n"


def lines(rows, y, x=72, **style):
    return [text(row, y + 12 * number, x, **style) for number, row in enumerate(rows)]


def paragraph(words, y, x=72, width=90, **style):
    return "".join(lines(textwrap.wrap(words, width, break_on_hyphens=False), y, x, **style))


def rule(x0, y0, x1, y1):
    return f"{x0} {792 - y0} m {x1} {792 - y1} l S\n"


def pdf(pages, bookmarks=(), encrypted=False, annotations=(), form=None, catalog="", **more):
    """Pages are content streams. A bookmark is (title, page from 0, y or None, children).

    `annotations` are the entries of each one on the first page. With `form`, the further entries
    of an AcroForm, the widgets among them are its fields. `more` may give further
    `resources`, entries of each `page`, and `objects`, which are numbered from 4.
    """
    objects = {1: f"<< /Type /Catalog /Pages 2 0 R /Outlines 3 0 R {catalog} >>", 2: "", 3: ""}

    def add(body=""):
        objects[len(objects) + 1] = body
        return len(objects)

    for body in more.get("objects", ()):
        add(body)
    fonts = " ".join(
        f"/{name} << /Type /Font /Subtype /Type1 /BaseFont /{face} /Encoding /WinAnsiEncoding >>"
        for name, face in FONTS.items()
    )
    streams = [add(f"<< /Length {len(each)} >>\nstream\n{each}\nendstream") for each in pages]
    page = f"/Type /Page /Parent 2 0 R {more.get('page', '')}"
    kids = [add(f"<< {page} /Contents {each} 0 R >>") for each in streams]
    marks = {f"{add(f'<< /Rect [72 72 200 90] {each} >>')} 0 R": each for each in annotations}
    if marks:
        objects[kids[0]] = objects[kids[0]].replace(">>", f"/Annots [{' '.join(marks)}] >>")
    if form is not None:
        fields = " ".join(mark for mark, entries in marks.items() if "/Widget" in entries)
        objects[1] = objects[1].replace(">>", f"/AcroForm << /Fields [{fields}] {form} >> >>")
    objects[2] = (
        f"<< /Type /Pages /Count {len(kids)} /Kids [{' '.join(f'{kid} 0 R' for kid in kids)}]"
        f" /MediaBox [0 0 612 792] /Resources << /Font << {fonts} >>"
        f" {more.get('resources', '')} >> >>"
    )

    def outline(marks, parent):
        numbers = [add() for _ in marks]
        for number, (title, page, y, children) in zip(numbers, marks, strict=True):
            view = "/Fit" if y is None else f"/XYZ 0 {792 - y} 0"
            following = f"/Next {number + 1} 0 R" if number < numbers[-1] else ""
            objects[number] = (
                f"<< /Title ({title}) /Parent {parent} 0 R /Dest [{kids[page]} 0 R {view}]"
                f" {following} {outline(children, number)} >>"
            )
        return f"/First {numbers[0]} 0 R /Last {numbers[-1]} 0 R" if numbers else ""

    objects[3] = f"<< {outline(bookmarks, 3)} >>"
    lock = f"<< /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >>"
    return _file(objects, f"/Encrypt {add(lock)} 0 R /ID [<01> <01>]" if encrypted else "")


def _file(objects, trailer):
    content, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in objects.items():
        table += f"{len(content):010} 00000 n \n"
        content += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    end = f"trailer\n<< /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{len(content)}\n%%EOF\n"
    return f"{content}xref\n0 {size}\n{table}{end}".encode("cp1252")


def word_paragraph(words, style=""):
    named = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{named}<w:r><w:t>{words}</w:t></w:r></w:p>"


def docx(body, prolog="", extra=None):
    names = (
        'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
        'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
    )
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="{name.replace(" ", "")}">'
        f'<w:name w:val="{name}"/></w:style>'
        for name in ("Title", "Heading 1", "Heading 2")
    )
    members = {
        "word/document.xml": f"{prolog}<w:document {names}><w:body>{body}</w:body></w:document>",
        "word/styles.xml": f"<w:styles {names}>{styles}</w:styles>",
        **(extra or {}),
    }
    return zipped(members)


def image(size=(40, 20), colour="red", kind="PNG", mode="RGB", **options):
    written = io.BytesIO()
    Image.new(mode, size, colour).save(written, kind, **options)
    return written.getvalue()


def pictures(answer):
    """An answer's image blocks, decoded."""
    decoded = [Image.open(io.BytesIO(base64.b64decode(block.data))) for block in answer.images]
    assert [each.get_format_mimetype() for each in decoded] == [b.mime_type for b in answer.images]
    return decoded
