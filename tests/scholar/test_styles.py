"""APA, IEEE and Vancouver. Each row is a record, then its reference in the three."""

import pytest
from support import FakeClock

from parkour_mcp.scholar.exports import STYLES
from parkour_mcp.scholar.shelf.record import Record

MEER = ["van der Meer, Ada B.", "Sartre, Jean-Paul"]
IN_A_JOURNAL = {"type": "article", "venue": "Coastal Letters", "volume": "12", "year": 2025}
LINK = "https://x.example/a"
CASES = [
    (
        IN_A_JOURNAL
        | {"authors": MEER, "issue": "3", "pages": "637-641", "month": 3, "doi": "10.1234/x"},
        "van der Meer, A. B., & Sartre, J.-P. (2025). Tides. Coastal Letters, 12(3), 637–641."
        " https://doi.org/10.1234/x",
        "A. B. van der Meer and J.-P. Sartre, “Tides,” Coastal Letters, vol. 12, no. 3,"
        " pp. 637–641, Mar. 2025, doi: 10.1234/x.",
        "van der Meer AB, Sartre JP. Tides. Coastal Letters. 2025 Mar;12(3):637-41. doi:10.1234/x",
    ),
    (
        IN_A_JOURNAL | {"title": "Why?", "authors": ["King, ML, Jr.", "王, 小明"], "pages": "e33"},
        "King, M. L., Jr., & 王, 小明. (2025). Why? Coastal Letters, 12, e33.",
        "M. L. King, Jr. and 小明 王, “Why?” Coastal Letters, vol. 12, p. e33, 2025.",
        "King ML Jr, 王 小明. Why? Coastal Letters. 2025;12:e33.",
    ),
    (
        {"type": "book", "editors": ["Ek, Eva"], "edition": "Second", "year": 1951}
        | {"publisher": "OUP", "place": "Oxford"},
        "Ek, E. (Ed.). (1951). Tides (2nd ed.). OUP.",
        "E. Ek, Ed., Tides, 2nd ed. Oxford: OUP, 1951.",
        "Ek E, editor. Tides. 2nd ed. Oxford: OUP; 1951.",
    ),
    (
        {"type": "chapter", "authors": ["Lund, Bo"], "editors": ["Ek, Eva", "Ur, Ola"]}
        | {"venue": "Coasts", "pages": "95-102", "publisher": "Springer", "year": 2001},
        "Lund, B. (2001). Tides. In E. Ek & O. Ur (Eds.), Coasts (pp. 95–102). Springer.",
        "B. Lund, “Tides,” in Coasts, E. Ek and O. Ur, Eds., Springer, 2001, pp. 95–102.",
        "Lund B. Tides. In: Ek E, Ur O, editors. Coasts. Springer; 2001. p. 95-102.",
    ),
    (
        {"type": "preprint", "authors": ["Lund, Bo"], "year": 2017, "venue": "arXiv"}
        | {"doi": "10.48550/arXiv.1706.03762"},
        "Lund, B. (2017). Tides (arXiv:1706.03762). arXiv."
        " https://doi.org/10.48550/arXiv.1706.03762",
        "B. Lund, “Tides,” 2017, arXiv:1706.03762, doi: 10.48550/arXiv.1706.03762.",
        "Lund B. Tides [preprint]. arXiv; 2017. doi:10.48550/arXiv.1706.03762",
    ),
    (
        {"type": "report", "authors": ["Sea Board"], "organisations": ["Sea Board"], "year": 2022}
        | {"venue": "RFC", "number": "9110", "publisher": "RFC Editor", "month": 6},
        "Sea Board. (2022). Tides (RFC No. 9110). RFC Editor.",
        "Sea Board, “Tides,” RFC Editor, RFC 9110, Jun. 2022.",
        "Sea Board. Tides. RFC Editor; 2022. RFC No.: 9110.",
    ),
    (
        {"type": "thesis", "authors": ["Öberg, Åsa"], "publisher": "MIT", "year": 2022},
        "Öberg, Å. (2022). Tides [Thesis, MIT].",
        "Å. Öberg, “Tides,” Thesis, MIT, 2022.",
        "Öberg Å. Tides [dissertation]. MIT; 2022.",
    ),
    (
        {"type": "software", "authors": ["Ek, Eva"], "version": "1.0", "year": 2022, "url": LINK},
        f"Ek, E. (2022). Tides (Version 1.0) [Computer software]. {LINK}",
        f"E. Ek, Tides, version 1.0. 2022. [Online]. Available: {LINK}",
        f"Ek E. Tides [software]. Version 1.0. 2022. Available from: {LINK}",
    ),
    (
        {"type": "webpage", "venue": "NOAA", "url": LINK, "accessed": "2026-05-01"},
        f"Tides. (n.d.). NOAA. Retrieved May 1, 2026, from {LINK}",
        f"“Tides,” NOAA. Accessed: May 1, 2026. [Online]. Available: {LINK}",
        f"Tides [Internet]. NOAA; [cited 2026 May 1]. Available from: {LINK}",
    ),
]


def cited(style, *records):
    now = FakeClock().now()
    return STYLES[style]([Record(**{"title": "Tides"} | each).entry(now) for each in records])


@pytest.mark.parametrize(("record", "apa", "ieee", "vancouver"), CASES)
def test_each_kind(record, apa, ieee, vancouver):
    assert cited("apa", record) == [apa]
    assert cited("ieee", record) == [f"[1] {ieee}"]
    assert cited("vancouver", record) == [f"1. {vancouver}"]


@pytest.mark.parametrize(
    ("style", "count", "ending"),
    [
        ("apa", 20, "N19, A., & N20, A. ("),
        ("apa", 21, "N19, A., . . . N21, A. ("),
        ("ieee", 6, "A. N5, and A. N6, “"),
        ("ieee", 7, "[1] A. N1 et al., “"),
        ("vancouver", 6, "N6 A. Tides"),
        ("vancouver", 7, "N6 A, et al. Tides"),
    ],
)
def test_many_authors(style, count, ending):
    authors = [f"N{number}, Al" for number in range(1, count + 1)]
    assert ending in cited(style, IN_A_JOURNAL | {"authors": authors})[0]


def test_apa_sorts_and_letters():
    def book(author, title, year=None):
        return {"type": "book", "authors": [author], "title": title, "year": year}

    works = [book("Zed, A", "Z"), book("Öberg, A", "The Sea", 1951), book("Öberg, A", "Mud", 1951)]
    assert cited("apa", *works, book("Öberg, A", "Salt"), book("Ob, Z", "Ice")) == [
        "Ob, Z. (n.d.). Ice.",
        "Öberg, A. (n.d.). Salt.",
        "Öberg, A. (1951a). Mud.",
        "Öberg, A. (1951b). The Sea.",
        "Zed, A. (n.d.). Z.",
    ]


@pytest.mark.parametrize("style", STYLES)
def test_a_retraction_is_printed(style):
    (line,) = cited(style, {"title": "", "retraction": {"date": "2026"}})
    assert "[Untitled]" in line and line.endswith("[RETRACTED 2026]")


async def test_numbers_run_on_through_the_parts(parkour, shelf):
    await shelf("import", {f"10.1234/{n}": {"title": f"Wave {n} " * 150} for n in range(90)})
    first = await shelf("export", "ieee")
    assert (await parkour.follow(first)).body.startswith(f"[{first.front['next_offset'] + 1}] ")
