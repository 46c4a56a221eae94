"""Repetition: the cards of a listing, the items of a shop and the posts of a conversation."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from turbohtml import Element, Text

from parkour_mcp.convert.html.content.boxes import Box

PRICE = re.compile(r"[$€£¥₹] ?\d|\d ?[€£円元]")
_SIGNATURES = "[itemprop=author],[class*=username i],[class*=author i],.creator,time"
_THREAD_TYPES = frozenset(("DiscussionForumPosting", "QAPage"))
_THREAD_MARKUP = "[itemtype$=DiscussionForumPosting],[itemtype$=QAPage]"
_POST = re.compile(r"(?:^|[\s_-])(?:post|message|comment|reply|answer)(?:\s|$)", re.IGNORECASE)
_FEWEST_ALIKE = 3
_FEWEST_ITEMS = 10

Records = Mapping[Box, Box]


def find_records(boxes: Iterable[Box]) -> Records:
    """For each box inside one of several like siblings, that sibling."""
    records: dict[Box, Box] = {}
    for box in boxes:
        if box.parent in records:
            records.setdefault(box, records[box.parent])
        if len(box.children) >= _FEWEST_ALIKE:
            shapes = {child: _shape(child) for child in box.children if child.texts >= 2}
            counts = Counter(shapes.values())
            records.update((each, each) for each in shapes if counts[shapes[each]] >= _FEWEST_ALIKE)
    return records


def _shape(box: Box) -> tuple[str, ...]:
    return box.tag, *(box.element.attr("class") or "").split()[:1]


def find_catalogue(texts: Iterable[Box], records: Records) -> set[Box]:
    """The longest series of linked records with prices, if it is long enough to be the page."""
    series: dict[Box | None, set[Box]] = {}
    for box in texts:
        record = records.get(box)
        if record and record.linked and record.size < 1500 and PRICE.search(box.text):
            series.setdefault(record.parent, set()).add(record)
    longest = max(series.values(), key=len, default=set())
    return longest if len(longest) >= _FEWEST_ITEMS else set()


def signatures(body: Element) -> Iterator[Text]:
    """The texts that are marked as a writer's name or the time of writing."""
    for element in body.select(_SIGNATURES):
        texts = (node for node in islice(element.descendants, 20) if isinstance(node, Text))
        yield from islice((text for text in texts if text.data.strip()), 1)


def declares_thread(body: Element, types: frozenset[str]) -> bool:
    return bool(types & _THREAD_TYPES or body.select_one(_THREAD_MARKUP))


def is_all_posts(boxes: list[Box], signed: Iterable[Box | None], title: Box | None) -> bool:
    """Whether the page is a conversation, rather than a text with comments under it."""
    written = {record for record in signed if record and 4 * record.linked < record.size}
    posts: list[Box] = []
    for box in boxes:
        if box.texts < 2 or box.holds(title) or (posts and posts[-1].holds(box)):
            continue
        if box in written or _POST.search(f"{box.tag} {box.element.attr('class') or ''}"):
            posts.append(box)
    prose = [post.prose for post in posts if post.prose]
    return len(posts) >= _FEWEST_ALIKE and len(prose) >= 2 and sum(prose) > 0.8 * boxes[0].prose
