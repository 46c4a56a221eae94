"""Reference lists in prose: their styles, and their lines as pages break them."""

import textwrap

import pytest

from parkour_mcp.scholar.references import read_references

WORKS = [
    ("Tides of the North Sea and their long-term drift", "10.1234/tides.2025.1"),
    ("Do sandbanks wander? A survey of the U.S. coast", ""),
    ("On ebb, flood and slack water", "10.1234/ebb-7"),
]
STYLES = {
    "apa": "van der Meer, A. B., Holm, P., & O’Neil, S. (2025). {}. *Coastal Biology*, 12(3), 4.",
    "harvard": "van der Meer, A.B., Holm, P. and O’Neil, S. (2025) ‘{}’, Coastal Biology, 12.",
    "vancouver": "van der Meer AB, Holm P, O’Neil S, et al. {}. Coast Biol. 2025;12(3):45-67.",
    "ieee": "A. B. van der Meer, P. Holm, and S. O’Neil, “{},” Coast. Biol., vol. 12, Mar. 2025.",
    "nature": "van der Meer, A. B., Holm, P. & O’Neil, S. {}. Coast. Biol. 12, 45–67 (2025).",
    "chicago": "van der Meer, Ada B., Per Holm, and Sam O’Neil. “{}.” Coastal Biology 12 (2025).",
    "acl": "Ada B. van der Meer, Per Holm, and Sam O’Neil. 2025. {}. In Coastal Biology, pages 4–6."
    " Association for Coastal Studies.",
    "plain": "Ada van der Meer, Per Holm, and Sam O’Neil. {}. Coastal Biology, 12(3):45–67, 2025.",
    "springer": "van der Meer, A.B., Holm, P., O’Neil, S.: {}. In: Coastal Biology, pp. 4–6 (2025)",
    "basic": "van der Meer AB, Holm P, O’Neil S (2025) {}. Coast Biol 12:45–67",
}


def entries(style):
    ends = (f" https://doi.org/{doi}" if doi else "" for _, doi in WORKS)
    return [STYLES[style].format(title) + end for (title, _), end in zip(WORKS, ends, strict=True)]


@pytest.mark.parametrize("style", STYLES)
def test_a_style_gives_its_parts(style):
    for found, (title, _) in zip(read_references("\n".join(entries(style))), WORKS, strict=True):
        assert found.title in (title, "Do sandbanks wander?") and found.year == "2025"
        assert "Meer" in found.authors[0] and len(found.authors) == 3 and "Coast" in found.venue


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    ("marker", "indent", "between"),
    [("", "", "\n"), ("", "   ", "\n"), ("", "", "\n\n"), ("[{}] ", "", "\n"), ("{}. ", "", "\n")],
)
def test_wrapping_makes_no_difference(style, marker, indent, between):
    whole = read_references("\n".join(entries(style)))
    for width in (31, 55, 77):
        wrapped = between.join(
            textwrap.fill(
                marker.format(n) + entry, width, subsequent_indent=indent, break_long_words=False
            )
            for n, entry in enumerate(entries(style), 1)
        )
        found = read_references(f"References\n\n{wrapped}")
        assert [(each.identifier, each.authors, each.title.replace("-", "")) for each in found] == [
            (each.identifier, each.authors, each.title.replace("-", "")) for each in whole
        ], wrapped


def test_a_list_pasted_from_a_pdf():
    first, second, third = read_references(
        "[1] A. Meer. Tides of the north-\nern sea. Coastal Biology,\n2012. doi:10.1234/\ntides.\n"
        "2012.1\n14\n\n[2] P. Holm. Sandbanks. Quay, 2001. [3] P. Holm. Ebb. Quay,\n2002."
    )
    assert (first.title, str(first.identifier)) == (
        "Tides of the northern sea",
        "10.1234/tides.2012.1",
    )
    assert (second.title, third.title, third.year) == ("Sandbanks", "Ebb", "2002")


def test_an_organisation_is_an_author():
    (found,) = read_references("Office for Tides and Harbours. (2020, May 3). Ebb tables. Quay.")
    assert (found.authors, found.title) == (("Office for Tides and Harbours",), "Ebb tables")


def test_a_linked_title_that_a_column_broke_and_a_name_of_no_known_form():
    link = "](https://a.example/tides)"
    (found,) = read_references(
        f"Ada Meer, and Cheng xiang Zhai. 2014. [Tides in arxiv: of{link}\n\n"
        f"[RFC 20{link}. Ebb, 6:1."
    )
    assert (found.title, found.venue) == ("Tides in arxiv: of RFC 20", "Ebb, 6:1")
    assert (found.identifier, found.authors, found.has_more_authors) == (None, ("Ada Meer",), True)


def test_a_line_may_open_with_a_journal_that_looks_like_a_name_or_end_inside_a_name():
    found = read_references(
        "Ada Meer. 2020. Tides.\nJ. Coast. Biol., 3.\n"
        "Per Holm, Sam Gagnon-\nAudet. 2021. Ebb. Quay."
    )
    assert [each.authors for each in found] == [("Ada Meer",), ("Per Holm", "Sam Gagnon-Audet")]


def test_decomposed_accents_and_no_break_spaces_make_no_difference():
    (found,) = read_references("A.\xa0Mu\u0308ller, “Tides,” Coast. Biol., 2025.  ")
    assert (found.authors, found.title) == (("A. Müller",), "Tides")


def test_entries_in_odd_styles_stay_apart():
    found = read_references(
        "Holm, Per. 1974. Ebb. Quay.\n———. 1984. Flood. Quay.\nTideCo. Neap report. Quay, 2023.\n"
        "**Roe, K.** (2020). Sand. Quay.\nSlack Water — Meer et al. (2017)"
    )
    assert [(each.authors, each.title) for each in found[:4]] == [
        (("Holm, Per",), "Ebb"),
        (("Holm, Per",), "Flood"),
        (("TideCo",), "Neap report"),
        (("Roe, K.",), "Sand"),
    ]
    assert len(found) == 5


def test_a_remark_above_identifiers_is_not_their_title():
    found = read_references("These are for chapter two\n10.1234/a\n10.1234/b")
    assert [each.line for each in found if each.identifier] == ["", ""]
