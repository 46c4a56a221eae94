"""PDF pages converted in this process, for the tests of their layout."""

from parkour_mcp.convert.pdf import convert
from parkour_mcp.document import Payload
from support.files import pdf, rule, text

FILLER = (
    "The gauge is read twice a day by whoever is on duty, and the level goes into the log book "
    "together with the wind and the pressure, so that odd readings can be explained later on."
)


def converted(pages, **options):
    return convert(Payload(pdf(pages, **options), "https://example.org/a.pdf"))


def said(document):
    """Its frontmatter's own wording."""
    return " ".join(
        str(part) for _, value in document.front.entries for part in getattr(value, "parts", ())
    )


def cells(rows, xs, y=300, pitch=14, **style):
    """The drawing of each cell, row by row."""
    return [
        text(words, y + pitch * number, x, **style)
        for number, row in enumerate(rows)
        for words, x in zip(row, xs, strict=True)
        if words
    ]


def mesh(xs, ys):
    across = (rule(xs[0], y, xs[-1], y) for y in ys)
    return "".join((*across, *(rule(x, ys[0], x, ys[-1]) for x in xs)))


def box(x, y, width, height, colour="1 1 1"):
    return f"q {colour} rg {x} {792 - y - height} {width} {height} re f Q\n"


def rows_of(document):
    lines = (line for line in document.text.split("\n") if line.startswith("| "))
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]
