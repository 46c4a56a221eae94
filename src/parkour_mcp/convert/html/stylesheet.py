"""A page's own <style> elements, as far as they hide text or change what it means.

The rules are applied as on a desktop's screen with everything unfolded, and what they come to is
written into each element's `style`. turbohtml's `computed_style` skips `@media`, and weighs every
rule for every element.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from turbohtml import Element
from turbohtml.cssom import StyleDeclaration, StyleSheet

from parkour_mcp.convert.html.looks import POP_UP

_SCREEN_WIDTH = 1280
_EM = 16
CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_GROUP = re.compile(r"@(media|layer|supports)([^{};@]*+)\{((?:[^{}]*+\{[^{}]*+\})*+[^{}]*+)\}")
_GROUP_DEPTH = 2
_WIDTH_LIMIT = re.compile(
    r"\(\s*(?:(min|max)-width\s*:|width\s*([<>])=?)\s*(\d{1,5})[\d.]*(\w*)\s*\)"
)
_SCREEN = re.compile(r"(?:\s|only|screen|all|and)*+")

_PROPERTIES = (
    *("display", "visibility", "text-decoration", "text-decoration-line", "vertical-align"),
    *("clip", "user-select", "float", "margin-left", "margin-right"),
)
_HIDING = {("display", "none"), ("visibility", "hidden")}
_TELLING = re.compile("line-through|super|sub|none|hidden")
_SELECTOR = re.compile(r"(?:[^,()\[\]]++|\[[^\[\]]*+\]|\((?:[^()]++|\([^()]*+\))*+\))++")
_BRACKETED = re.compile(r"\[[^\[\]]*+\]|\([^()]*+\)")
_CLASS = re.compile(r"(?<!\\)\.((?:[\w-]|\\.)+)")
_UNFOLDED = re.compile(
    r":(?:checked|target|hover|active|focus(?:-within|-visible)?)(?![\w-])|\[open\]"
    r"""|\[aria-expanded=["']?true["']?\]|\.(?:is-)?(?:open|opened|expanded)(?![\w-])"""
)
# These rules shorten a list, wait for a script, or style something other than an element.
_NOT_FOLLOWED = re.compile(r":nth-|:has\(|no-?js|cloak|:defined|::|:before|:after")
_LATER_SIBLING = re.compile(r"~(?!=)\s*")
_MOST_FOR_A_CLASS = 40
_MOST_WITHOUT_CLASS = 60  # each takes a search of the whole page
_LONGEST_SELECTOR = 300


class _Rule(NamedTuple):
    selector: str
    specificity: tuple[int, int, int]
    order: int
    declarations: dict[str, tuple[str, bool]]
    """For each property, its value and whether that is important."""
    unfolds: bool
    """Whether it shows something once that is clicked or pointed at."""

    @property
    def hides(self) -> bool:
        return any((name, value) in _HIDING for name, (value, _) in self.declarations.items())


class StyleRules:
    def __init__(self, sheets: Iterable[str] = ()) -> None:
        self._by_class: dict[str, list[_Rule]] = {}
        self._others: list[_Rule] = []
        for rule in _rules(sheets):
            subject = re.split(r"[\s>+~]", _BRACKETED.sub("", rule.selector))[-1]
            if names := _class_names(subject):
                self._by_class.setdefault(names[-1], []).append(rule)
            elif rule.specificity[:2] != (0, 0) and _is_telling(rule):
                self._others.append(rule)
        for rules in (self._others, *self._by_class.values()):
            rules.sort(key=_expendability)

    def apply(self, body: Element) -> None:
        if not (self._by_class or self._others):
            return
        matched: dict[Element, list[_Rule]] = {}
        candidates: dict[str, list[_Rule]] = {}
        for element in body.select("[class]"):
            names = element.attr("class") or ""
            if (rules := candidates.get(names)) is None:
                rules = candidates[names] = self._for_classes(names)
            if rules:
                matched[element] = [rule for rule in rules if _matches(element, rule)]
        around = (
            up.attr("class") or "" for up in (body, *body.ancestors) if isinstance(up, Element)
        )
        present = set(" ".join([*candidates, *around]).split())
        possible = [rule for rule in self._others if present.issuperset(_needed(rule))]
        for rule in possible[:_MOST_WITHOUT_CLASS]:
            with suppress(ValueError):
                for element in body.select(rule.selector):
                    matched.setdefault(element, []).append(rule)
        for element, rules in matched.items():
            if rules:
                _restyle(element, rules)

    def _for_classes(self, names: str) -> list[_Rule]:
        listed = (self._by_class.get(name, [])[:_MOST_FOR_A_CLASS] for name in set(names.split()))
        return [rule for rules in listed for rule in rules]


def is_for_screen(queries: str) -> bool:
    return any(map(_holds, queries.lower().split(",")))


def _holds(query: str) -> bool:
    for bound, sign, number, unit in _WIDTH_LIMIT.findall(query):
        is_wider = int(number) * (_EM if unit.endswith("em") else 1) <= _SCREEN_WIDTH
        if is_wider != (bound == "min" or sign == ">"):
            return False
    return bool(_SCREEN.fullmatch(_WIDTH_LIMIT.sub("", query)))


def _ungrouped(group: re.Match[str]) -> str:
    holds = is_for_screen(group[2]) if group[1] == "media" else "not" not in group[2].split()
    return group[3] if holds else ""


def _rules(sheets: Iterable[str]) -> Iterator[_Rule]:
    order = 0
    for sheet in sheets:
        sheet = CSS_COMMENT.sub("", sheet)
        for _ in range(_GROUP_DEPTH):
            sheet = _GROUP.sub(_ungrouped, sheet)
        for parsed in StyleSheet(sheet).rules:
            if declarations := _declarations(parsed.style):
                order += 1
                for selector in _SELECTOR.findall(parsed.selector_text):
                    yield from _rule(selector.strip(), order, declarations)


def _declarations(style: StyleDeclaration) -> dict[str, tuple[str, bool]]:
    return {
        name.removesuffix("-line"): (style[name].lower(), style.important(name))
        for name in style.properties()
        if name in _PROPERTIES
    }


def _rule(selector: str, order: int, declarations: dict[str, tuple[str, bool]]) -> Iterator[_Rule]:
    if len(selector) > _LONGEST_SELECTOR or _NOT_FOLLOWED.search(selector):
        return
    specificity = (
        selector.count("#"),
        len(re.findall(r"(?<!\\)[.\[:]", selector)),
        len(re.findall(r"(?:^|[\s>+~])[a-zA-Z]", selector)),
    )
    folded, states = _UNFOLDED.subn(":is(*)", selector)
    # Matching `a ~ b` searches all earlier siblings, so such a rule is taken to show every `b`.
    *earlier, last = _LATER_SIBLING.split(folded)
    rule = _Rule(last, specificity, order, declarations, unfolds=bool(states or earlier))
    if not (rule.unfolds and rule.hides):
        yield rule


def _expendability(rule: _Rule) -> tuple[bool, bool]:
    """Where some must be skipped, a rule that shows outlasts one that hides."""
    return not {"display", "visibility"} & rule.declarations.keys(), rule.hides


def _is_telling(rule: _Rule) -> bool:
    """Whether it may hide, show, strike, raise or set apart."""
    declared = rule.declarations
    if "display" in declared or "visibility" in declared:
        return True
    if rule.selector.endswith("span"):
        return True
    return any(value != "none" and _TELLING.search(value) for value, _ in declared.values())


def _class_names(selector: str) -> list[str]:
    return [name.replace("\\", "") for name in _CLASS.findall(selector)]


def _needed(rule: _Rule) -> list[str]:
    return _class_names(_BRACKETED.sub("", rule.selector))


def _matches(element: Element, rule: _Rule) -> bool:
    try:
        return element.matches(rule.selector)
    except ValueError:
        return False


def _restyle(element: Element, rules: list[_Rule]) -> None:
    rules.sort(key=lambda rule: (rule.specificity, rule.order))
    layers = [rule.declarations for rule in rules if not rule.unfolds]
    if inline := element.attr("style"):
        layers.append(_declarations(StyleDeclaration.parse(inline)))
    winners: dict[str, tuple[str, bool]] = {}
    for layer in layers:
        for name, (value, important) in layer.items():
            if important or not winners.get(name, ("", False))[1]:
                winners[name] = value, important
    style = {name: value for name, (value, _) in winners.items()}
    for name, _ in _HIDING.intersection(style.items()):
        if any(rule.unfolds and name in rule.declarations for rule in rules):
            style[name] = POP_UP
        elif _a_script_may_show(element, name):
            del style[name]
    declared = "".join(f"{name}:{value};" for name, value in style.items())
    element.attrs["style"] = declared + (inline or "")


def _a_script_may_show(element: Element, property_name: str) -> bool:
    """Scripts unfold menus, and fade in what keeps its place until it is scrolled to."""
    if property_name == "visibility" and element.select_one("p,img,h1,h2,h3"):
        return True
    return element.closest("nav,[role=navigation],ul[class*=menu]") is not None
