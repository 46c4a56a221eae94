import pytest

from parkour_mcp.sites.addresses import bound_of, is_release_notes, other_editions, page_key

SITE = "https://docs.example"


@pytest.mark.parametrize(
    ("path", "links", "bound"),
    [
        ("/docs/15/select.html", [], "/docs/15/"),
        ("/pt-br/3.2.x/ref/models/", [], "/pt-br/3.2.x/"),
        ("/software/make/manual/node/rules.html", [], "/software/make/manual/"),
        ("/docs/next", ["/docs/next/intro"], "/docs/next/"),
        ("/errors/404", ["/errors/500"], "/"),
        ("/blog/2024/05/01/hello/", [], "/"),
        ("/questions/123456/why", [], "/"),
    ],
)
def test_the_folder_that_a_search_stays_in(path, links, bound):
    assert bound_of(SITE + path, [SITE + link for link in links]) == SITE + bound


@pytest.mark.parametrize(
    ("own", "paths", "others"),
    [
        ("/a", "/a /b /fr/a /fr/c /v1/b /api/v2/users /people/it/desk", "/fr/a /fr/c /v1/b"),
        ("/", "/v1/a /v1/b", ""),
        ("/", "/de/a /de/b /de/c /en/a /en/b", "/de/a /de/b /de/c"),
    ],
)
def test_a_folder_is_another_edition_only_if_it_repeats_a_page(own, paths, others):
    found = other_editions([SITE + path for path in paths.split()], SITE + own)
    assert found == {SITE + path for path in others.split()}


def test_the_spellings_of_one_page():
    paths = ("/guide", "/guide/", "/guide.html", "/guide/index.html", "/guide.md", "/guide.html.md")
    assert {page_key(SITE + path) for path in paths} == {page_key("http://www.docs.example/guide")}
    assert page_key(f"{SITE}/?page=1") != page_key(f"{SITE}/?page=2")


@pytest.mark.parametrize(
    ("path", "is_notes"),
    [
        ("/releases/whatsnew/3.9.html", True),
        ("/releases/release-15-2.html", True),
        ("/releases/CHANGELOG.md", True),
        ("/releases/sql-release-savepoint.html", False),
        ("/releases/newsletter-api.html", False),
    ],
)
def test_release_notes_are_told_by_the_path_below_the_root(path, is_notes):
    assert is_release_notes(SITE + path, "", f"{SITE}/releases/") == is_notes


def test_a_generators_index_may_hold_other_languages_but_no_other_version():
    paths = ("/a/", "/fr/a/", "/releases/", "/releases/3.2/")
    found = other_editions([SITE + path for path in paths], f"{SITE}/a/", is_one_version=True)
    assert found == {f"{SITE}/fr/a/"}
