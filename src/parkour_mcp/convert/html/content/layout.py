"""The large features of a page: its title, its kind, and where its text gathers."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable

from turbohtml import Node

from parkour_mcp.convert.html.content import records
from parkour_mcp.convert.html.content.boxes import Box
from parkour_mcp.convert.html.content.manual import is_technical
from parkour_mcp.convert.html.content.names import SURROUNDING
from parkour_mcp.convert.html.metadata import Metadata

_CAN_OUTGROW_THE_TEXT = frozenset(("comments", "reviews", "related", "undisplayed"))
_BESIDE_A_CATALOGUE = frozenset(
    ("related", "carousel", "sidebar", "<aside>", "footer", "menu", "popup")
)
_OWN_PROSE = 600
_LONG_READ = 3000
_WORD = re.compile(r"\w+")

Amounts = Counter[Box]


def vocabulary(text: str) -> set[str]:
    return set(_WORD.findall(text[:400].lower()))


class Layout:
    def __init__(self, boxes: list[Box], metadata: Metadata) -> None:
        self.root = root = boxes[0]
        self.boxes = [box for box in boxes if box.size]
        self.texts = [box for box in boxes if box.own]
        self.blanks = [box for box in boxes if not box.size and box.parent and box.parent.size]
        self._by_element: dict[Node, Box] = {box.element: box for box in boxes}

        self.topic = vocabulary(f"{metadata.title} {metadata.meta.get('og:title', '')}")
        self.summary = vocabulary(metadata.description)
        self.title = self._find_title()
        self.main = self._find_main()

        self.records = records.find_records(self.boxes)
        marked = map(self.box_of, records.signatures(root.element))
        self.signatures = {box for box in marked if box.own < 120}
        self.is_thread = records.declares_thread(root.element, metadata.types) or (
            records.is_all_posts(self.boxes, map(self.records.get, self.signatures), self.title)
        )

        self.kinds = self._believed(self._inherited_kinds())
        self.prose = self._add_up(lambda box: box.own_prose)
        self.amount = self._add_up(lambda box: box.own)
        listed = (box for box in self.texts if not self.kinds[box] & _BESIDE_A_CATALOGUE)
        self.catalogue = records.find_catalogue(listed, self.records)
        self.is_product = "Product" in metadata.types and not self.catalogue
        self.is_listing = self.prose[root] < 0.3 * self.amount[root]
        self.is_technical = is_technical(root.element)
        self.is_long_read = self.prose[root] > _LONG_READ

    def box_of(self, node: Node) -> Box:
        return next(self._by_element[up] for up in node.ancestors if up in self._by_element)

    def densest(self, amounts: Amounts, share: float) -> Box:
        """The innermost box that holds this share, over a half, of the page's amount."""
        box, least = self.root, max(1, share * amounts[self.root])
        while inner := next((c for c in box.children if c.children and amounts[c] >= least), None):
            box = inner
        return box

    def around_title(self, prose: float, tag: str | None = None) -> Box | None:
        """The innermost box that holds the title and this much prose."""
        holders = self.title.parent.lineage() if self.title and self.title.parent else ()
        large = (up for up in holders if self.prose[up] >= prose)
        return next((up for up in large if tag in (None, up.tag)), None)

    def _find_title(self) -> Box | None:
        def likeness(heading: Box) -> float:
            words = vocabulary(heading.text or heading.children[0].text)
            return len(words & self.topic) / (len(words) + 2) + (0.5 if heading.level == 1 else 0)

        best = max((box for box in self.boxes if box.level in (1, 2)), key=likeness, default=None)
        return best if best and likeness(best) >= 0.5 else None

    def _find_main(self) -> Box | None:
        large = (box for box in self.boxes if 10 * box.size > self.root.size)
        return next((box for box in large if "main" in (box.tag, box.element.attr("role"))), None)

    def _inherited_kinds(self) -> dict[Box, frozenset[str]]:
        """A name passes down to what is inside, unless it is on a wrapper of the whole content."""
        kinds = {self.root: frozenset[str]()}
        for box in self.boxes:
            above = kinds[box.parent or box]
            kinds[box] = above | box.kinds if box.kinds and not self._is_wrapper(box) else above
        return kinds

    def _is_wrapper(self, box: Box) -> bool:
        if box is self.root or box.holds(self.title) or box.holds(self.main):
            return True
        most = 2 * box.prose > self.root.prose and 3 * box.size > self.root.size
        return most and not box.kinds & _CAN_OUTGROW_THE_TEXT

    def _believed(self, kinds: dict[Box, frozenset[str]]) -> dict[Box, frozenset[str]]:
        """Without the names that cover most of the page: on a page of reviews, they are content."""
        whole = self.main or self.root
        covered: Counter[str] = Counter()
        for box in filter(whole.holds, self.texts):
            for kind in kinds[box]:
                covered[kind] += box.own
        disbelieved = {kind for kind, size in covered.items() if size > 0.6 * whole.size}
        if sum(box.own_prose for box in self.texts if not kinds[box] & SURROUNDING) > _OWN_PROSE:
            disbelieved -= _CAN_OUTGROW_THE_TEXT
        disbelieved.discard("chapters")  # this name already says that they are content
        if self.is_thread:
            disbelieved.add("comments")
        return {box: found - disbelieved for box, found in kinds.items()} if disbelieved else kinds

    def _add_up(self, measure: Callable[[Box], int]) -> Amounts:
        """For each box, the total inside it, without what is named as surrounding the content."""
        totals: Amounts = Counter(dict.fromkeys(self.boxes, 0))
        for box in reversed(self.boxes):
            if box.own and not self.kinds[box] & SURROUNDING:
                totals[box] += measure(box)
            if box.parent:
                totals[box.parent] += totals[box]
        return totals
