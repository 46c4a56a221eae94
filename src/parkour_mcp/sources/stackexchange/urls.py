"""Which site a URL belongs to, and what it asks for."""

from __future__ import annotations

import re
from dataclasses import dataclass
from urllib.parse import quote, unquote, urlencode

from parkour_mcp.sources.base import Ask
from parkour_mcp.sources.common.posts import page_number

_OWN_DOMAIN = re.compile(
    r"((?:(?:es|ja|pt|ru)\.)?(?:meta\.)?stackoverflow"
    r"|(?:meta\.)?(?:serverfault|superuser|askubuntu)|stackapps)\.com"
    r"|((?:meta\.)?mathoverflow\.net)"
)
_SUBDOMAIN = re.compile(r"(meta\.)?([a-z0-9-]+)(\.meta)?\.stackexchange\.com")
_NOT_SITES = ("api", "area51", "blog", "chat", "contests", "data", "openid")
_NUMBER = r"([0-9]{1,10})"
_QUESTION = re.compile(rf"/questions/{_NUMBER}(?:/[^/]*(?:/{_NUMBER})?)?")
_SHORT = re.compile(rf"/([qa])/{_NUMBER}(?:/[^/]*)?")  # what follows is who shared the link
_COMMENT = re.compile(rf"comment{_NUMBER}_{_NUMBER}")
_ANSWER = re.compile(rf"(?:answer-)?{_NUMBER}")
_TAGGED = re.compile(r"/questions(?:/tagged/([^/]+))?")
_ORDERS = {"votes": "votes", "score": "votes", "active": "activity", "newest": "creation"}


@dataclass(frozen=True)
class StackSite:
    host: str
    name: str
    """As the API knows it."""


@dataclass(frozen=True)
class QuestionPage:
    site: StackSite
    question: int
    page: int = 1
    """Of answers."""
    comments_page: int = 1
    post: int | None = None
    """The answer that the link points at, or the post that holds its comment."""
    comment: int | None = None

    @property
    def target(self) -> str | None:
        if self.comment:
            return comment_id(self.comment)
        return str(self.post) if self.post else None

    @property
    def url(self) -> str:
        pages = {"page": self.page, "comments": self.comments_page}
        query = urlencode({name: page for name, page in pages.items() if page > 1})
        return f"https://{self.site.host}/questions/{self.question}{'?' if query else ''}{query}"


@dataclass(frozen=True)
class AnswerLink:
    site: StackSite
    answer: int


@dataclass(frozen=True)
class QuestionList:
    site: StackSite
    tags: tuple[str, ...]
    query: str
    tab: str
    page: int

    @property
    def order(self) -> str:
        return _ORDERS.get(self.tab, "relevance" if self.query else "creation")

    def url(self, page: int) -> str:
        tagged = (
            "/tagged/" + "+".join(quote(tag, safe="") for tag in self.tags) if self.tags else ""
        )
        options = {"q": self.query, "tab": self.tab, "page": page}
        query = urlencode({name: value for name, value in options.items() if value})
        return f"https://{self.site.host}/{'search' if self.query else 'questions'}{tagged}?{query}"


def comment_id(number: int) -> str:
    """Comments and posts are numbered apart, so the same number can be both."""
    return f"c{number}"


def parse(ask: Ask) -> QuestionPage | AnswerLink | QuestionList | None:
    site = _site(ask.host.removeprefix("www."))
    if site is None:
        return None
    path = ask.path.rstrip("/")
    if found := _QUESTION.fullmatch(path):
        return _discussion(site, int(found[1]), found[2], ask)
    if found := _SHORT.fullmatch(path):
        number = int(found[2])
        return AnswerLink(site, number) if found[1] == "a" else _discussion(site, number, None, ask)
    return _listing(site, path, ask.query)


def _site(host: str) -> StackSite | None:
    if found := _OWN_DOMAIN.fullmatch(host):
        return StackSite(host, found[1] or found[2])
    if (found := _SUBDOMAIN.fullmatch(host)) and found[2] not in _NOT_SITES:
        return StackSite(host, found[2] + (".meta" if found[1] or found[3] else ""))
    return None


def _discussion(site: StackSite, question: int, answer: str | None, ask: Ask) -> QuestionPage:
    pages = page_number(ask.query.get("page")), page_number(ask.query.get("comments"))
    if found := _COMMENT.fullmatch(ask.fragment):
        return QuestionPage(site, question, *pages, post=int(found[2]), comment=int(found[1]))
    if found := _ANSWER.fullmatch(ask.fragment):
        answer = found[1]
    return QuestionPage(site, question, *pages, post=int(answer) if answer else None)


def _listing(site: StackSite, path: str, query: dict[str, str]) -> QuestionList | None:
    tab, page = query.get("tab", query.get("sort", "")).lower(), page_number(query.get("page"))
    if tab not in ("", "relevance", *_ORDERS):
        return None  # a view that only the site itself has
    if path == "/search" and (words := query.get("q", "").strip()):
        return QuestionList(site, (), words, tab, page)
    if found := _TAGGED.fullmatch(path):
        tags = tuple(unquote((found[1] or "").replace("+", " ")).split())
        plain = not any(tag == "or" or tag.startswith("-") or "*" in tag for tag in tags)
        return QuestionList(site, tags, "", tab, page) if plain and tab != "relevance" else None
    return None
