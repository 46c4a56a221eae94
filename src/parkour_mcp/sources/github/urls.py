"""From the URLs that people paste to targets. No request is made here."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import unquote, urlsplit

from parkour_mcp.convert.code.languages import is_source
from parkour_mcp.sources.base import Ask
from parkour_mcp.sources.github.targets import OWNER, Repo, Target, TargetKind

Query = Mapping[str, str]
FILES = (TargetKind.FILE, TargetKind.BLAME, TargetKind.WIKI, TargetKind.DOWNLOAD)

_WITH_MARKDOWN = (TargetKind.REPOSITORY, TargetKind.RELEASE, TargetKind.GIST)
_NOT_OWNERS = frozenset(
    """about account advisories apps codespaces collections contact copilot customer-stories
    dashboard enterprise events explore features issues join login logout marketplace new
    notifications organizations orgs pricing pulls readme resources search security settings signup
    site solutions sponsors stars team topics trending user-attachments users""".split()  # noqa: SIM905
)
_NUMBER = re.compile(r"([0-9]{1,12})(\.diff|\.patch)?")
_ID = re.compile(r"[0-9]{1,18}")
_STEP_LINK = re.compile(r"step:([0-9]+)(?::.*)?")
_GIST_ID = re.compile(r"[0-9a-f]{20,32}|[0-9]{1,12}")
_SHA = re.compile(r"[0-9a-f]{7,40}")
_REVIEW_LINK = re.compile(r"(?:discussion_)?r([0-9]+)")
_DIFF_LINK = re.compile(r"(diff-[0-9a-f]{64})(?:[LR][0-9]+(?:-[LR][0-9]+)?)?")
_NO_PLACE = re.compile(
    r"(?:issue|discussion|event|commitcomment|ref-\w+)-\w+|issuecomment-new|files_bucket"
)
_EITHER_KIND = re.compile(r"\b(?:is|type):(?:issue|pr|pull-request)\b")
_SEARCHES = {"issues": "is:issue", "pullrequests": "is:pr"}


def parse(ask: Ask) -> Target | None:
    """None for a URL that is not GitHub's to answer."""
    readers = {
        "github.com": _site,
        "www.github.com": _site,
        "raw.githubusercontent.com": _raw,
        "raw.github.com": _raw,
        "gist.github.com": _gist,
        "gist.githubusercontent.com": _gist_file,
    }
    if ask.host not in readers or urlsplit(ask.url).port not in (None, 80, 443):
        return None
    path = [unquote(part) for part in ask.path.split("/") if part]
    if any(map(climbs, path)):
        return Target(TargetKind.UNSERVED)
    target = readers[ask.host](path, ask.query)
    if target.kind is TargetKind.PULL_FILES and _REVIEW_LINK.fullmatch(ask.fragment):
        return replace(target, kind=TargetKind.PULL, query={})
    if ask.full_page and target.kind in (*FILES, *_WITH_MARKDOWN):
        target = replace(target, query={**target.query, "full": "1"})
    return _as_asked(target, ask) if target.kind in FILES else target


def climbs(path: str) -> bool:
    """With `..` a path would reach another endpoint, and take the token along."""
    return ".." in path.split("/")


def _as_asked(target: Target, ask: Ask) -> Target:
    query = dict(target.query)
    # Converting a file can move its lines, so a link to lines reads it as it is written.
    if re.match("L[0-9]", ask.fragment) and not is_source(target.rest[-1]):
        query["plain"] = "1"
    return replace(target, query=query)


def focus(target: Target, fragment: str) -> str | None:
    """The section that a fragment means, where GitHub spells it otherwise."""
    if target.kind is TargetKind.REPOSITORY and re.fullmatch(r"readme|.*-ov-file", fragment):
        return ""
    if target.kind in (TargetKind.REPOSITORY, *FILES):
        return None
    if review := _REVIEW_LINK.fullmatch(fragment):
        return f"rc_{review[1]}"
    if step := _STEP_LINK.fullmatch(fragment):
        return f"step-{step[1]}"
    if diff := _DIFF_LINK.fullmatch(fragment):
        return diff[1]
    is_the_readme = target.kind is TargetKind.TREE and fragment == "readme"
    return "" if is_the_readme or _NO_PLACE.fullmatch(fragment) else None


def _only(query: Query, *names: str) -> dict[str, str]:
    return {name: query[name] for name in names if name in query}


def _site(path: list[str], query: Query) -> Target:
    match path:
        case ["search"]:
            return _site_search(query)
        case ["topics", topic]:
            return _search("repositories", f"topic:{topic}", query, sort="stars")
        case ["issues" | "pulls"] if query.get("q"):
            return _search("issues", query["q"], query)
        case ["orgs" | "users", name] | ["orgs", name, "repositories"]:
            return _account(name, query)
        case ["orgs", "community", "discussions", *rest]:  # GitHub's own forum
            return _site(["community", "community", "discussions", *rest], query)
        case ["user-attachments", "files", _, _]:
            return Target(TargetKind.DOWNLOAD, rest=("github.com", *path))
        case [first, *_] if first.lower() in _NOT_OWNERS:
            pass
        case [name]:
            return _account(name, query)
        case [owner, name, *rest] if repo := Repo.parse(f"{owner}/{name}"):
            target = (
                _code(rest, query)
                or _builds(rest, query)
                or _conversation(repo, rest, query)
                or _changes(rest, query)
                or _published(repo, rest, query)
                or Target(TargetKind.UNSERVED, rest=(*rest,))
            )
            return replace(target, repo=repo)
    return Target(TargetKind.UNSERVED, rest=(*path,))


def _account(name: str, query: Query) -> Target:
    is_served = query.get("tab", "") in ("", "overview", "repositories")
    if not (is_served and re.fullmatch(OWNER, name)):
        return Target(TargetKind.UNSERVED)
    return Target(TargetKind.ACCOUNT, rest=(name,), query=_only(query, "page"))


def _code(path: list[str], query: Query) -> Target | None:
    match path:
        case []:
            return Target(TargetKind.REPOSITORY)
        case ["tree" | "blob", ref]:
            return Target(TargetKind.TREE, rest=(ref,))
        case ["tree", _, *_]:
            return Target(TargetKind.TREE, rest=(*path[1:],))
        case ["find", _, *_]:
            return Target(TargetKind.ALL_FILES, rest=(*path[1:],))
        case ["blob" | "raw" | "edit", _, *_]:
            return Target(TargetKind.FILE, rest=(*path[1:],), query=_only(query, "plain"))
        case ["blame", _, _, *_]:
            return Target(TargetKind.BLAME, rest=(*path[1:],))
        case ["wiki"]:
            return Target(TargetKind.WIKI, rest=("Home",))
        case ["wiki", page] if page not in ("_pages", "_history", "_new"):
            return Target(TargetKind.WIKI, rest=(page,))
    return None


def _builds(path: list[str], query: Query) -> Target | None:
    paged, chosen = _only(query, "page"), query.get("check_run_id", "")
    match path:
        case ["actions"] | ["actions", "runs"] | ["actions", "workflows", _]:
            kept = _only(query, "page", "per_page", "query")
            return Target(TargetKind.RUNS, rest=(*path[2:],), query=kept)
        case ["actions", "runs", _, *_, "job", job] | ["actions", "jobs", job]:
            return _numbered(TargetKind.JOB, job, paged)
        case ["actions", "runs", run]:
            return _numbered(TargetKind.RUN, run, paged)
        case ["actions", "runs", run, "attempts", n] if _ID.fullmatch(run) and _ID.fullmatch(n):
            return Target(TargetKind.RUN, rest=(*path[2:],), query=paged)
        case ["runs", check] | ["commit", _, "checks", check]:
            return _numbered(TargetKind.CHECK, check, paged)
        case ["pull" | "commit", _, "checks"] if chosen:
            return _numbered(TargetKind.CHECK, chosen, paged)
        case ["pull", number, "checks"]:
            return _numbered(TargetKind.PULL_CHECKS, number, paged)
        case ["commit", sha, "checks"] if _SHA.fullmatch(sha):
            return Target(TargetKind.CHECKS, rest=(sha,), query=paged)
    return None


def _numbered(kind: TargetKind, number: str, query: Query) -> Target | None:
    return Target(kind, rest=(number,), query=query) if _ID.fullmatch(number) else None


def _conversation(repo: Repo, path: list[str], query: Query) -> Target | None:
    paged = _only(query, "page")
    match path:
        case ["issues", "new"] | ["issues", "new", "choose"]:
            return Target(TargetKind.TEMPLATES)
        case ["issues", number] if found := _NUMBER.fullmatch(number):
            return Target(TargetKind.ISSUE, rest=(found[1],), query=paged)
        case ["pull" | "pulls", number, *more] if found := _NUMBER.fullmatch(number):
            return _pull(found[1], ["files"] if found[2] else more, paged)
        case ["discussions"] if not query.get("discussions_q"):
            return Target(TargetKind.DISCUSSIONS, query=_only(query, "after"))
        case ["discussions", number]:
            return _numbered(TargetKind.DISCUSSION, number, _only(query, "after", "replies"))
        case ["milestone", number] if _NUMBER.fullmatch(number):
            return Target(
                TargetKind.MILESTONE, rest=(number,), query=_only(query, "page", "closed")
            )
        case ["issues" | "pulls" as view]:
            terms = query.get("q", "is:open")
            if not _EITHER_KIND.search(terms):
                terms += " is:issue" if view == "issues" else " is:pr"
            return _search("issues", f"repo:{repo} {terms}", query, sort="created")
        case ["labels", _, *_]:
            label = "/".join(path[1:]).replace('"', "")
            return _search("issues", f'repo:{repo} is:open label:"{label}"', query, sort="created")
        case ["search"]:
            return _site_search({"type": "code", **query}, f"repo:{repo} ")
    return None


def _pull(number: str, more: list[str], paged: Query) -> Target | None:
    match more:
        case []:
            return Target(TargetKind.PULL, rest=(number,), query=paged)
        case ["files" | "changes"]:
            return Target(TargetKind.PULL_FILES, rest=(number,), query=paged)
        case ["commits"]:
            return Target(TargetKind.PULL_COMMITS, rest=(number,), query=paged)
        case ["commits" | "files" | "changes", sha] if _SHA.fullmatch(sha):
            return Target(TargetKind.COMMIT, rest=(sha,), query=paged)
        case ["files" | "changes", span] if re.fullmatch(r"[0-9a-f]{7,40}\.\.\w+", span):
            return Target(TargetKind.COMPARE, rest=(span,))
    return None


def _changes(path: list[str], query: Query) -> Target | None:
    subject = re.sub(r"\.(?:diff|patch)$", "", "/".join(path[1:]))
    match path:
        case ["commit", _, *_] if subject:
            return Target(TargetKind.COMMIT, rest=(subject,), query=_only(query, "page"))
        case ["compare", _, *_] if subject:
            return Target(TargetKind.COMPARE, rest=(subject,), query=_only(query, "page"))
        case ["commits", *rest]:
            kept = _only(query, "page", "per_page", "author", "since", "until")
            return Target(TargetKind.HISTORY, rest=(*rest,), query=kept)
    return None


def _published(repo: Repo, path: list[str], query: Query) -> Target | None:
    paged = _only(query, "page", "per_page")
    match path:
        case ["releases" | "releases.atom"]:
            return Target(TargetKind.RELEASES, query=paged)
        case ["releases", "latest"]:
            return Target(TargetKind.RELEASE)
        case ["releases", "download", _, _, *_] | ["releases", "latest", "download", _]:
            return Target(TargetKind.DOWNLOAD, rest=("github.com", repo.owner, repo.name, *path))
        case ["files", number, _] if _NUMBER.fullmatch(number):
            return Target(TargetKind.DOWNLOAD, rest=("github.com", repo.owner, repo.name, *path))
        case ["releases", "tag", _, *_]:
            return Target(TargetKind.RELEASE, rest=(*path[2:],))
        case ["releases", tag] if tag != "new":
            return Target(TargetKind.RELEASE, rest=(tag,))
        case ["tags" | "tags.atom"]:
            return Target(TargetKind.TAGS, query=paged)
        case ["branches"] | ["branches", "all"]:
            return Target(TargetKind.BRANCHES, query=paged)
    return None


def _site_search(query: Query, scope: str = "") -> Target:
    kind, terms = query.get("type", "repositories").lower(), query.get("q", "").strip()
    if not terms or kind not in ("repositories", "code", *_SEARCHES):
        return Target(TargetKind.UNSERVED, rest=("search",))
    if kind in _SEARCHES and not _EITHER_KIND.search(terms):
        terms += f" {_SEARCHES[kind]}"
    kind = "issues" if kind in _SEARCHES else kind
    return _search(kind, scope + terms, query, sort=query.get("s", ""), order=query.get("o", ""))


def _search(kind: str, terms: str, query: Query, sort: str = "", order: str = "") -> Target:
    page = query.get("page") or query.get("p", "1")
    sort = "" if "sort:" in terms else sort
    given = {"q": terms, "page": page, "sort": sort, "order": order}
    return Target(TargetKind.SEARCH, rest=(kind,), query=given)


def _raw(path: list[str], query: Query) -> Target:
    match path:
        case ["wiki", _, _, _, *_]:
            return Target(TargetKind.DOWNLOAD, rest=("raw.githubusercontent.com", *path))
        case [owner, name, _, _, *_] if repo := Repo.parse(f"{owner}/{name}"):
            return Target(TargetKind.FILE, repo, (*path[2:],), _only(query, "token"))
    return Target(TargetKind.UNSERVED)


def _gist(path: list[str], query: Query) -> Target:
    if path[2:3] == ["raw"]:
        return _gist_file(path, query)
    path = [re.sub(r"\.(?:git|js)$", "", part) for part in path]
    match path:
        case [_, gist] if _GIST_ID.fullmatch(gist):
            return Target(TargetKind.GIST, rest=(gist,), query=_only(query, "page"))
        case [gist] if _GIST_ID.fullmatch(gist):
            return Target(TargetKind.GIST, rest=(gist,), query=_only(query, "page"))
        case [*_, gist, sha] if _GIST_ID.fullmatch(gist) and _SHA.fullmatch(sha):
            return Target(TargetKind.GIST, rest=(gist, sha))
    return Target(TargetKind.UNSERVED)


def _gist_file(path: list[str], query: Query) -> Target:
    if path[2:3] != ["raw"]:
        return Target(TargetKind.UNSERVED)
    return Target(TargetKind.DOWNLOAD, rest=("gist.githubusercontent.com", *path))
