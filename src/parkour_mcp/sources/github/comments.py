"""GitHub's comments, reviews and review comments as the comments of a Thread."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from parkour_mcp.document import Document, code_block
from parkour_mcp.document.thread import Comment, Gap
from parkour_mcp.envelope import Front, Safe, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.sources.github.api import PAGE, GitHubApi, Pages
from parkour_mcp.sources.github.models import GitHubPost, Time
from parkour_mcp.sources.github.writing import unloaded

T = TypeVar("T")

MOST_PAGES = 10
_CONTEXT_LINES = 4
_MOST_HUNK_LINES = 30
_INSIDERS = ("OWNER", "MEMBER", "COLLABORATOR")


class IssueComment(GitHubPost):
    id: int


class Review(IssueComment):
    state: str = ""
    submitted_at: Time | None = None

    @property
    def verdict(self) -> str:
        return self.state.lower().replace("_", " ")


class ReviewComment(IssueComment):
    path: str = ""
    diff_hunk: str = ""
    line: int | None = None
    start_line: int | None = None
    original_line: int | None = None
    original_start_line: int | None = None
    side: str = ""
    subject_type: str = ""
    in_reply_to_id: int | None = None
    pull_request_review_id: int | None = None

    @property
    def span(self) -> tuple[int, int] | None:
        if self.subject_type == "file":
            return None
        if self.line:
            return self.start_line or self.line, self.line
        last = self.original_line
        return (self.original_start_line or last, last) if last else None

    @property
    def lines(self) -> str:
        if not self.span:
            return ""
        first, last = self.span
        return str(last) if first == last else f"{first}-{last}"

    @property
    def is_outdated(self) -> bool:
        """`position` does not tell: an outdated remark's is null or 1."""
        return self.subject_type != "file" and self.line is None


async def load_list(
    api: GitHubApi,
    url: str,
    shape: type[list[T]],
    first: int,
    expected: int | None,
    most: int = MOST_PAGES,
) -> tuple[list[T], Pages[list[T]]]:
    """A list from page `first` on. One that is known to end before it costs no request."""
    if expected is not None and expected <= (first - 1) * PAGE:
        return [], Pages()
    page = f"&page={first}" if first > 1 else ""
    pages = await api.pages(f"{url}?per_page={PAGE}{page}", shape, first, most)
    return [item for each in pages.loaded for item in each], pages


def gaps(url: str, *lists: tuple[Pages[Any], int | None]) -> list[Gap]:
    """What is left of lists that were begun, each given with its full length if that is known."""
    cut = [(pages.resume, total) for pages, total in lists if pages.resume and pages.loaded]
    if not cut:
        return []
    left = [(total or 0) - (resume - 1) * PAGE for resume, total in cut]
    following = f"{url}?page={min(resume for resume, _ in cut)}"
    return [Gap(sum(max(each, 1) for each in left), following, exact=min(left) > 0)]


def shortfall(what: Safe, pages: Pages[Any], url: str) -> Front:
    """Why a list stops short. Where the rest of a begun list is, its Gap says."""
    if not pages.loaded:
        return unloaded(what, pages, url)
    bound = say("a call loads at most {} {}", MOST_PAGES * PAGE, what)
    return Front(info=(pages.why or bound) if pages.resume else None)


def comment(name: str, post: GitHubPost, *labels: str, aliases: Sequence[str] = ()) -> Comment:
    role = post.author_association.lower() if post.author_association in _INSIDERS else ""
    thumbs = f"{post.reactions.up} 👍" if post.reactions and post.reactions.up else ""
    shown = [one_line(label) for label in (role, *labels, thumbs) if label]
    author = post.user.login or "ghost"  # as GitHub calls a deleted account
    return Comment(name, author, post.body, post.created_at, labels=shown, aliases=aliases)


def general(posts: Sequence[IssueComment], site_name: str = "issuecomment") -> list[Comment]:
    return [comment(f"ic_{each.id}", each, aliases=[f"{site_name}-{each.id}"]) for each in posts]


def conversation(
    posts: Sequence[IssueComment], reviews: Sequence[Review], remarks: Sequence[ReviewComment]
) -> list[Comment]:
    """A pull request's three lists as one, in order of time."""
    # GitHub wraps each lone review comment in a review that says nothing itself.
    spoken = {each.id: each for each in reviews if each.body.strip() or each.state != "COMMENTED"}
    comments = general(posts)
    for review in spoken.values():
        aliases = [f"pullrequestreview-{review.id}"]
        written = comment(f"rv_{review.id}", review, f"review: {review.verdict}", aliases=aliases)
        comments.append(replace(written, time=review.submitted_at))
    comments += [_remark(each, each.pull_request_review_id in spoken) for each in remarks]
    return sorted(comments, key=lambda each: each.time.timestamp() if each.time else math.inf)


def _remark(remark: ReviewComment, under_review: bool) -> Comment:
    name, review = f"rc_{remark.id}", remark.pull_request_review_id
    aliases = [f"pullrequestreview-{review}"] if review and not under_review else []
    if remark.in_reply_to_id:
        return replace(comment(name, remark, aliases=aliases), parent=f"rc_{remark.in_reply_to_id}")
    # Quoted if it could pass for further labels.
    path = (
        json.dumps(remark.path, ensure_ascii=False)
        if re.search("[,()]", remark.path)
        else remark.path
    )
    place = f"{path}:{remark.lines}" if remark.lines else path
    side = "old side" if remark.side == "LEFT" else ""
    outdated = "outdated" if remark.is_outdated else ""
    written = comment(name, remark, place, side, outdated, aliases=aliases)
    parent = f"rv_{review}" if under_review else None
    return replace(written, body=_code_under(remark) + remark.body, parent=parent)


def _code_under(remark: ReviewComment) -> str:
    """The lines that a remark is about. Its hunk ends at the last of them."""
    if not remark.diff_hunk.strip() or remark.subject_type == "file":
        return ""
    first, last = remark.span or (0, 0)
    wanted = max(last - first + 1, _CONTEXT_LINES)
    other_side = "+" if remark.side == "LEFT" else "-"
    kept: list[str] = []
    for line in reversed(remark.diff_hunk.rstrip("\n").split("\n")):
        if wanted <= 0 or len(kept) == _MOST_HUNK_LINES:
            break
        kept.append(line)
        wanted -= not line.startswith(other_side)
    return code_block("\n".join(reversed(kept)), "diff") + "\n"


def threads_by_path(remarks: Sequence[ReviewComment]) -> dict[str, list[str]]:
    threads: dict[str, list[str]] = {}
    for remark in remarks:
        if not remark.in_reply_to_id:
            place = "outdated" if remark.is_outdated else remark.lines and f"line {remark.lines}"
            name = f"rc_{remark.id} ({place})" if place else f"rc_{remark.id}"
            threads.setdefault(remark.path, []).append(name)
    return threads


def with_whole_threads(document: Document) -> Document:
    """A review comment is read with its replies: alone, it would cost a second call."""
    headings = [
        section.heading._replace(end=section.whole.end)
        if section.anchor.startswith(("rc_", "rv_")) and section.own != section.whole
        else section.heading
        for section in document.sections
    ]
    return replace(document, headings=headings)
