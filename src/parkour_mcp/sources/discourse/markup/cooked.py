"""Discourse's `cooked` HTML: a post's text when its Markdown is withheld, and its uploads."""

from __future__ import annotations

import turbohtml
from turbohtml import Element, Text

from parkour_mcp.convert.html import page
from parkour_mcp.convert.html.positions import Ids
from parkour_mcp.convert.html.tree import ANY_HEADING, drop, words
from parkour_mcp.net.urls import resolve
from parkour_mcp.sources.discourse.markup.raw import attribution

_DECORATION = (
    "img.avatar,.lightbox .meta,.badge-category__wrapper,.badge-wrapper,"
    ".onebox :is(img.site-icon,img.thumbnail)"
)


def uploads(cooked: str, root: str) -> dict[str, str]:
    """The address of each uploaded image, at full size, by the token of its `upload://`."""
    found = {}
    for image in _parse(cooked).select("img[data-base62-sha1]"):
        if url := resolve(root + "/", _full_size(image)):
            found[image.attr("data-base62-sha1") or ""] = url
    return found


def from_cooked(cooked: str, root: str) -> str:
    body = _parse(cooked)
    drop(body.select(_DECORATION))
    for image in body.select("img"):
        if image.has_class("emoji"):
            image.replace_with(Text(image.attr("alt") or ""))
            continue
        image.attrs["src"] = _full_size(image)
        image.attrs["alt"] = image.attr("alt") or "image"  # a screenshot is often the whole point
    for link in body.select("a.lightbox,a.mention"):
        link.attrs.pop("href", None)
    for quote in body.select("aside.quote"):
        _attribute(quote, root)
    # A link's preview is another site's text, not the author's.
    for preview in body.select("aside.onebox"):
        preview.tag = "blockquote"
        for heading in preview.select(ANY_HEADING):
            heading.tag = "p"
    for code in body.select("code.lang-auto"):
        code.remove_class("lang-auto")
    page.reveal(body)
    return page.write(body, root + "/", "", Ids.IF_FEW).text


def _parse(cooked: str) -> Element:
    return turbohtml.parse(cooked, positions=False).select_one("body") or Element("body")


def _full_size(image: Element) -> str:
    link = image.closest("a.lightbox")
    return (link and link.attr("href")) or image.attr("src") or ""


def _attribute(quote: Element, root: str) -> None:
    title, text = quote.select_one(":scope > .title"), quote.select_one(":scope > blockquote")
    if title is None or text is None:
        return
    author = quote.attr("data-username") or words(title).removesuffix(":")
    topic, post = (quote.attr(name) or "" for name in ("data-topic", "data-post"))
    label, url = attribution(author, topic, post, root)
    title.extract()
    text.insert(0, Element("p", None, [Element("a", {"href": url}, [Text(label)]), Text(":")]))
