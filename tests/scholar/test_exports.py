import json

import bibtexparser
import pytest
import rispy
from bibtexparser.middlewares import SeparateCoAuthors, SplitNameParts
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support import FakeClock
from support.scholar import DOI, registered

from parkour_mcp.scholar.exports import FILES, backup
from parkour_mcp.scholar.references import read_references
from parkour_mcp.scholar.shelf.entry import Entry
from parkour_mcp.scholar.work import Author, Work

PEOPLE = [
    {"given": "Ludwig", "family": "van Beethoven"},
    {"given": "Martin", "family": "King", "suffix": "Jr."},
    {"given": "Gabriel", "family": "García Márquez"},
    {"name": "Food and Drug Administration"},
]


def parsed(text):
    names = [SeparateCoAuthors(), SplitNameParts()]
    library = bibtexparser.parse_string(text, append_middleware=names)
    assert not library.failed_blocks
    return library.entries


@pytest.fixture
def exported(shelf, origin):
    async def export(**fields):
        origin.routes |= registered(**fields)
        await shelf("add", DOI)
        bibtex, ris, csl = [(await shelf("export", f)).body for f in ("bibtex", "ris", "csl-json")]
        return *parsed(bibtex), *rispy.loads(ris), *json.loads(csl)

    return export


async def test_names(exported):
    bibtex, ris, csl = await exported(author=PEOPLE)
    assert [(name.first, name.von, name.last, name.jr) for name in bibtex["author"]] == [
        (["Ludwig"], ["van"], ["Beethoven"], []),
        (["Martin"], [], ["King"], ["Jr."]),
        (["Gabriel"], [], ["García", "Márquez"], []),
        ([], [], ["{Food and Drug Administration}"], []),
    ]
    assert ris["authors"] == [
        "van Beethoven, Ludwig",
        "King, Martin, Jr.",
        "García Márquez, Gabriel",
        "Food and Drug Administration,",
    ]
    assert csl["author"][0]["non-dropping-particle"] == "van"
    assert csl["author"][3] == {"literal": "Food and Drug Administration"}


async def test_an_article(exported):
    bibtex, ris, csl = await exported()
    assert (bibtex.key, bibtex["pages"], bibtex["number"]) == ("vandermeer2025", "45--67", "3")
    assert bibtex["month"] == "mar"
    assert (ris["start_page"], ris["end_page"], ris["doi"], ris["year"]) == (
        "45",
        "67",
        DOI,
        "2025",
    )
    assert (csl["issued"], csl["DOI"]) == ({"date-parts": [[2025, 3, 9]]}, DOI)


@pytest.mark.parametrize(
    ("kind", "types", "field"),
    [
        ("journal-article", ("article", "JOUR", "article-journal"), "journal"),
        ("proceedings-article", ("inproceedings", "CPAPER", "paper-conference"), "booktitle"),
        ("book-chapter", ("incollection", "CHAP", "chapter"), "booktitle"),
        ("monograph", ("book", "BOOK", "book"), "publisher"),
        ("report", ("techreport", "RPRT", "report"), "institution"),
        ("dissertation", ("phdthesis", "THES", "thesis"), "school"),
        ("posted-content", ("misc", "UNPB", "article"), "howpublished"),
        ("dataset", ("misc", "DATA", "dataset"), "publisher"),
    ],
)
async def test_entry_types(exported, kind, types, field):
    bibtex, ris, csl = await exported(type=kind, publisher="Harbour Press")
    assert (bibtex.entry_type, ris["type_of_reference"], csl["type"]) == types
    assert bibtex[field]


@pytest.mark.parametrize(
    ("title", "written"),
    [
        ("A study of mRNA in Denmark", "A study of {mRNA} in {Denmark}"),
        ("BERT: 5% of R&D_x #1", r"{BERT}: 5\% of {R}\&{D}\_x \#1"),
        ("From $5 to $10", r"From \$5 to \$10"),
        (r"On $\alpha_{s}^2$", r"On {$\alpha_{s}^2$}"),
        (r"$\input{x}$", r"\$\textbackslash{}input\textbraceleft{}x\textbraceright{}\$"),
        ("a}, b ~", r"a\textbraceright{}, b \textasciitilde{}"),
    ],
)
async def test_titles(exported, title, written):
    bibtex, ris, csl = await exported(title=title)
    assert (bibtex["title"], ris["title"], csl["title"]) == (written, title, title)


async def test_keys_are_unique_and_survive_a_removal(shelf):
    same = {"title": "Tides", "authors": ["Østergård, Å."], "year": 2020}
    works = {f"10.1234/{n}": same for n in range(30)}
    await shelf("import", works | {"10.1234/cjk": {"title": "潮汐", "authors": ["王, 明"]}})
    keys = [entry.key for entry in parsed((await shelf("export", "bibtex")).body)]
    assert keys[:2] == ["ostergard2020", "ostergard2020a"] and keys[-1] == "work"
    assert len(set(keys)) == 31
    await shelf("remove", "10.1234/0")
    assert [entry.key for entry in parsed((await shelf("export", "bibtex")).body)] == keys[1:]


PIECES = [*'{}\\$%@,"\n ~^aÄ王', " and ", "ER  - ", "@misc{", r"\alpha", "\u2028", "van "]
TEXT = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@settings(derandomize=True, deadline=None, database=None)
@example("", "", "$", "")
@given(TEXT, TEXT, TEXT, TEXT)
def test_no_text_breaks_out_of_its_field(title, family, other, notes):
    authors = (Author("X" + family, other, suffix=notes), Author(name="Y" + other))
    work = Work("T" + title, authors=authors, venue=other, pages=other, doi=DOI)
    now = FakeClock().now()
    entries = [Entry(work, now, key, notes=notes) for key in ("one", "two")]
    assert [len(entry["author"]) for entry in parsed(FILES["bibtex"](entries))] == [2, 2]
    assert [each["title"] for each in rispy.loads(FILES["ris"](entries))] == [work.title] * 2
    assert backup.read(FILES["json"](entries[:1]), now)[0].work.title == work.title
    for name in ("bibtex", "ris"):
        assert [r.identifier.value for r in read_references(FILES[name](entries))] == [DOI] * 2
