from urllib.parse import urldefrag

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parkour_mcp.sources.base import Ask
from parkour_mcp.sources.github.targets import TargetKind
from parkour_mcp.sources.github.urls import focus, parse

REPO = "https://github.com/o/r"
SHA = "ab12" * 10
GIST = "a1" * 16


def target(url):
    return parse(Ask(*urldefrag(REPO + url if url[:1] in "/?#." else url)))


@pytest.mark.parametrize(
    ("url", "kind", "rest"),
    [
        ("", TargetKind.REPOSITORY, ""),
        (".git", TargetKind.REPOSITORY, ""),
        ("/?tab=readme-ov-file", TargetKind.REPOSITORY, ""),
        ("http://WWW.GitHub.com./o/r", TargetKind.REPOSITORY, ""),
        ("/tree/main", TargetKind.TREE, "main"),
        ("/tree/feature/x/src/", TargetKind.TREE, "feature/x/src"),
        ("/find/main", TargetKind.ALL_FILES, "main"),
        ("/blob/main/a%20b%23.py?raw=true", TargetKind.FILE, "main/a b#.py"),
        ("/raw/refs/heads/main/a.py", TargetKind.FILE, "refs/heads/main/a.py"),
        ("/edit/main/a.py", TargetKind.FILE, "main/a.py"),
        ("/blame/main/a.py", TargetKind.BLAME, "main/a.py"),
        ("https://raw.githubusercontent.com/o/r/v1/a.py", TargetKind.FILE, "v1/a.py"),
        ("/issues/7", TargetKind.ISSUE, "7"),
        ("/issues/new?template=bug.yml", TargetKind.TEMPLATES, ""),
        ("/issues/new/choose", TargetKind.TEMPLATES, ""),
        ("/pull/8", TargetKind.PULL, "8"),
        ("/pull/8/files?w=1", TargetKind.PULL_FILES, "8"),
        ("/pull/8/changes", TargetKind.PULL_FILES, "8"),
        ("/pull/8.diff", TargetKind.PULL_FILES, "8"),
        ("/pull/8.patch", TargetKind.PULL_FILES, "8"),
        ("/pull/8/files#r61", TargetKind.PULL, "8"),
        ("/pull/8/commits", TargetKind.PULL_COMMITS, "8"),
        (f"/pull/8/commits/{SHA}", TargetKind.COMMIT, SHA),
        (f"/pull/8/files/{SHA}..{SHA}", TargetKind.COMPARE, f"{SHA}..{SHA}"),
        ("/commit/ab12345.patch", TargetKind.COMMIT, "ab12345"),
        ("/commits", TargetKind.HISTORY, ""),
        ("/commits/main/src/a.py", TargetKind.HISTORY, "main/src/a.py"),
        ("/compare/v1...mara:fix/x.diff", TargetKind.COMPARE, "v1...mara:fix/x"),
        ("/releases", TargetKind.RELEASES, ""),
        ("/releases/latest", TargetKind.RELEASE, ""),
        ("/releases/tag/%40scope%2Fpkg%401.0", TargetKind.RELEASE, "@scope/pkg@1.0"),
        ("/releases/tag/cli/v1", TargetKind.RELEASE, "cli/v1"),
        (
            "/releases/download/v1/a.md",
            TargetKind.DOWNLOAD,
            "github.com/o/r/releases/download/v1/a.md",
        ),
        ("/tags", TargetKind.TAGS, ""),
        ("/branches", TargetKind.BRANCHES, ""),
        ("/milestone/3", TargetKind.MILESTONE, "3"),
        ("/wiki", TargetKind.WIKI, "Home"),
        ("/wiki/Set-up", TargetKind.WIKI, "Set-up"),
        ("https://github.com/mara", TargetKind.ACCOUNT, "mara"),
        ("https://github.com/orgs/harbour/repositories", TargetKind.ACCOUNT, "harbour"),
        (f"https://gist.github.com/{GIST}", TargetKind.GIST, GIST),
        (f"https://gist.github.com/mara/{GIST}", TargetKind.GIST, GIST),
        (f"https://gist.github.com/mara/{GIST}/{SHA}", TargetKind.GIST, f"{GIST}/{SHA}"),
        (
            f"https://gist.github.com/mara/{GIST}/raw/a.py",
            TargetKind.DOWNLOAD,
            f"gist.githubusercontent.com/mara/{GIST}/raw/a.py",
        ),
    ],
)
def test_a_url_names_its_target(url, kind, rest):
    found = target(url)
    assert (found.kind, found.tail) == (kind, rest)


@pytest.mark.parametrize(
    ("url", "kind", "terms"),
    [
        ("/issues", "issues", "repo:o/r is:open is:issue"),
        ("/pulls?q=is%3Aclosed+tide", "issues", "repo:o/r is:closed tide is:pr"),
        ("/issues?q=is%3Apr", "issues", "repo:o/r is:pr"),
        ("/labels/good%20first", "issues", 'repo:o/r is:open label:"good first"'),
        ("/search?q=ebb", "code", "repo:o/r ebb"),
        ("https://github.com/search?q=tide", "repositories", "tide"),
        ("https://github.com/search?q=tide&type=pullrequests", "issues", "tide is:pr"),
        ("https://github.com/topics/tides", "repositories", "topic:tides"),
    ],
)
def test_a_list_is_a_search(url, kind, terms):
    found = target(url)
    assert (found.kind, found.tail, found.query["q"]) == (TargetKind.SEARCH, kind, terms)


@pytest.mark.parametrize(
    "url",
    [
        "/actions/caches",
        "/discussions/new",
        "/pull/8/conflicts",
        "/archive/main.zip",
        "/wiki/_history",
        "/issues/seven",
        "/blob/main/%2E%2E/%2E%2E/user",
        "/tree/main/a%2F..%2Fb",
        "https://github.com/",
        "https://github.com/Settings/tokens",
        "https://github.com/mara?tab=stars",
        "https://github.com/search?q=x&type=users",
        "https://github.com/o%2Fx/r",
        "https://gist.github.com/mara",
    ],
)
def test_every_other_page_is_claimed_so_that_it_is_not_scraped(url):
    assert target(url).kind is TargetKind.UNSERVED


@pytest.mark.parametrize(
    "host",
    [
        "github.com.evil.example",
        "notgithub.com",
        "github.com@evil.example",
        "github.com:8443",
        "githubXcom",
        "docs.github.com",
        "o.github.io",
        "raw.githubusercontent.com.evil.example",
        "gist.github.com.evil.example",
        "evil.example/github.com",
    ],
)
def test_a_look_alike_host_is_not_claimed(host):
    assert target(f"https://{host}/o/r/blob/main/a.py") is None


def test_spellings_of_one_thing_share_a_cache_entry():
    assert target("/pull/8.diff").key == target("https://www.github.com/O/R/pull/8/files/?w=1").key
    assert target("/issues/7").key != target("/issues/7?page=2").key


@pytest.mark.parametrize(
    ("url", "section"),
    [
        ("#readme", ""),
        ("#install", None),
        ("/issues/7#issue-123", ""),
        ("/issues/7#issuecomment-5", None),
        ("/pull/8#discussion_r61", "rc_61"),
        (f"/commit/abc#diff-{'a' * 64}R3-R9", f"diff-{'a' * 64}"),
        ("/blob/main/a.md#r1", None),
    ],
)
def test_a_fragment_becomes_a_section(url, section):
    assert focus(target(url), urldefrag(url).fragment) == section


WORDS = "o r blob tree pull issues compare releases tag wiki raw commit 8 .. %2e %2F %ff .diff é"


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(
    st.sampled_from(
        ["github.com/o/r", "github.com", "gist.github.com", "raw.githubusercontent.com"]
    ),
    st.lists(st.sampled_from(WORDS.split()), max_size=6),
)
def test_any_path_is_claimed_and_none_climbs(host, parts):
    found = target("/".join([f"https://{host}", *parts]))
    assert ".." not in found.tail.split("/")
