"""Declarative shadow DOM: the parser keeps it apart from the tree that the passes walk."""

from __future__ import annotations

import re

from turbohtml import Element, Node

_TAG = re.compile(rb"[^>]*+>")


def is_declared(source: bytes) -> bool:
    """The attribute's name alone is no sign: a page may only speak of it."""
    at = 0
    while (at := source.find(b"<template", at)) >= 0:
        tag = _TAG.match(source, at)
        if tag is None or b"shadowrootmode" in tag[0].lower():
            return tag is not None
        at = tag.end()
    return False


def flatten(body: Element) -> None:
    """Give each host its shadow's content, with its own children in their slots."""
    waiting = [body]
    while waiting:
        hosts = [each for each in waiting.pop().iter_elements() if each.shadow_root is not None]
        waiting += filter(None, map(_open, hosts))


def _open(host: Element) -> Element | None:
    root = host.shadow_root
    if root is None or not len(root):
        return None
    slotted: dict[str, list[Node]] = {}
    for child in list(host.children):
        name = child.attr("slot") if isinstance(child, Element) else ""
        slotted.setdefault(name or "", []).append(child.extract())
    content = Element("span", None, list(root.children))
    for slot in content.select("slot"):
        if assigned := slotted.pop(slot.attr("name") or "", None):
            slot.replace_with(Element("span", None, assigned))
    host.append(content)
    return content
