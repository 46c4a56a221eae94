import random
import textwrap

import pytest
from support.files import lines, paragraph, rule, text
from support.pdfs import FILLER, box, cells, converted, mesh, rows_of, said

PORTS = [
    ["Port", "Level", "Year"],
    ["Brest", "4.2", "1990"],
    ["Saint Malo", "12.1", "1992"],
    ["Dover", "5.9", "1995"],
]
XS = (72, 200, 300)
BARS = "".join(rule(70, y, 340, y) for y in (288, 304, 348))


def read(*drawn):
    return converted([paragraph(FILLER, 200) + "".join(drawn)])


@pytest.mark.parametrize("rules", [mesh((70, 195, 295, 340), (289, 303, 317, 331, 345)), BARS])
def test_cells_are_placed_by_position_however_they_were_drawn(rules):
    drawn = cells(PORTS, XS)
    random.Random(1).shuffle(drawn)
    document = read(rules, *drawn)
    assert rows_of(document) == PORTS and "doubt" not in document.text


def test_numbers_that_stand_close_are_cells_of_their_own():
    rows = [["Brest", "1,144", "193.5"], ["Dover", "2,310", "201.7"], ["Hull", "1 200", "188.0"]]
    assert rows_of(read(*cells(rows, (72, 200, 231)))) == rows


def test_a_wrapped_cell_is_one_row_between_rules():
    rows = [["Term", "Meaning"], ["Ebb", "The fall"], ["", "Of the tide"], ["Neap", "A weak tide"]]
    document = read(mesh((70, 150, 300), (289, 303, 331, 345)), *cells(rows, (72, 153)))
    assert rows_of(document)[1:] == [["Ebb", "The fall Of the tide"], ["Neap", "A weak tide"]]


def test_a_wrapped_label_is_one_row_and_a_title_is_another():
    rows = [
        *PORTS[:2],
        ["Channel", "", ""],
        ["Ports of the south and", "", ""],
        ["the west", "3.3", "1991"],
        PORTS[3],
    ]
    assert rows_of(read(*cells(rows, XS)))[2:4] == [
        ["Channel", "", ""],
        ["Ports of the south and the west", "3.3", "1991"],
    ]


def test_a_heading_over_several_columns_is_repeated_in_each():
    over = text("Readings", 284, 240) + rule(198, 288, 326, 288)
    bars = "".join(rule(70, y, 340, y) for y in (272, 304, 348))
    found = rows_of(read(bars, over, *cells(PORTS, XS)))
    assert found == [["Port", "Readings", "Readings"], *PORTS]


def test_a_cell_as_tall_as_two_rows_is_in_both():
    rules = mesh((70, 195, 295), (289, 303, 331, 345)) + rule(195, 317, 295, 317)
    rows = [["Port", "Level"], ["", "4.2"], ["", "4.4"], ["Dover", "5.9"]]
    found = rows_of(read(rules, text("Brest", 321), *cells(rows, XS[:2])))
    assert found[1:3] == [["Brest", "4.2"], ["Brest", "4.4"]]


def test_a_label_in_the_middle_of_its_group_is_in_each_row():
    rows = [["Sea", "Port", "Level"], ["", "Hull", "7"], ["North", "Leith", "5"], ["", "Wick", "3"]]
    bars = BARS + rule(70, 362, 340, 362)
    found = rows_of(read(bars, *cells([*rows, ["Irish", "Cork", "4"]], XS)))
    assert [row[0] for row in found] == ["Sea", "North", "North", "North", "Irish"]


def test_titles_that_are_set_sideways_head_their_columns():
    titles = (
        f"BT /roman 10 Tf 0 1 -1 0 {x} 492 Tm ({words}) Tj ET "
        for words, x in (("Level", 210), ("Year", 310))
    )
    rules = mesh((70, 195, 295, 340), (265, 303, 317, 331, 345))
    assert rows_of(read(rules, text("Port", 300), *titles, *cells(PORTS[1:], XS, y=314))) == PORTS


def test_shading_parts_cells_as_rules_do():
    shades = (box(x, y, 98, 26, "0.9 0.9 0.9") for x in (70, 170) for y in (289, 317))
    rows = [["Ebb", "Falls"], ["Tide", "Slowly"], ["Flood", "Rises"], ["Tide", "Fast"]]
    assert rows_of(read(*shades, *cells(rows, (72, 172), pitch=13))) == [
        ["Ebb Tide", "Falls Slowly"],
        ["Flood Tide", "Rises Fast"],
    ]


def test_leaders_are_dropped_and_a_currency_stays_with_its_amount():
    rows = [[f"{port} {'.' * 24}", "$", level, year] for port, level, year in PORTS[1:]]
    assert rows_of(read(*cells(rows, (72, 200, 230, 300))))[0] == ["Brest", "$ 4.2", "1990"]


def test_a_typed_table_is_one_in_a_typed_report_and_a_listing_elsewhere():
    typed = "".join(lines([f"{a:<12}{b:>6}{c:>6}" for a, b, c in PORTS[1:]], 300, font="mono"))
    report = converted([paragraph(FILLER, 200, width=70, font="mono") + typed])
    assert rows_of(report) == PORTS[1:]
    assert "```\nBrest " in read(typed).text


@pytest.mark.parametrize("marks", ["•••", "»»»", ["1.", "2.", "3."], ["[1]", "[2]", "[3]"]])
def test_a_list_is_no_table(marks):
    rows = zip(marks, ("Read the gauge", "Note the wind", "Sign the log"), strict=True)
    document = read(*cells(list(rows), (72, 115)))
    assert not rows_of(document) and " Note the wind\n" in document.text


def test_columns_of_prose_between_two_rules_are_no_table():
    column = textwrap.wrap(FILLER * 2, 48)
    drawn = *lines(column, 300), *lines(column, 300, x=320)
    assert not rows_of(read(rule(70, 288, 540, 288), *drawn, rule(70, 392, 540, 392)))


def test_a_listing_between_two_rules_stays_one():
    listing = lines(["ln foo bar     # hard", "ln -s foo baz  # soft"], 300, font="mono")
    assert (
        "```\nln foo bar" in read(rule(70, 288, 540, 288), *listing, rule(70, 318, 540, 318)).text
    )


def test_a_line_of_dots_between_two_rules_is_text():
    assert "…" in read(rule(70, 288, 540, 288), text("." * 40, 300), rule(70, 304, 540, 304)).text


def test_a_table_of_contents_is_no_table():
    rows = [["Tides", "3"], [f"Spring {'.' * 30}", "4"], ["Winds", "7"], ["Waves", "9"]]
    assert not rows_of(read(*cells(rows, (72, 300))))


def test_rows_of_words_stay_apart_where_only_groups_are_ruled_off():
    rows = [["Key", "Effect"], ["^A", "to the start"], ["^B", "a step back"], ["^E", "to the end"]]
    assert rows_of(read(mesh((70, 195, 295), (289, 303, 345)), *cells(rows, XS[:2]))) == rows


def test_a_header_whose_titles_stand_close_is_parted_by_the_columns_under_it():
    header = cells([["No", "Square", "Name"]], (72, 91, 131), y=286, font="bold")
    body = [["1", "1", "one"], ["2", "4", "two"], ["3", "9", "three"]]
    assert rows_of(read(*header, *cells(body, (72, 91, 131)))) == [["No", "Square", "Name"], *body]


def test_the_labels_of_a_chart_are_no_table():
    curve = "80 430 m 150 500 200 440 290 490 c S\n"
    labels = [["9", "High", "", ""], ["6", "", "", "Mean"], ["3", "", "Low", ""]]
    grid = mesh((70, 130, 190, 250, 300), (285, 315, 345, 375))
    assert not rows_of(read(grid, curve, *cells(labels, (72, 135, 195, 255), pitch=30)))


def test_the_values_over_a_charts_bars_are_no_table():
    bars = (box(90 + 50 * n, 300 + 15 * n, 20, 60 - 15 * n, "1 0 0") for n in range(4))
    values = (text(str(40 - 10 * n), 297 + 15 * n, 94 + 50 * n) for n in range(4))
    grid = mesh((70, 300), (285, 300, 315, 330, 345, 360))
    assert not rows_of(read(grid, *bars, *values, text("12", 342, 274)))


def test_two_tables_with_different_columns_stay_two():
    upper = [["Brest", "1,000,000", "2,000,000"], ["Dover", "3,000,000", "4,000,000"]] * 2
    lower = [["Hull", "5", "6", "7", "8"], ["Cork", "1", "2", "3", "4"]] * 2
    bars = (rule(70, y, 340, y) for y in (288, 356, 418))
    document = read(
        *bars, *cells(upper, (72, 200, 280)), *cells(lower, (72, 200, 235, 280, 315), y=370)
    )
    assert rows_of(document) == upper + lower


def test_a_grid_in_doubt_says_so_and_hints_at_the_picture():
    rows = [*PORTS, ["Hull", "7.1 7.4", "1996"]]
    document = read(text("Table 1: Ports", 275), *cells(rows, XS))
    assert (
        'in doubt. To see it, ask for section="page=1" with picture=true.]\n\n| Port'
        in document.text
    )
    assert "in doubt" in said(document)
