"""Discussions, which only the GraphQL API serves."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Generic, TypeVar

from pydantic import ConfigDict, Field
from pydantic.alias_generators import to_camel

from parkour_mcp.document import Document, Format
from parkour_mcp.document.thread import Comment, Gap, Thread
from parkour_mcp.envelope import Front, Safe, ident, say
from parkour_mcp.errors import NotConfigured, NotFound, ParkourError
from parkour_mcp.net.response import Model
from parkour_mcp.sources.common.attempts import attempt_in_time
from parkour_mcp.sources.common.listing import more_results
from parkour_mcp.sources.github import comments
from parkour_mcp.sources.github.api import GitHubApi
from parkour_mcp.sources.github.models import GitHubPost, GitHubUser, Time, WithName
from parkour_mcp.sources.github.targets import Target, address
from parkour_mcp.sources.github.writing import (
    count,
    day,
    fetch,
    finish,
    list_document,
    present,
    row,
)

T = TypeVar("T")

_MOST_REQUESTS = 10
_PAGING = "totalCount pageInfo { hasNextPage endCursor }"
_SAID = "author { login } authorAssociation body createdAt upvoteCount"
_REPLY = f"id databaseId {_SAID} isAnswer isMinimized deletedAt replyTo {{ id databaseId }}"
_DISCUSSION = f"""query($owner: String!, $name: String!, $number: Int!, $after: String) {{
  repository(owner: $owner, name: $name) {{ discussion(number: $number) {{
    number title {_SAID} closed stateReason locked category {{ name }}
    labels(first: 50) {{ nodes {{ name }} }}
    poll {{ question options(first: 50) {{ nodes {{ option totalVoteCount }} }} }}
    answer {{ {_REPLY} }}
    comments(first: 50, after: $after) {{ {_PAGING} nodes {{
      {_REPLY} replies(first: 50) {{ {_PAGING} nodes {{ {_REPLY} }} }}
    }} }}
  }} }}
}}"""
_REPLIES = f"""query($id: ID!, $after: String) {{ node(id: $id) {{ ... on DiscussionComment {{
  {_REPLY} replies(first: 100, after: $after) {{ {_PAGING} nodes {{ {_REPLY} }} }}
}} }} }}"""
_LIST = f"""query($owner: String!, $name: String!, $after: String) {{
  repository(owner: $owner, name: $name) {{ discussions(first: 25, after: $after) {{
    {_PAGING} nodes {{
      number title createdAt isAnswered category {{ name }} comments {{ totalCount }}
    }}
  }} }}
}}"""


class _GraphModel(Model):
    model_config = ConfigDict(alias_generator=to_camel)


class _PageInfo(_GraphModel):
    has_next_page: bool = False
    end_cursor: str = ""


class _Connection(_GraphModel, Generic[T]):
    total_count: int = 0
    page_info: _PageInfo = Field(default_factory=_PageInfo)
    nodes: tuple[T | None, ...] = ()

    @property
    def items(self) -> list[T]:
        return [each for each in self.nodes if each]

    @property
    def after(self) -> str:
        """The cursor of the next page, if there is one."""
        return self.page_info.end_cursor if self.page_info.has_next_page else ""


class _Said(_GraphModel):
    author: GitHubUser = Field(default_factory=GitHubUser)
    author_association: str = ""
    body: str = ""
    created_at: Time | None = None
    upvote_count: int = 0

    def comment(self, name: str, *labels: str, aliases: Sequence[str] = ()) -> Comment:
        post = GitHubPost(
            user=self.author,
            author_association=self.author_association,
            body=self.body,
            created_at=self.created_at,
        )
        written = comments.comment(name, post, *labels, aliases=aliases)
        return replace(written, score=self.upvote_count or None)


class _CommentId(_GraphModel):
    id: str = ""
    database_id: int | None = None

    @property
    def name(self) -> str:
        return f"dc_{self.database_id or self.id}"


class _Contribution(_Said, _CommentId):
    is_answer: bool = False
    is_minimized: bool = False
    deleted_at: str = ""
    reply_to: _CommentId | None = None

    def placed(self, parent: str | None, answer: str = "") -> Comment:
        flags = {
            "chosen answer": self.is_answer or self.name == answer,
            "hidden": self.is_minimized,
            "deleted": self.deleted_at,
        }
        labels = (label for label, is_set in flags.items() if is_set)
        aliases = [f"discussioncomment-{self.database_id}"]
        return replace(self.comment(self.name, *labels, aliases=aliases), parent=parent)


class _TopLevel(_Contribution):
    replies: _Connection[_Contribution] = Field(default_factory=_Connection)

    def with_replies(self, answer: str = "") -> Iterator[Comment]:
        yield self.placed(None, answer)
        yield from (each.placed(self.name, answer) for each in self.replies.items)

    def gaps(self, url: str, from_the_first: bool = True) -> list[Gap]:
        if not self.replies.after:
            return []
        left = self.replies.total_count - len(self.replies.items) if from_the_first else 1
        rest = address(url, replies=self.id, after=self.replies.after)
        return [Gap(max(left, 1), rest, self.name, exact=from_the_first)]


class _PollOption(_GraphModel):
    option: str
    total_vote_count: int = 0


class _Poll(_GraphModel):
    question: str
    options: _Connection[_PollOption] = Field(default_factory=_Connection)

    def __str__(self) -> str:
        votes = (row(e.option, count(e.total_vote_count, "vote")) for e in self.options.items)
        return f"{self.question} {'; '.join(votes)}"


class _Discussion(_Said):
    number: int
    title: str
    comments: _Connection[_TopLevel]
    closed: bool = False
    state_reason: str = ""
    locked: bool = False
    is_answered: bool = False
    category: WithName = Field(default_factory=WithName)
    labels: _Connection[WithName] = Field(default_factory=_Connection)
    poll: _Poll | None = None
    answer: _Contribution | None = None


class _Holder(_GraphModel):
    expects = ("discussion", "discussions")
    discussion: _Discussion | None = None
    discussions: _Connection[_Discussion] = Field(default_factory=_Connection)


class _Queried(_GraphModel):
    expects = ("repository", "node")
    repository: _Holder | None = None
    node: _TopLevel | None = None


async def discussion(api: GitHubApi, target: Target) -> Document:
    url, after = target.repo.web("discussions", target.tail), target.query.get("after")
    if "replies" in target.query:
        return await _further_replies(api, target, url)
    head = await _load(api, target, after)
    posts, rest, why = await _all_comments(api, target, head)
    marked = (each for post in posts for each in (post, *post.replies.items) if each.is_answer)
    answer = head.answer or next(marked, None)
    opening = [] if after else [head.comment("description")]
    gaps = [gap for post in posts for gap in post.gaps(url)]
    if rest:
        left = 1 if after else max(1, head.comments.total_count - len(posts))
        gaps.append(Gap(left, address(url, after=rest), exact=not after))
    said = [*opening, *_answer_first(posts, answer)]
    thread = Thread(f"{head.title} (#{head.number})", said, _facts(head), gaps)
    front = Front(
        type=say("discussion"),
        accepted_answer=ident(answer.name, "dc_[0-9]+") if answer else None,
        info=why,
    )
    return finish(thread.builder(), front + thread.front(), format=Format.THREAD)


async def discussion_list(api: GitHubApi, target: Target) -> Document:
    repo, after = target.repo, target.query.get("after")
    data = await _query(api, _LIST, owner=repo.owner, name=repo.name, after=after)
    if not data.repository:
        raise _missing()
    found = data.repository.discussions
    rows = (f"{_row(each)} {repo.web('discussions', each.number)}" for each in found.items)
    whole = more_results(fetch(repo.web("discussions", after=found.after)) if found.after else None)
    return list_document(f"Discussions of {repo}", rows, say("discussions"), whole)


async def _all_comments(
    api: GitHubApi, target: Target, head: _Discussion
) -> tuple[list[_TopLevel], str, Safe | None]:
    """The comments, the cursor of the rest, and the failure that kept them from loading."""
    posts, after = head.comments.items, head.comments.after
    for _ in range(_MOST_REQUESTS - 1):
        if not after:
            break
        page = await attempt_in_time(_load(api, target, after))
        if isinstance(page, ParkourError):
            return posts, after, page.cause
        posts, after = posts + page.comments.items, page.comments.after
    return posts, after, None


def _answer_first(posts: Sequence[_TopLevel], answer: _Contribution | None) -> list[Comment]:
    """The chosen answer is there even if its place in the discussion was not loaded."""
    name = answer.name if answer else ""
    threads = [list(post.with_replies(name)) for post in posts]
    threads.sort(key=lambda thread: all(each.id != name for each in thread))
    said = [each for thread in threads for each in thread]
    if answer and all(each.id != name for each in said):
        said.insert(0, answer.placed(answer.reply_to.name if answer.reply_to else None, name))
    return said


async def _further_replies(api: GitHubApi, target: Target, url: str) -> Document:
    data = await _query(api, _REPLIES, id=target.query["replies"], after=target.query.get("after"))
    if not (data.node and data.node.id):
        raise _missing()
    title = f"Further replies to {data.node.name} (#{target.tail})"
    thread = Thread(title, list(data.node.with_replies()), gaps=data.node.gaps(url, False))
    front = Front(type=say("discussion")) + thread.front()
    return finish(thread.builder(), front, format=Format.THREAD)


async def _load(api: GitHubApi, target: Target, after: str | None) -> _Discussion:
    repo, number = target.repo, int(target.tail)
    data = await _query(
        api, _DISCUSSION, owner=repo.owner, name=repo.name, number=number, after=after
    )
    if not (data.repository and data.repository.discussion):
        raise _missing()
    return data.repository.discussion


async def _query(api: GitHubApi, query: str, **variables: str | int | None) -> _Queried:
    if not api.has_token:
        cause = say("GitHub serves Discussions only with a token, and its pages are not scraped")
        raise NotConfigured(cause, say("the user can {}", api.how_to_add_token))
    return await api.graphql(query, variables, _Queried)


def _missing() -> NotFound:
    cause = say("not found on GitHub, or the token cannot see it")
    return NotFound(cause, say("check the spelling"))


def _facts(head: _Discussion) -> list[tuple[str, object]]:
    state = row("closed", head.state_reason.lower()) if head.closed else "open"
    return [
        ("State", present(state, head.locked and "locked")),
        ("Category", head.category.name),
        ("Labels", ", ".join(each.name for each in head.labels.items)),
        ("Poll", head.poll),
    ]


def _row(each: _Discussion) -> str:
    said = count(each.comments.total_count, "comment")
    facts = each.category.name, each.is_answered and "answered", said, day(each.created_at)
    return row(f"- #{each.number} {each.title}", *facts)
