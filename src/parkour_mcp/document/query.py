"""The search language. Every string is a query: what is not an operator is text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

from parkour_mcp.document.words import UNSPACED_RUN

_MAX_DEPTH = 8
_TOKEN = re.compile(
    r"""(?P<sign>[+-](?=[\w"(]))?
    (?: "(?P<phrase>[^"]*)"(?:~(?P<gap>[0-9]{1,3}))?
      | (?P<open>\() | (?P<close>\))
      | (?P<word>(?:[^\s()"]|(?<=\w)\([^\s()"]*\))+) )""",
    re.VERBOSE,
)
_SHOUTED = re.compile(r'"[^"]*"|\b([A-Z]{2,} )?(NOT)\b( [A-Z]{2,}\b)?')
_EXCLUDED = re.compile(r'(?<!\S)(?:-\w{3,}|-"[^"]*"|NOT +[a-z]\S*)')
_FUZZY = re.compile(r"(\w+)~\d?")


@dataclass(frozen=True)
class Term:
    text: str
    quoted: bool = False
    gap: int = 0
    fuzzy: bool = False


@dataclass
class Group:
    must: list[Term | Group] = field(default_factory=list)
    should: list[Term | Group] = field(default_factory=list)
    must_not: list[Term | Group] = field(default_factory=list)


def parse_query(query: str, is_spelt: Callable[[str], bool]) -> Group:
    """`is_spelt` tells `-rf` and `MUST NOT`, which the document spells so, from operators."""
    query = _SHOUTED.sub(partial(_as_phrase, is_spelt), re.sub("[“”„]", '"', query))
    group = _group(_TOKEN.finditer(query), is_spelt, 0)
    if not (group.must or group.should):  # nothing but exclusions: they were meant as words
        return Group(should=group.must_not or [Term(query.strip())])
    return group


def exact_name(query: str) -> str | None:
    """The query, if it is one word, option or qualified name."""
    name = query.strip().strip('`"').removesuffix("()")
    return name if len(name.split()) == 1 and not UNSPACED_RUN.search(name) else None


def wanted_words(query: str) -> list[str]:
    """In order, without the operators and without what a minus or NOT excludes."""
    tokens = _TOKEN.finditer(_EXCLUDED.sub(" ", query) if " " in query.strip() else query)
    words = (word for each in tokens for word in (each["phrase"] or each["word"] or "").split())
    return [bare for word in words if word not in ("AND", "OR") and (bare := _bare(word))]


def _bare(word: str) -> str:
    return re.sub(r"^\W+|['’]s$|~\d$|(?<=\w)\W+$", "", word)


def _as_phrase(is_spelt: Callable[[str], bool], found: re.Match[str]) -> str:
    before, operator, after = found.groups("")
    for phrase in (before + operator + after, before + operator, operator + after):
        if phrase != operator and is_spelt(phrase):
            return found[0].replace(phrase, f'"{phrase}"', 1)
    return found[0]


def _group(tokens: Iterator[re.Match[str]], is_spelt: Callable[[str], bool], depth: int) -> Group:
    """OR parts runs of terms that AND ties together; `a b` is `a OR b`."""
    group = Group()
    operator = ""
    for token in tokens:
        if token["close"] and depth:
            break
        if token["word"] in ("AND", "OR", "NOT") and not token["sign"]:
            operator = token["word"]
            continue
        node, sign = _node(token, tokens, is_spelt, depth)
        if node is None:
            continue
        if sign == "-" or operator == "NOT":
            group.must_not.append(node)
        elif operator == "AND" and group.should:
            group.should.append(Group(must=[group.should.pop(), node]))
        elif sign == "+" or (operator == "AND" and group.must):
            group.must.append(node)
        else:
            group.should.append(node)
        operator = ""
    return group


def _node(
    token: re.Match[str],
    tokens: Iterator[re.Match[str]],
    is_spelt: Callable[[str], bool],
    depth: int,
) -> tuple[Term | Group | None, str]:
    sign, word = token["sign"] or "", token["word"]
    if token["open"] and depth < _MAX_DEPTH:
        return _group(tokens, is_spelt, depth + 1), sign
    if token["phrase"] and token["phrase"].strip():
        return Term(token["phrase"].strip(), quoted=True, gap=int(token["gap"] or 0)), sign
    if not word:
        return None, sign
    if fuzzy := _FUZZY.fullmatch(word):
        return Term(fuzzy[1], fuzzy=True), sign
    if sign == "-" and is_spelt(sign + word):
        return Term(sign + word), ""
    return Term(word), sign
