"""A question with its answers and their comments."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from parkour_mcp.calls import optional
from parkour_mcp.convert.workers import Workers
from parkour_mcp.document import Document
from parkour_mcp.document.thread import Comment, Gap, Thread
from parkour_mcp.envelope import FETCH, Front, NextCall, Safe, link, say
from parkour_mcp.errors import ParkourError
from parkour_mcp.sources.common.attempts import attempt_in_time
from parkour_mcp.sources.common.markup import to_markdown
from parkour_mcp.sources.stackexchange.api import StackExchangeApi, StackPost, Wrapper
from parkour_mcp.sources.stackexchange.urls import QuestionPage, StackSite, comment_id

_ANSWERS = 50
_COMMENT_PAGES = 3
_COMMENTS_DEADLINE = 20.0
# The converter drops a picture without a description, but here one can be the whole answer.
_UNDESCRIBED_PICTURE = re.compile(r'<img\b(?![^<>]*\balt="[^"])')


class Questions:
    def __init__(self, api: StackExchangeApi, workers: Workers) -> None:
        self._api = api
        self._workers = workers

    async def load(self, wanted: QuestionPage) -> Document | None:
        self._workers.warm_up()
        found = await self._posts(wanted.site, "/questions/{}", [wanted.question])
        if not found:
            return None
        question = found[0]
        answers, gaps, unanswered = await self._answers(wanted, question)
        # The same posts for every link into the page, so that pages of comments line up.
        posts = [question, *answers] if wanted.page == 1 else answers
        comments, more = await self._comments(wanted, posts)
        linked = await attempt_in_time(self._linked(wanted, [question, *answers], comments or []))
        front = self._api.front() + unanswered
        if isinstance(linked, ParkourError):
            front, linked = front + _unloaded(say("the linked answer"), linked, wanted), []
        if comments is None:
            front += Front(warning=say("comments could not be loaded; refresh=true tries again"))
        if more:
            later = replace(wanted, comments_page=wanted.comments_page + _COMMENT_PAGES)
            gaps.append(Gap(1, later.url, exact=False))
        if wanted.comments_page > 1:
            posts, gaps = [], gaps[-1:] if more else []
        written = await self._written(wanted, question, [*posts, *(comments or ()), *linked])
        return Thread(question.title, written, _facts(wanted, question), gaps).document(front)

    async def _answers(
        self, wanted: QuestionPage, question: StackPost
    ) -> tuple[list[StackPost], list[Gap], Front]:
        """A page of answers, where the rest are, and a warning if some failed to load."""
        if question.answer_count == 0:
            return [], [], Front()
        reply = await attempt_in_time(self._answers_to(wanted))
        if isinstance(reply, ParkourError):
            if wanted.page > 1 or wanted.comments_page > 1:  # these do not show the question
                raise reply
            return [], [], _unloaded(say("the answers"), reply, wanted)
        answers, accepted, front = list(reply.posts), question.accepted_answer_id, Front()
        if accepted and wanted.page == 1 and all(each.number != accepted for each in answers):
            found = await attempt_in_time(self._posts(wanted.site, "/answers/{}", [accepted]))
            if isinstance(found, ParkourError):
                front = _unloaded(say("the accepted answer"), found, wanted)
            else:
                answers += found
        answers.sort(key=lambda each: (not _is_accepted(each, question), -(each.score or 0)))
        if not reply.has_more:
            return answers, [], front
        left = (question.answer_count or 0) - (wanted.page - 1) * _ANSWERS - len(answers)
        following = replace(wanted, page=wanted.page + 1, comments_page=1)
        return answers, [Gap(max(left, 1), following.url, exact=left > 0, are_answers=True)], front

    async def _answers_to(self, wanted: QuestionPage) -> Wrapper:
        return await self._api.get(
            wanted.site,
            "/questions/{}/answers",
            [wanted.question],
            filter="withbody",
            sort="votes",
            order="desc",
            pagesize=_ANSWERS,
            page=wanted.page,
        )

    async def _comments(
        self, wanted: QuestionPage, posts: Sequence[StackPost]
    ) -> tuple[list[StackPost] | None, bool]:
        """The comments, or None if they failed, and whether there are more."""

        async def pages() -> tuple[list[StackPost], bool]:
            comments: list[StackPost] = []
            for page in range(wanted.comments_page, wanted.comments_page + _COMMENT_PAGES):
                reply = await self._comments_on(wanted.site, [post.number for post in posts], page)
                comments += reply.posts
                if not reply.has_more:
                    return comments, False
            return comments, True

        if not posts:
            return [], False
        return await optional(pages(), _COMMENTS_DEADLINE) or (None, False)

    async def _linked(
        self, wanted: QuestionPage, posts: Sequence[StackPost], comments: Sequence[StackPost]
    ) -> list[StackPost]:
        """What the link points at, if the pages that were loaded do not hold it."""
        if wanted.post is None or any(_id(each) == wanted.target for each in (*posts, *comments)):
            return []
        linked: list[StackPost] = []
        if all(post.number != wanted.post for post in posts):
            found = await self._posts(wanted.site, "/answers/{}", [wanted.post])
            linked = [answer for answer in found if answer.question_id == wanted.question]
            if not linked:
                return []
        reply = await optional(self._comments_on(wanted.site, [wanted.post], 1))
        return linked + (reply.posts if reply else [])

    async def _comments_on(self, site: StackSite, posts: Sequence[int], page: int) -> Wrapper:
        order = {"sort": "creation", "order": "asc"}
        return await self._api.get(
            site, "/posts/{}/comments", posts, filter="withbody", pagesize=100, page=page, **order
        )

    async def _posts(self, site: StackSite, method: str, ids: Sequence[int]) -> list[StackPost]:
        return (await self._api.get(site, method, ids, filter="withbody")).posts

    async def _written(
        self, wanted: QuestionPage, question: StackPost, posts: Sequence[StackPost]
    ) -> list[Comment]:
        fragments = [_UNDESCRIBED_PICTURE.sub('<img alt="image"', post.body) for post in posts]
        bodies = await self._workers.run(to_markdown, fragments, wanted.url)
        return [_comment(post, body, question) for post, body in zip(posts, bodies, strict=True)]


def _unloaded(what: Safe, error: ParkourError, wanted: QuestionPage) -> Front:
    url = f"{wanted.url}#{wanted.target}" if wanted.target else wanted.url
    again = NextCall(FETCH, url=link(url), refresh=True)
    return Front(
        warning=say("{} could not be loaded ({}); try again: {}", what, error.cause, again)
    )


def _id(post: StackPost) -> str:
    return comment_id(post.number) if post.comment_id else str(post.number)


def _is_accepted(post: StackPost, question: StackPost) -> bool:
    named = post.answer_id is not None and post.answer_id == question.accepted_answer_id
    return post.is_accepted or named


def _comment(post: StackPost, body: str, question: StackPost) -> Comment:
    number, parent = post.number, None
    if post.comment_id:
        labels, parent = [], str(post.post_id or question.number)
        aliases = [f"comment{number}_{parent}", f"comment-{number}"]
    elif post.answer_id:
        labels = ["accepted answer" if _is_accepted(post, question) else "answer"]
        aliases = [f"answer-{number}"]
    else:
        labels, aliases = ["question"], ["question"]
    if post is not question and post.owner.user_id and post.owner.user_id == question.owner.user_id:
        labels.append("asker")
    if post.last_edit_date:
        labels.append(f"edited {post.last_edit_date.date()}")
    author, time = post.owner.display_name, post.creation_date
    return Comment(_id(post), author, body, time, post.score, parent, labels, aliases)


def _facts(wanted: QuestionPage, question: StackPost) -> list[tuple[str, object]]:
    return [
        ("Tags", ", ".join(question.tags)),
        ("Answers", question.answer_count),
        ("Views", question.view_count),
        ("Closed", question.closed_reason),
        (
            "Licence",
            f"{question.content_license}, from {QuestionPage(wanted.site, wanted.question).url}",
        ),
    ]
