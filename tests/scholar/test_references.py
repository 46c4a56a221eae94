"""Reading identifiers, names and bibliographies."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parkour_mcp.decoding import decode
from parkour_mcp.errors import BadInput
from parkour_mcp.scholar.identifiers import parse_identifier
from parkour_mcp.scholar.references import read_references
from parkour_mcp.scholar.tex import untexed
from parkour_mcp.scholar.text import plain
from parkour_mcp.scholar.titles import is_cited_as, same_title
from parkour_mcp.scholar.work import Author

FILES = {
    "zotero.bib": """
@article{muller_tides_2020,
\ttitle = {Müller’s {Tides}},
\turl = {https://journal.example/a?b=1%20c},
\tdoi = {10.1234/a\\_b},
\tabstract = {Write to a@b.example {or} 50\\% of us.
@someone (maybe)},
\tmonth = mar,
\tfile = {C\\:\\\\Users\\\\a.pdf:application/pdf},
}
""",
    "jabref.bib": """% Encoding: UTF-8
@String{m = "M{\\"u}ller’s"}
@Preamble{"\\newcommand{\\x}{y}"}
% @Article{gone, doi = {10.1234/gone}}
@Article(Muller2020,
  Title = m # " Tides",  % checked
  DOI   = "https://doi.org/10.1234/A{\\_}B"
)
@Comment{jabref-meta: databaseType:bibtex;}
""",
    "endnote.txt": "@article{\n   title = {Müller’s Tides},\n   DOI = {10.1234/a_b},\n}\n",
    "zotero.ris": "TY  - JOUR\nTI  - Müller’s\n  Tides\nDO  - 10.1234/a_b\nER  - \n",
    "endnote.ris": (
        "Provider: Someone\n\nTY  - JOUR\nT1  - Müller’s <i>Tides</i>\n"
        "UR  - https://a.example/\nhttps://doi.org/10.1234/a_b\nER  -"
    ),
    "word.ris": "TY  – JOUR\nTI  – Müller’s Tides\nDO  - 10.1234/a_b\nER  –",
    "unordered.ris": "DB  - Catalogue\nTI  - Müller’s Tides\nTY  - JOUR\nDO  - 10.1234/a_b\nER  - ",
    "pubmed.nbib": (
        "PMID- 5\nTI  - Müller’s\n      Tides\nLID - S01 [pii]\nLID - 10.1234/a_b [doi]\n"
        "AB  - Of\n      DNA - and more.\nSO  - Coast Lett. 2020;7(3):e1. doi: 10.1234/a_b.\n"
    ),
    "savedrecs.txt": (
        "FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\nAU Meer, A\n   Holm, P\n"
        "TI Müller’s\n   Tides\nCR Holm P, 2001, DOI 10.1234/other\nDI 10.1234/a_b\nER\n\nEF"
    ),
    "savedrecs.tsv": "PT\tAU\tTI\tDI\nJ\tMeer, A; Holm, P\tMüller’s Tides\t10.1234/a_b\n",
    "scopus.csv": 'Export\n\n"Authors";"Title";"DOI"\n"Meer A.";"Müller’s Tides";10.1234/a_b\n;;\n',
    "scopus.bib": (
        "Scopus\nEXPORT DATE: 1 May 2026\n\n@ARTICLE{Meer2020,\ntitle={Müller’s Tides},\n"
        "funding_text\xa01={A fund},\nfunding_details 2={No},\ndoi={10.1234/a_b}\n}"
    ),
    "csl.json": '[{"id": 1, "title": "Müller’s <i>Tides</i>", "DOI": "10.1234/a_b"}]',
    "endnote.enw": "%0 Journal Article\n%T Müller’s Tides\n%R 10.1234/a_b\n",
}
LONG = "inflammation of the airways in children who live near the North Sea"


def seen(text):
    return [str(each.identifier or "?") for each in read_references(text)]


@pytest.mark.parametrize("name", FILES)
def test_files_as_programs_save_them(name):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
        for newline in ("\n", "\r\n", "\r"):
            (found,) = read_references(decode(FILES[name].replace("\n", newline).encode(encoding)))
            assert (str(found.identifier), found.title) == ("10.1234/a_b", "Müller’s Tides")


@pytest.mark.parametrize(
    ("fields", "identifier"),
    [
        ("eprint={2401.01234v2}, archivePrefix={arXiv}", "arXiv:2401.01234"),
        ("journal={arXiv preprint arXiv:2401.01234}", "arXiv:2401.01234"),
        ("journal={CoRR}, volume={abs/2401.01234}", "arXiv:2401.01234"),
        ("doi={10.48550/ARXIV.2401.01234}", "arXiv:2401.01234"),
        ("eprint={123}, eprinttype={pubmed}", "PMID:123"),
        ("series={Request for Comments}, number=9110", "RFC9110"),
        ("howpublished={\\url{https://doi.org/10.1234/a}}", "10.1234/a"),
        ("url={https://journal.example/doi/full/10.1234/a?x=1}", "10.1234/a"),
        ("doi={N/A}, pmid={5}", "PMID:5"),
        ("note={Report 2020.1234}, eprint={2401.01234}, eprinttype={jstor}", "?"),
    ],
)
def test_where_bibtex_keeps_identifiers(fields, identifier):
    assert seen(f"@misc{{key, {fields}}}") == [identifier]


def test_a_broken_entry_costs_only_itself():
    text = "@misc{a, title={Open\n@misc{b, title={x} oops}\n@misc{c, doi={10.1234/c}}"
    assert [(each.label, bool(each.unreadable)) for each in read_references(text)] == [
        ("a", True),
        ("b", True),
        ("c", False),
    ]


@pytest.mark.parametrize(
    ("text", "identifiers"),
    [
        ("10.1234/a,10.1234/b; RFC 9110", ["10.1234/a", "10.1234/b", "RFC9110"]),
        ("PMID: 5 2401.01234 junk", ["PMID:5", "arXiv:2401.01234", "?"]),
        ('["10.1234/a", "PMC7"]', ["10.1234/a", "PMC7"]),
        ("10.1002/(sici)1<2::aid>3.0.co;2-u", ["10.1002/(sici)1<2::aid>3.0.co;2-u"]),
        ("1. Meer A (2020). On tides (doi:10.1234/a(1)).\n2. No id here", ["10.1234/a(1)", "?"]),
        ("- [Tides](https://doi.org/10.1234/a)", ["10.1234/a"]),
        ("TY  - JOUR\nAN  - 123\nDB  - PubMed\nTY  - BOOK\nAN  - 456", ["PMID:123", "?"]),
    ],
)
def test_lists(text, identifiers):
    assert seen(text) == identifiers


@pytest.mark.parametrize("text", ["", "@comment{x}", '[{"a": 1}]', '[{"DOI": ', "<?xml?><xml/>"])
def test_what_is_no_bibliography_is_refused(text):
    with pytest.raises(BadInput):
        read_references(text)


def test_macros_cannot_explode():
    macros = "".join(f"@string{{m{n + 1} = m{n} # m{n}}}\n" for n in range(60))
    assert len(read_references(macros + "@misc{a, title = m60}")[0].title) <= 4000


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("RETRACTED: The Colour of Tides", "Colour of tides.", True),
        ("Tides: a survey", "Tides", True),
        (r"$\beta$-decay of CO$_2$", "Beta decay of CO₂", True),
        ("Modelling the colour of the tides of Europe", "Modeling color of tides of Europe", True),
        ("Tides: a survey", "Tides: a history", False),
        (
            "Effects of long nights on sleep in mice",
            "Effects of long nights on sleep in rats",
            False,
        ),
        ("A general theory of the tides, part I", "A general theory of the tides, part II", False),
        ("Tides", "Tides and waves", False),
        ("潮汐研究", "海浪研究", False),
        ("Pre-training of tumour centres", "Pretraining of tumor centers", True),
        ("Haemoglobin characterisation", "Hemoglobin characterization", True),
        ("Attention in networks", "Attenton in network", True),
        *(
            (f"{one} {LONG}", f"{other} {LONG}", False)
            for one, other in [
                ("Salt induces", "Salt reduces"),
                ("Typical", "Atypical"),
                ("Absorption and", "Adsorption and"),
                ("Hepatitis B and", "Hepatitis C and"),
                ("mRNA and", "miRNA and"),
                ("Salt does cause", "Salt does not cause"),
            ]
        ),
    ],
)
def test_titles(one, other, same):
    assert same_title(one, other) == same_title(other, one) == same


@pytest.mark.parametrize("subtitle", [": a trial", " - a trial", ". A trial", " (a trial)"])
def test_a_citation_may_drop_a_subtitle_but_not_add_one(subtitle):
    assert is_cited_as("Tides" + subtitle, "Tides")
    assert not is_cited_as("Tides", "Tides" + subtitle)


@pytest.mark.parametrize(
    ("text", "author"),
    [
        ("Ada van der Meer", Author("Meer", "Ada", "van der")),
        ("Luc Van Gool", Author("Van Gool", "Luc")),
        ("King, Jr., Martin", Author("King", "Martin", suffix="Jr.")),
        ("John Smith III", Author("Smith", "John", suffix="III")),
        ("bell hooks", Author("hooks", "bell")),
        ("The ATLAS Collaboration", Author(name="The ATLAS Collaboration")),
    ],
)
def test_names(text, author):
    assert Author.parse(text) == author


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"Nguy{\~\^e}n Th{\d i}", "Nguyễn Thị"),
        (r"Nguy\~{\^e}n Nguy{\~{\^{e}}}n \'{\i}", "Nguyễn Nguyễn í"),
        (r"$P \neq NP$ for $3\times3$", "P ≠ NP for 3×3"),
        (r"{\DJ}ur{\dj}a: 50% of R&D \textendash{} $\upsilon$", "Đurđa: 50% of R&D – υ"),
    ],
)
def test_tex(tex, text):
    assert untexed(tex) == text


PIECES = [
    *'{}()"\\#%,=@$<>&;\n \0ä',
    *(
        "@misc{",
        "@string{",
        "title=",
        "doi=",
        "10.1234/",
        "arXiv:",
        "2401.01234",
        "RFC ",
        "..",
        "```",
    ),
    *(
        "TY  - ",
        "ER  -",
        "DO  - ",
        "%0 J",
        "PMID- 1\nTI  - ",
        "PT J\n",
        "title,doi\n",
        '[{"title":',
        "[1] ",
        "Meer, A. ",
        "(2020). ",
        " et al.",
        "<sup>",
        "</sup>",
        "https://doi.org/",
        "│",
        "---",
        "%ff",
    ),
]


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_is_read_or_refused(text):
    assert same_title(text, text) and "\n" not in plain(text) + str(Author.parse(text))
    with contextlib.suppress(BadInput):
        for found in read_references(text):
            assert (
                not found.identifier or parse_identifier(str(found.identifier)) == found.identifier
            )


@pytest.mark.parametrize("comment", ["// saved", "# saved\n% in May\n", "/* saved\nin May */"])
def test_json_may_have_comments_above_it(comment):
    assert [each.title for each in read_references(comment + '\n[{"title": "Tides"}]')] == ["Tides"]


@pytest.mark.parametrize(
    "text",
    [
        "Title,Year,PMID\nTides,2018.0,9500320.0",
        '[{"title": "Tides", "issued": {"date-parts": [[2018.0]]}, "PMID": 9500320.0}]',
    ],
)
def test_whole_numbers_may_be_written_as_decimals(text):
    (read,) = read_references(text)
    assert (read.year, str(read.identifier)) == ("2018", "PMID:9500320")


def test_initials_are_not_taken_for_a_zip_file():
    assert read_references("PK Singh (2020). Tides. doi:10.1234/a")[0].identifier
    with pytest.raises(BadInput):
        read_references("PK\x03\x04\x14 word/document.xml")
