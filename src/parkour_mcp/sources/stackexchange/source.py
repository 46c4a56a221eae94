"""Stack Overflow and the other Stack Exchange sites: questions as threads, tags and searches."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial

from parkour_mcp.document import Document
from parkour_mcp.envelope import say
from parkour_mcp.errors import NotFound
from parkour_mcp.memo import Memo
from parkour_mcp.net.probe import Probe
from parkour_mcp.sources.base import Ask, Context, Handover, Route, Source
from parkour_mcp.sources.common.posts import PostRow, counted, posts_page
from parkour_mcp.sources.stackexchange.api import StackExchangeApi, StackPost
from parkour_mcp.sources.stackexchange.questions import Questions
from parkour_mcp.sources.stackexchange.urls import (
    AnswerLink,
    QuestionList,
    QuestionPage,
    StackSite,
    parse,
)


class StackExchange(Source):
    advertised = "Stack Exchange"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._api = StackExchangeApi(context)
        self._questions = Questions(self._api, context.workers)
        self._held: Memo[frozenset[str]] = Memo(context.clock)
        """The ids in each loaded page, so that a link into it costs no quota."""

    def probes(self) -> Sequence[Probe]:
        url = "https://api.stackexchange.com/2.3/questions?site=stackoverflow&pagesize=1"
        return [Probe("Stack Exchange", url, b'"items"')]

    def route(self, ask: Ask) -> Route | None:
        match wanted := parse(ask):
            case QuestionPage():
                key, held = f"stackexchange:{wanted.url}", self._held.get(wanted.url)
                if wanted.target and held is not None and wanted.target not in held:
                    key += f"#{wanted.target}"
                    return Route(key, partial(self._discussion, wanted, False), wanted.target)
                return Route(key, partial(self._discussion, wanted, True), wanted.target)
            case AnswerLink():
                key = f"stackexchange:{wanted.site.host}:{wanted.answer}:{ask.fragment}"
                return Route(key, partial(self._answer, wanted.site, wanted.answer, ask.fragment))
            case QuestionList():
                key = f"stackexchange:{wanted.url(wanted.page)}"
                return Route(key, partial(self._listing, wanted))
        return None

    async def _discussion(self, wanted: QuestionPage, remember: bool) -> Document | Handover:
        document = await self._questions.load(wanted)
        if document is None:  # the site also takes an answer's number in a question's place
            return await self._answer(wanted.site, wanted.question, "")
        if remember:
            ids = frozenset(each.anchor for each in document.headings)
            self._held.put(wanted.url, ids, seconds=math.inf)
        return document

    async def _answer(self, site: StackSite, number: int, fragment: str) -> Handover:
        answers = (await self._api.get(site, "/answers/{}", [number])).posts
        if not answers or not answers[0].question_id:
            cause = say("Stack Exchange has no post {} on this site", number)
            raise NotFound(cause, say("check the address; it may have been deleted or moved"))
        question = QuestionPage(site, answers[0].question_id)
        return Handover(f"{question.url}#{fragment or number}")

    async def _listing(self, wanted: QuestionList) -> Document:
        reply = await self._api.get(
            wanted.site,
            "/search/advanced" if wanted.query else "/questions",
            q=wanted.query or None,
            tagged=";".join(wanted.tags) or None,
            sort=wanted.order,
            order="desc",
            page=wanted.page,
        )
        return posts_page(
            f"{wanted.site.host}: {wanted.query or ' '.join(wanted.tags) or 'questions'}",
            [_row(wanted.site, question) for question in reply.posts],
            self._api.front(),
            empty=say("try fewer or other words, or check the tags"),
            next_url=wanted.url(wanted.page + 1) if reply.has_more else None,
        )


def _row(site: StackSite, question: StackPost) -> PostRow:
    details = [
        counted(question.answer_count, "answer"),
        "one accepted" if question.accepted_answer_id else "",
        "closed" if question.closed_reason else "",
        " ".join(f"[{tag}]" for tag in question.tags),
    ]
    return PostRow(
        str(question.number),
        question.title,
        QuestionPage(site, question.number).url,
        question.owner.display_name,
        question.creation_date,
        question.score,
        details,
    )
