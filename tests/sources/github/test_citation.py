import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parkour_mcp.scholar.work import WorkKind
from parkour_mcp.sources.common.untrusted_yaml import MAX_BYTES, load_all
from parkour_mcp.sources.github.citation import cited_work

URL = "https://github.com/harbour/tides"
SOFTWARE = """\
title: >
  Tides
version: 1.10
date-released: 2023-02-xx
authors: &authors
  - {family-names: Berg, name-particle: van den, given-names: No}
  - name: Harbour Office, Inc
  - alias: moonfan
  - affiliation: Nobody in particular
identifiers:
  - {type: url, value: "https://arxiv.org/abs/2401.00001"}
  - {type: doi, value: "https://doi.org/10.5281/ZENODO.1"}
references:
  - {title: Another's work, doi: 10.1234/other}
"""
PAPER = """\
preferred-citation:
  type: conference-paper
  title: On Tides
  authors: *authors
  conference: {name: Ports 2021}
  year: 2021
  start: 3
  end: 9
"""


def work(text):
    return cited_work(load_all([text.encode()])[0] or {}, URL)


def test_values_are_read_as_they_are_written():
    found = work(SOFTWARE)
    assert (found.title, found.kind, found.version) == ("Tides", WorkKind.SOFTWARE, "1.10")
    assert (found.date, found.doi, found.arxiv) == ("2023-02", "10.5281/zenodo.1", "")
    assert list(map(str, found.authors)) == ["No van den Berg", "Harbour Office, Inc", "moonfan"]
    assert found.url == URL


def test_a_preferred_citation_borrows_nothing_from_the_software():
    found = work(SOFTWARE + PAPER)
    assert (found.kind, found.venue, found.pages) == (
        WorkKind.CONFERENCE_PAPER,
        "Ports 2021",
        "3-9",
    )
    assert (found.date, len(found.authors)) == ("2021", 3)
    assert not (found.doi or found.arxiv or found.version or found.url)


@pytest.mark.parametrize(
    "link",
    [
        "identifiers: [{type: url, value: 'https://arxiv.org/abs/2401.00001'}]",
        "url: https://arxiv.org/abs/2401.00001",
        "doi: 10.48550/arXiv.2401.00001",
    ],
)
def test_software_is_not_the_arxiv_paper_about_it(link):
    software = work(f"title: Tides\n{link}")
    assert (software.identifiers, software.url) == ([], URL)
    paper = work(f"preferred-citation:\n  type: article\n  title: On Tides\n  {link}")
    assert paper.arxiv == "2401.00001"


def test_a_cited_work_does_not_lend_its_doi():
    assert not work("title: Tides\nreferences: [{title: Other, doi: 10.1234/other}]").doi


LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 10))


@pytest.mark.parametrize(
    "text",
    [
        LAUGHS,
        "a: &a [*a]",
        "a: " + "[" * 50_000,
        "a: " + "x" * MAX_BYTES,
        "a: *unknown",
        "? [a]\n: b",
        'a: "\\UFFFFFFFF"',
        "a: \0",
        "just words",
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_yaml_past_a_bound_or_broken_is_refused(text):
    assert load_all([text.encode(), b"a: b"]) == [None, {"a": "b"}]


def test_a_tag_builds_no_object():
    assert load_all([b"a: !!python/name:os.getcwd b"]) == [{"a": "b"}]


KEYS = """title type authors author preferred-citation identifiers value doi url year month name
date-released family-names given-names orcid conference start"""
VALUES = st.recursive(
    st.text(max_size=8) | st.sampled_from(["2020-13-45", "0", "10.1234/x", "software"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner)
    ),
    max_leaves=12,
)


@settings(derandomize=True, deadline=None, database=None, max_examples=100)
@given(st.dictionaries(st.sampled_from(KEYS.split()), VALUES, max_size=6))
def test_any_shape_of_file_gives_a_work(fields):
    assert cited_work(fields | {"title": "Tides"}, URL).source == "github"


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.lists(st.sampled_from([*"[]{}:,?|>'\"\\%#-\n a", "&a ", "*a", "!!", "---", ": "])))
def test_any_text_is_a_mapping_or_refused(pieces):
    assert isinstance(load_all(["".join(pieces).encode()])[0], dict | None)
