import pytest
from support.files import paragraph, rule, text
from support.pdfs import FILLER, cells, converted

from parkour_mcp.document import Role


def link(address, left, right, y):
    action = f"/A << /S /URI /URI ({address}) >>"
    return f"/Subtype /Link {action} /Rect [{left} {789 - y} {right} {801 - y}]"


def links_of(document):
    found = document.regions.of(Role.LINK)
    return [(document.text[each.start : each.end], each.label, each.target) for each in found]


@pytest.mark.parametrize(
    "drawn",
    [
        "BT /roman 10 Tf 72 500 Td [(F) -111 (¨) 444 (arber wrote)] TJ ET",
        text("Farber wrote", 292) + text("¨", 292, 79.2),
        text("F", 292) + text("¨", 291.8, 79.2) + text("arber wrote", 292, 78.1),
    ],
    ids=["kerned", "afterwards", "between"],
)
def test_an_accent_joins_the_letter_under_it(drawn):
    assert converted([drawn]).text == "Färber wrote"


def test_an_accent_beside_a_letter_stays():
    assert converted([text("Ann´s `a` key", 200)]).text == "Ann´s `a` key"


def test_an_underscore_that_is_drawn_as_a_rule_joins_its_words():
    page = (
        text("call sea", 200) + "0.4 w " + rule(107, 200, 110, 200) + text("level now", 200, 110.5)
    )
    assert converted([page]).text == "call sea_level now"


def test_a_word_that_is_spaced_out_is_closed_up():
    assert converted([text("a b s t r a c t", 200), text("A B C D E F", 200)]).text.endswith(
        "abstract\n\nA B C D E F"
    )


def test_widely_justified_lines_are_one_paragraph():
    row = "the tide and the wind are noted"
    page = "q 8 Tw " + text(row, 200) + text(row, 212) + text(row, 224) + "Q"
    assert converted([page]).text == " ".join([row] * 3)


def test_a_space_without_width_after_a_ligature_is_none():
    page = "BT /roman 10 Tf 72 500 Td [(the fi ) 278 (rst wifi here)] TJ ET"
    assert converted([page]).text == "the first wifi here"


def test_a_link_over_two_lines_is_one():
    page = text("The levels are all in the (tide", 200) + text("tables), which we keep.", 212)
    marks = [link("https://a.example/t (1)", *place) for place in ((181, 202, 200), (71, 98, 212))]
    document = converted([page], annotations=marks)
    assert "in the ([tide tables](https://a.example/t%20%281%29)), which" in document.text
    assert [label for _, label, _ in links_of(document)] == ["tide tables"]


def test_a_printed_address_is_not_doubled_and_a_script_is_no_link():
    marks = [link("https://a.example/", 71, 200, 200), link("javascript:go", 71, 200, 300)]
    document = converted([text("a.example", 200) + text("Click", 300)], annotations=marks)
    assert document.text == "a.example\n\nClick"
    assert links_of(document) == [("a.example", "a.example", "https://a.example/")]


def test_a_link_in_a_cell_is_kept():
    rows = [["Port", "Level"], ["Brest", "4.2"], ["Dover", "5.9"]]
    page = paragraph(FILLER, 200) + "".join(cells(rows, (72, 200)))
    document = converted([page], annotations=[link("https://a.example/b", 71, 110, 314)])
    assert links_of(document) == [("[Brest](https://a.example/b)", "Brest", "https://a.example/b")]
