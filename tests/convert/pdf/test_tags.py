from support.files import paragraph, text
from support.pdfs import FILLER, converted, rows_of

FIRST_ELEMENT = 5  # the number of its object; the tree's root comes before it


def tagged(*elements):
    """An element is (type, drawing or children, further entries). They are drawn last to first."""
    objects, parents, drawn = [], [], []

    def add(parent, kind, content, entries=""):
        number = FIRST_ELEMENT + len(objects)
        objects.append("")
        if isinstance(content, str):
            kids = str(len(parents))
            drawn.insert(0, f"/{kind} << /MCID {kids} >> BDC {content} EMC ")
            parents.append(f"{number} 0 R")
        else:
            kids = " ".join(add(number, *child) for child in content)
        body = f"<< /S /{kind} /P {parent} 0 R /Pg PAGE /K [{kids}] {entries} >>"
        objects[number - FIRST_ELEMENT] = body
        return f"{number} 0 R"

    top = add(4, "Document", elements)
    numbers = f"/Nums [0 [{' '.join(parents)}]]"
    root = f"<< /Type /StructTreeRoot /K [{top}] /ParentTree << {numbers} >> >>"
    page = f"{FIRST_ELEMENT + len(objects) + 1} 0 R"
    return converted(
        ["".join(drawn)],
        objects=[root, *(body.replace("PAGE", page) for body in objects)],
        catalog="/StructTreeRoot 4 0 R /MarkInfo << /Marked true >>",
        page="/StructParents 0",
    )


def row(y, *cells):
    return "TR", [("TD", text(words, y, x), *entries) for words, x, *entries in cells]


def test_tags_give_the_headings_whatever_their_look():
    document = tagged(
        ("H1", text("Tides", 100)),
        ("P", text("No heading", 130, font="bold")),
        ("P", paragraph(FILLER, 150)),
        ("H2", text("Neaps", 200)),
        ("P", paragraph(FILLER, 212)),
    )
    assert [(each.title, each.level) for each in document.headings] == [("Tides", 1), ("Neaps", 2)]


def test_tags_give_the_order_the_paragraphs_and_the_lists():
    items = [("LI", text("ebb", 100)), ("LI", text("flood", 112))]
    document = tagged(("P", text("Below", 300)), ("P", text("Lower", 312)), ("L", items))
    assert document.text == "Below\n\nLower\n\n- ebb\n\n- flood"


def test_tags_give_cells_that_nothing_else_shows():
    spanning = "/A << /O /Table /ColSpan 2 >>"
    rows = [
        row(100, ("Port", 72), ("Level", 100, spanning)),
        row(112, ("Brest", 72), ("low", 100), ("high", 119)),
    ]
    assert rows_of(tagged(("Table", rows))) == [
        ["Port", "Level", "Level"],
        ["Brest", "low", "high"],
    ]


def test_an_empty_cell_that_the_tags_leave_out_keeps_its_place():
    rows = [
        row(100, ("Port", 72), ("Low", 150), ("High", 200)),
        row(112, ("Brest", 72), ("7.1", 200)),
    ]
    assert rows_of(tagged(("Table", rows)))[1] == ["Brest", "", "7.1"]


def test_a_tagged_cell_that_holds_a_column_of_numbers_is_parted():
    header = row(100, ("Port", 72), ("Level", 200))
    ports, levels = (
        text("Brest", 112) + text("Dover", 124),
        text("4.2", 112, 200) + text("5.9", 124, 200),
    )
    found = rows_of(tagged(("Table", [header, ("TR", [("TD", ports), ("TD", levels)])])))
    assert found[1:] == [["Brest", "4.2"], ["Dover", "5.9"]]
