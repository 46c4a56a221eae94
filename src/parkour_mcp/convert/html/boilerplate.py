"""Dropping what surrounds the page's own text."""

from __future__ import annotations

import re

from turbohtml import Element

from parkour_mcp.convert.html.tree import classes, drop

_CONSENT = re.compile(r"(?:cookie|consent|gdpr)[\w-]*(?:banner|bar|notice|consent|dialog|popup)")


def keep_main_content(body: Element) -> bool:
    """Remove boilerplate in place; say whether so much went that the answer should mention it."""
    drop(body.select("nav,[role=navigation],[role=banner],[role=contentinfo],[role=search]"))
    drop(each for each in body.select("footer") if not each.closest("main,article,section"))
    drop(each for each in body.select("div[class]") if _CONSENT.search(classes(each)))
    drop(body.select("#toc,#menu,ol.toc,ul.toc"))
    return False
