"""What is found in a draft, before any source is opened."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parkour_mcp.drafts.reading import read_draft

A, B = "https://a.example/x", "https://b.example/y"
WORDS = "the water rises fastest at night"
MEER = f"van der Meer, A., & Holm, P. (2025). Tides. Coastal Letters, 1, 2. {A}"
ROE = f"Roe, K. (2020). Sandbanks. {B}"
BIB = f"@misc{{meer, title={{Tides}},\n\n  url={{{A}}}\n}}\n@misc{{roe, url={{{B}}}}}"


def quoted(text):
    return [(q.text, [each.url for each in q.sources]) for q in read_draft(text).quoted]


@pytest.mark.parametrize(
    "draft",
    [
        f'See [this]({B}). It says "{WORDS}" ([Tides]({A})), unlike [that]({B}).',
        f'[One guide]({A} "A title of many words") says, “{WORDS}.” [Another]({B}) does not.',
        f'[One guide]({A}) is good. It adds: "{WORDS}". Others ([b]({B})) differ.',
        f"[“{WORDS}”]({A}), unlike <{B}>.",
        f'<a href="{A}">Meer</a> wrote „{WORDS}“.',
        f'It says "{WORDS}," [says one][a].\n\n[a]: {A}\n[b]: {B}',
        f'It says "{WORDS}" [1].\n\n[1]: {A}',
        f'Roe differs.[^r] "{WORDS}."[^m]\n\n[^r]: {B}\n[^m]: {MEER}',
        f'Meer agrees.[^1] "{WORDS}."[^2]\n\n[^1]: {MEER}\n[^2]: Ibid., p. 3.',
        f'Meer agrees.[^1] "{WORDS}."[^2]\n\n[^1]: {MEER}\n[^2]: Van der Meer, *Tides*, 3.',
        f'"{WORDS}"^[See {A}.] and so on [b]({B}).',
        f'Some [2] doubt that "{WORDS}" [1, p. 4].\n\n[1] {MEER}\n[2] {ROE}',
        f'"{WORDS}".^2^\n\n## References\n\n1. {ROE}\n2. {MEER}',
        f"“{WORDS}”²\n\nREFERENCES\n1 {ROE}\n2 {MEER}",
        f"Roe (2020) doubts that ‘{WORDS}’ (van der Meer & Holm, 2025, p. 4).\n\n{MEER}\n\n{ROE}",
        f'Van der Meer et al. (2025) write that "{WORDS}" (p. 4).\n\n**References**\n{MEER}\n{ROE}',
        f'"{WORDS}" (Meer 4).\n\nWorks Cited\n\n{MEER}\n\n{ROE}',
        f'"{WORDS}" [@meer, p. 4], says @roe.\n\n```bibtex\n{BIB}\n```',
        f"Roe [b]({B}) errs. As [Meer]({A}) has it:\n\n> the water rises\n> fastest at night.",
        f"See [b]({B}):\n\n> {WORDS}.\n> — [Meer]({A})",
        f"See [b]({B}):\n\n> “{WORDS}” ([Meer]({A}))",
        f"See [b]({B}).\n\n> {WORDS}\n\n— Meer, {A}",
        f"Roe ({B}) errs. Meer ({A}) writes:\n\n{WORDS}. (p. 4)",
        f"“{WORDS}”^1\n\n## References\n\n1.{ROE}\n\n2.{ROE}\n\n1 {MEER}",
        f"Meer ({A}) writes:\n\n    {WORDS}.",
        f"\\citet{{roe}} doubts that ``the water \\emph{{rises}}\n% so?\nfastest at night''"
        f"~\\citep[see][4]{{meer}}.\n{BIB}",
        f"\\textcite{{meer}}:\n\\begin{{quote}}\n  {WORDS}.\n\\end{{quote}}\n{BIB}",
        f"\\enquote{{{WORDS}}}\\footnote{{\\url{{{A}}}}}",
        f"``{WORDS}'' \\cite{{m}}\n\\begin{{thebibliography}}{{9}}\n\\bibitem{{m}}\n{MEER}\n"
        f"\\bibitem{{r}} {ROE}\n\\end{{thebibliography}}",
    ],
)
def test_a_quotation_has_its_source_in_any_style(draft):
    assert quoted(draft) == [(WORDS, [A])]
    assert not read_draft(draft).settled


@pytest.mark.parametrize(
    "text",
    [
        'The so-called "king of all tides" is not "safe"',
        'A "spring tide" has nothing to do with it',
        'Read "Tides of the North Sea" first',
        f'Run `say "{WORDS}"` now',
        f'\n```\nsay("{WORDS}")\n```\n',
        f'\n\n    say("{WORDS}");\n\n',
        f'<!-- "{WORDS}" -->',
        "Take a 5\" pipe, the sailors' rope and the crew's old 6\" one",
        f"\n\n> **Note:** {WORDS}.\n\n",
    ],
)
def test_what_is_no_quotation(text):
    assert quoted(f"{text} ([a]({A})).") == []


def test_each_of_two_quotations_in_a_sentence_has_its_own_source():
    draft = f'[Meer]({A}) says "{WORDS}", but "the sea is never still at all" ([Roe]({B})).'
    assert [sources for _, sources in quoted(draft)] == [[A], [B]]


def test_what_is_cited_keeps_its_line():
    draft = read_draft(
        "--- \ntitle: x\n--- \n```\nhttps://code.example/\n```\n![a](https://img.example/a.png)\n"
        "(https://a.example/T_(sea)), [m](mailto:a@b.example),\n"
        "www.b.example/x. doi:10.1234/a(1),\n"
        "[Tides of the North Sea](https://arxiv.org/abs/2401.01234) (PMID: 5)"
    )
    found = [
        (each.line, each.reference.label if each.reference else each.url) for each in draft.cited
    ]
    assert found == [
        (8, "https://a.example/T_(sea)"),
        (9, "https://www.b.example/x"),
        (9, "10.1234/a(1)"),
        (10, "arXiv:2401.01234"),
        (10, "PMID:5"),
    ]
    assert draft.cited[3].reference.title == "Tides of the North Sea"


@pytest.mark.parametrize(
    ("text", "settled"),
    [
        ("So[^1].", [("footnote [^1]", "PROBLEM")]),
        (f"So [1-2], on [0, 1] and a[i][j].\n\n[1] {ROE}", [("citation [2]", "PROBLEM")]),
        ("So [1].", [("citation [1]", "NOT_CHECKED")]),
        (f"So (Roe, 2019), in (May, 2020).\n\n{ROE}", [("citation Roe 2019", "PROBLEM")]),
        ("So, say Doe et al. (2020).", [("citation Doe et al. 2020", "NOT_CHECKED")]),
        (f"\\cite{{doe}} on $[1,2]$ % \\cite{{x}}\n{BIB}", [("citation doe", "PROBLEM")]),
        (f"{ROE}\n\n50% of \\cite{{doe}}", [("citation doe", "NOT_CHECKED")]),
        ("\\cite{doe}", [("citation doe", "NOT_CHECKED")]),
        ("\\begin{document}\\input{two}", [("\\input{two}", "NOT_CHECKED")]),
        ("See [the guide][gone].", [("link [the guide][gone]", "PROBLEM")]),
        ("# Ebb\n[a](#ebb) [b](#flood)", [("link #ebb", "PASSED"), ("link #flood", "PROBLEM")]),
        ("[a](../notes.md)", [("link ../notes.md", "NOT_CHECKED")]),
    ],
)
def test_what_leads_nowhere_is_named(text, settled):
    assert [(each.subject, each.grade.name) for each in read_draft(text).settled] == settled


def test_an_entry_in_an_unknown_style_is_still_checked():
    draft = read_draft(
        "# References\n\nRoe et al. (2020). Sand. Quay.\n\nSlack water — Roe et al. (2020)"
    )
    assert [each.line for each in draft.cited] == [3, 5]


def test_prose_under_a_heading_called_notes_is_still_prose():
    assert quoted(f'# Notes\n\nIt rains.\n\nWe went.\n\nIt says "{WORDS}" ({A}).') == [(WORDS, [A])]


PIECES = [
    *"\"“”‘’'[](){}<>^@#%$`\\.,:\n \t|—\0²",
    *(
        "\n\n",
        "> ",
        "[1]",
        "[^1]",
        "[^1]: ",
        "[1] ",
        "[a]: ",
        "# References\n",
        "Ibid",
        "    ",
        "- ",
    ),
    *(A, WORDS, MEER, "Meer et al. (2025)", "10.1234/", "http://[", "](#", "```", "^[", "says "),
    *("\\cite{", "\\footnote{", "\\begin{quote}", "\\end{quote}", "\\bibitem{", "\\url{", "@misc{"),
]


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_is_read_and_lines_stay_within_it(text):
    draft = read_draft(text)
    for each in (*draft.cited, *draft.quoted, *draft.settled):
        assert 1 <= each.line <= text.count("\n") + 1
