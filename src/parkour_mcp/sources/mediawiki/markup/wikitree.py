"""MediaWiki's markup, from the legacy parser or from Parsoid, made fit for the writer."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from urllib.parse import unquote, urlsplit

import turbohtml
from turbohtml import Element, Text

from parkour_mcp.convert.html import page
from parkour_mcp.convert.html.positions import Ids
from parkour_mcp.convert.html.tree import (
    ANY_HEADING,
    child_elements,
    drop,
    has_text,
    parent_of,
    words,
)
from parkour_mcp.sources.mediawiki.markup.notes import WikiNotes
from parkour_mcp.sources.mediawiki.markup.results import Article, References

_CONTROLS = (
    ".mw-editsection,.editsection,.mw-cite-backlink,[rel='mw:referencedBy'],.mw-empty-elt,.Z3988,"
    "#toc,.navbar,.magnify,.mw-collapsible-toggle,.mw-tmh-play,.penicon,.wikidata-link,"
    ".wikidata-linkback,.taxobox-edit-taxonomy"
)
# `noprint` also marks remarks that a reader should see, such as "[citation needed]".
_NAVIGATION = (
    ".navbox,.vertical-navbox,.navbox-container,.sidebar,.side-box,.portal-bar,.sister-bar,"
    ".portalbox,[role=navigation],:is(div,table,ul).noprint:not(.hatnote,.shortdescription)"
)
_DISAMBIGUATION = "#disambigbox,.dmbox-disambig,meta[property='mw:PageProp/disambiguation']"
_PARSOID_ID = re.compile(r"mw[A-Z][\w-]{1,3}|mw[\w-]{2}")
_ENCODED_LETTERS = re.compile(r"(?:%[89A-F][0-9A-F])+", re.IGNORECASE)
_EDIT_ICON = re.compile(r"icon_edit|pencil", re.IGNORECASE)
_ICON_WIDTH = 30


def article(html: str, url: str, full_page: bool) -> Article:
    body = _parse(html)
    disambiguation = body.select_one(_DISAMBIGUATION) is not None
    notes = _prepare(body, url)
    navigation = [] if full_page else [e for e in body.select(_NAVIGATION) if not notes.lie_in(e)]
    drop(navigation)
    drop(item for item in body.select("ul > li") if not (has_text(item) or item.select_one("img")))
    document = page.write(body, url, url, Ids.ALL)
    return Article(document, notes.labels, disambiguation, bool(navigation))


def references(html: str, url: str, labels: Sequence[str], keys: Sequence[str]) -> References:
    return _prepare(_parse(html), url).resolve(labels, keys, url)


def _parse(html: str) -> Element:
    return turbohtml.parse(html, positions=False).select_one("body") or Element("body")


def _prepare(body: Element, url: str) -> WikiNotes:
    drop(body.select(_CONTROLS))
    _recover_tex(body)
    _spell_out_stacks(body)
    for folded in body.select(".mw-collapsible-content[style],.NavContent[style]"):
        del folded.attrs["style"]
    page.reveal(body)
    _tidy_links(body, url)
    _tidy_images(body)
    _tidy_blocks(body)
    return WikiNotes(body)


def _recover_tex(body: Element) -> None:
    """Native MathML has its TeX only in Parsoid's `data-mw`; some wikis send only an image."""
    for holder in body.select(".mwe-math-element[data-mw]"):
        math = holder if holder.tag == "math" else holder.select_one("math")
        try:
            call = json.loads(holder.attr("data-mw") or "")
            name, tex = call["name"], call["body"]["extsrc"]
        except (ValueError, LookupError, TypeError, RecursionError):
            continue
        if math and isinstance(tex, str) and not math.attr("alttext"):
            math.attrs["alttext"] = tex if name == "math" else f"\\ce{{{tex}}}"
    for image in body.select("img[class*=mwe-math-fallback-image]"):
        image.add_class("tex")


def _spell_out_stacks(body: Element) -> None:
    """Fractions and ions that only a style sheet keeps apart: 1½ must not become 11⁄2."""
    for sign in body.select(":is(.frac,.sfrac) .sr-only"):
        sign.remove_class("sr-only")
    for part in body.select(".sfrac :is(.num,.den)"):
        if re.search(r"[\s+−×·/-]", part.text.strip()):
            part.insert(0, Text("("))
            part.append(Text(")"))
    for stack in body.select(".template-chem2-su"):
        for part, tag in zip(child_elements(stack), ("sup", "sub"), strict=False):
            part.tag = tag


def _tidy_links(body: Element, url: str) -> None:
    parts = urlsplit(url)
    path = unquote(parts.path)
    citations = {each.attr("id") for each in body.select("[id^=CITEREF]")}
    for link in body.select("a[href]"):
        target, _, fragment = (link.attr("href") or "").partition("#")
        own = unquote(target).removeprefix("https:").removeprefix(f"//{parts.netloc}")
        is_own = own == path or (own[:2] == "./" and path.endswith(own[1:]))
        if "action=edit" in target or link.matches(".new,.mw-file-description,.image"):
            del link.attrs["href"]
        elif fragment and (is_own or (own[:2] == "./" and unquote(fragment) in citations)):
            link.attrs["href"] = f"#{fragment}"
        elif not link.has_class("external"):
            # Parsoid's "./" is the root of the articles, even under a title with a slash.
            root = "/wiki" if target[:2] == "./" and path.startswith("/wiki/") else target[:1]
            href = root + target[1:] + (f"#{fragment}" if fragment else "")
            link.attrs["href"] = _ENCODED_LETTERS.sub(_decoded, href)


def _decoded(run: re.Match[str]) -> str:
    """Percent-encoding makes a link to a non-Latin title several times as long."""
    letters = unquote(run[0])
    return letters if letters.isprintable() and "\ufffd" not in letters else run[0]


def _tidy_images(body: Element) -> None:
    """An icon's description can be a table's whole content ("Yes"); its address is of no use."""
    drop(body.select(".dmbox img,.mbox-image"))
    for image in body.select("img:not([alt]),img[alt='']"):
        frame = parent_of(image)  # an empty link would leave an empty paragraph
        alone = image.previous_sibling is None and image.next_sibling is None
        (frame if frame and alone and frame.matches("a,span") else image).extract()
    for image in body.select("img[src][width]"):
        width = image.attr("width") or ""
        if len(width) < 3 and width.isdecimal() and int(width) <= _ICON_WIDTH:
            if _EDIT_ICON.search(image.attr("src") or ""):
                image.extract()
            else:
                del image.attrs["src"]


def _tidy_blocks(body: Element) -> None:
    for element in body.select("[id^=mw]"):
        if not element.matches(ANY_HEADING) and _PARSOID_ID.fullmatch(element.attr("id") or ""):
            del element.attrs["id"]
    for headline in body.select(".mw-headline[id]"):
        if heading := headline.closest(ANY_HEADING):
            heading.attrs["id"] = headline.attr("id") or ""
    # A row that spans an infobox would be repeated in every column.
    for cell in body.select("table[class*=infobox] tr > [colspan]:only-child"):
        del cell.attrs["colspan"]
    # Editors indent a formula or a quotation with a definition that has no term.
    for indent in body.select("dl:not(dd > dl)"):
        if not indent.select_one("dt,dl"):
            for each in (indent, *child_elements(indent)):
                each.tag = "div"
    for remark in body.select("sup.Inline-Template"):
        remark.replace_with(Text(words(remark)))
