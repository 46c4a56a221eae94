from support import Response
from support import github as gh
from support.github import API, RAW, SEARCH, SHA, WEB
from support.scenario import Scenario

NO_HITS = gh.hits()
MISSING = gh.failure(404, "Not Found")
USERS = "https://api.github.com/users/harbour"
GIST = "a1" * 16


def responses(routes):
    return {
        url: each if isinstance(each, Response) else Response(each) for url, each in routes.items()
    }


def raw(path, text):
    return {f"{RAW}/{ref}/{path}": gh.text(text) for ref in ("main", "HEAD")}


def action(name, query, routes, shows, nothing, **options):
    """`nothing` replaces the reply of the first route."""
    empty = responses({next(iter(routes)): nothing})
    arguments = {"action": name, "query": query}
    return Scenario(name, "github", arguments, responses(routes), shows, empty=empty, **options)


def page(name, url, routes, shows, **options):
    return Scenario(name, "web_fetch_incisive", {"url": url}, responses(routes), shows, **options)


TOKEN = {"GITHUB_TOKEN": gh.TOKEN}
FAILED = gh.check(9, "Test on ice", "failure")
JOB = gh.job_routes([gh.job_step(1, "Run it", 0, 1, "failure")], gh.job_log((0, "It froze over")))
CHECKS = gh.check_routes([FAILED], [{"context": "ci/harbour pilot", "state": "error"}])
RUN = {f"{API}/actions/runs/5": FAILED, f"{API}/actions/runs/5/jobs": {"jobs": [FAILED]}}
DISCUSSION = gh.discussion(gh.connection([gh.said(1, "Use chart datum.")]))
TOPICS = gh.connection([DISCUSSION["data"]["repository"]["discussion"]])
SCENARIOS = [
    page("checks", f"{WEB}/pull/8/checks", {f"{API}/pulls/8": gh.pull()} | CHECKS, "on ice"),
    page("check", f"{WEB}/runs/9", {f"{API}/check-runs/9": FAILED} | JOB, "is unset"),
    page("runs", f"{WEB}/actions", {f"{API}/actions/runs": {"workflow_runs": [FAILED]}}, "on ice"),
    page("run", f"{WEB}/actions/runs/5", RUN, "/job/9"),
    page("job", f"{WEB}/actions/runs/5/job/9", JOB, "froze over", env=TOKEN),
    page("discussion", f"{WEB}/discussions/4", {gh.GRAPHQL: DISCUSSION}, "Use chart", env=TOKEN),
    page(
        "discussions",
        f"{WEB}/discussions",
        {gh.GRAPHQL: {"data": {"repository": {"discussions": TOPICS}}}},
        "Which datum",
        env=TOKEN,
    ),
    action("search_issues", "cold", {f"{SEARCH}/issues": gh.hits(gh.issue())}, "drifts", NO_HITS),
    action(
        "search_code",
        "ebb",
        {f"{SEARCH}/code": gh.hits(gh.code_hit())},
        "def ebb",
        NO_HITS,
        env=TOKEN,
    ),
    action(
        "search_repos",
        "tide",
        {f"{SEARCH}/repositories": gh.hits(gh.repository())},
        "small ports",
        NO_HITS,
    ),
    action(
        "repo",
        "harbour/tides",
        raw("README.md", "# Tides\n\nThey turn twice.") | {API: gh.repository()},
        "turn twice",
        MISSING,
        env=TOKEN,
    ),
    action(
        "tree", "harbour/tides/src", {f"{API}/contents/src": [gh.entry("src/a b.py")]}, "a b.py", []
    ),
    action(
        "issue",
        "harbour/tides#7",
        {
            f"{API}/issues/7": gh.issue(),
            f"{API}/issues/7/comments": [gh.post("So it does.", id=41)],
        },
        "So it does",
        MISSING,
    ),
    action("pull_request", "harbour/tides#8", gh.pull_routes(), "Why this number", MISSING),
    action(
        "file",
        "harbour/tides/NEWS",
        {f"{RAW}/HEAD/NEWS": gh.text("Colder now\n")},
        "Colder now",
        gh.text(""),
        env=TOKEN,
    ),
    action(
        "issue_templates",
        "harbour/tides",
        {
            f"{API}/contents/.github/ISSUE_TEMPLATE": [gh.entry(".github/ISSUE_TEMPLATE/bug.yml")],
            **raw(".github/ISSUE_TEMPLATE/bug.yml", gh.FORM),
            API: gh.repository(),
        },
        "Station",
        MISSING,
    ),
    action(
        "commit",
        f"harbour/tides@{SHA}",
        {f"{API}/commits/{SHA}": gh.commit(files=[gh.changed()])} | gh.check_routes(),
        "level - 1.5",
        gh.failure(409, "Git Repository is empty."),
    ),
    action(
        "compare",
        "harbour/tides@v1...v2",
        {f"{API}/compare/v1...v2": gh.comparison()},
        "level - 1.5",
        {"status": "identical"},
    ),
    action("releases", "harbour/tides", {f"{API}/releases": [gh.release()]}, "Neap tides", []),
    page("diff", f"{WEB}/pull/8.diff", gh.pull_routes(), "level - 1.5"),
    page("history", f"{WEB}/commits/main", {f"{API}/commits": [gh.commit()]}, "Subtract"),
    page(
        "release", f"{WEB}/releases/tag/v2.0", {f"{API}/releases/tags/v2.0": gh.release()}, "Neap"
    ),
    page("tags", f"{WEB}/tags", {f"{API}/tags": [{"name": "v 2", "commit": {"sha": SHA}}]}, "v 2"),
    page("issue-list", f"{WEB}/issues", {f"{SEARCH}/issues": gh.hits(gh.issue())}, "drifts"),
    page(
        "all-files",
        f"{WEB}/find/main",
        {f"{API}/git/trees/main": {"tree": [{"path": "a b/c.py", "type": "blob"}]}},
        "c.py",
    ),
    page(
        "wiki",
        f"{WEB}/wiki",
        {"https://raw.githubusercontent.com/wiki/harbour/tides/Home.md": gh.text("Mind the ebb.")},
        "Mind the ebb",
    ),
    page(
        "gist",
        f"https://gist.github.com/mara/{GIST}",
        {f"https://api.github.com/gists/{GIST}": {"files": {"a.py": {"content": "x = 1"}}}},
        "x = 1",
    ),
    page(
        "account",
        "https://github.com/harbour",
        {USERS: {"login": "harbour", "bio": "We watch water"}, f"{USERS}/repos": [gh.repository()]},
        "small ports",
    ),
]
