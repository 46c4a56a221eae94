"""JATS, the XML of journal articles, rewritten as HTML so that the one HTML converter writes it.

The tree comes from `parse_xml`, so its names have no prefixes and its depth is bounded.
"""

from __future__ import annotations

import re
from html import escape
from itertools import zip_longest
from xml.etree.ElementTree import Element

from parkour_mcp.convert.html.page import fragment
from parkour_mcp.document import Document

_RENAMED = {
    **{tag: tag for tag in ("p", "sub", "table", "thead", "tbody", "tfoot", "tr", "th", "td")},
    **dict.fromkeys(("preformat", "code"), "pre"),
    **dict.fromkeys(("def-item", "verse-line", "attrib", "speech", "table-wrap-foot"), "div"),
    "italic": "i",
    "bold": "b",
    "monospace": "code",
    "strike": "s",
    "disp-quote": "blockquote",
    "def-list": "dl",
    "term": "dt",
    "def": "dd",
}
# Each opens a section of the outline. This is its heading when it has no title.
_SECTIONS = {
    "sec": "",
    "app": "Appendix",
    "app-group": "",
    "notes": "",
    "abstract": "Summary",
    "ack": "Acknowledgements",
    "glossary": "Glossary",
    "fn-group": "Notes",
    "ref-list": "References",
    "floats-group": "Figures and tables",
}
_CAPTIONED = ("fig", "fig-group", "table-wrap", "boxed-text", "supplementary-material", "statement")
_CITATIONS = ("mixed-citation", "element-citation", "citation", "nlm-citation", "person-group")
_NAMES = ("name", "string-name", "collab")
_PICTURES = ("graphic", "inline-graphic")
_SILENT = ("object-id", "processing-meta", "sec-meta", "institution-id")
_LIST_TYPES = {
    "order": "1",
    "alpha-lower": "a",
    "alpha-upper": "A",
    "roman-lower": "i",
    "roman-upper": "I",
}
_ID_PREFIXES = {"doi": "doi:", "pmid": "PMID:"}
_UNLISTED = 0
"""The heading level inside a float or an abstract, whose sections stay out of the outline."""


def abstract(article: Element, base_url: str) -> str:
    """The main abstract as Markdown, without its heading."""
    main = _main_abstract(article)
    if main is None:
        return ""
    return fragment(_inner(main, _UNLISTED, main.find("title")), base_url).text


def full_text(article: Element, base_url: str) -> Document:
    """Everything that follows the main abstract, with headings from level 2."""
    main = _main_abstract(article)
    parts = [_html(e, 2) for e in article.iterfind("front/article-meta/abstract") if e is not main]
    if article.find("body/*") is not article.find("body/sec[title]"):
        parts.append("<h2>Main text</h2>")  # else its opening would read as part of the abstract
    for path in ("body", "floats-group", "front/notes", "back", "sub-article", "response"):
        parts += [_html(each, 2) for each in article.iterfind(path)]
    return fragment("".join(parts), base_url)


def _main_abstract(article: Element) -> Element | None:
    abstracts = article.iterfind("front/article-meta/abstract")
    return min(abstracts, key=lambda each: "abstract-type" in each.attrib, default=None)


def _html(element: Element, level: int) -> str:
    tag = element.tag
    if tag in _SECTIONS:
        return _section(element, level)
    if tag in _CAPTIONED:
        return _captioned(element)
    if tag in _CITATIONS:
        return _citation(element, level)
    if tag in _RENAMED:
        return _wrapped(_RENAMED[tag], element, _inner(element, level))
    if tag in _SILENT:
        return ""
    special = _block(element, level)
    return _inline(element, level) if special is None else special


def _block(element: Element, level: int) -> str | None:
    match element.tag:
        case "list":
            kind = _LIST_TYPES.get(element.get("list-type", ""))
            inner = _inner(element, level)
            return f'<ol type="{kind}">{inner}</ol>' if kind else f"<ul>{inner}</ul>"
        case "list-item":
            return _wrapped("li", element, _labelled(element, level))
        case "fn" | "ref":
            return _wrapped("div", element, _labelled(element, level))
        case "title":
            return f"<p><b>{_inner(element, level)}</b></p>"
        case "disp-formula":
            formula = _inner(element, level, element.find("label"))
            return _wrapped("div", element, f"{formula} {_label(element)}")
        case "sub-article" | "response":
            fronts = [*element.iterfind("front"), *element.iterfind("front-stub")]
            title = next((each for front in fronts for each in front.iter("article-title")), None)
            heading = "Attached article" if title is None else _inner(title, _UNLISTED)
            inner = _inner(element, level + 1, *fronts)
            return _wrapped("section", element, f"<h2>{heading}</h2>{inner}")
    return None


def _inline(element: Element, level: int) -> str:
    match element.tag:
        case "math":
            return _mathml(element)
        case "tex-math":
            return _tex(element)
        case "alternatives" | "citation-alternatives" | "name-alternatives":
            best = min(element, key=_preference, default=None)
            return "" if best is None else _html(best, level)
        case "graphic" | "inline-graphic":
            return f"[image] {_inner(element, level)}"
        case "break":
            return "<br>"
        case "name" | "string-name":
            return " ".join(escape(text.strip()) for text in element.itertext() if text.strip())
    return _marked(element, _inner(element, level))


def _marked(element: Element, inner: str) -> str:
    match element.tag:
        case "sup" if _cites(element):  # `cells<sup>12</sup>` is no power
            return f"[{inner}]"
        case "sup":
            return f"<sup>{inner}</sup>"
        case "xref" if _cites(element) and (raised := re.fullmatch(r"<sup>([^<]*)</sup>", inner)):
            return f"[{raised[1]}]"
        case "xref":
            return inner or f"[{escape(element.get('rid', ''))}]"
        case "ext-link" | "uri" if (href := element.get("href", "")).startswith("http"):
            return f'<a href="{escape(href)}">{inner or escape(href)}</a>'
        case "pub-id":
            return f" {_ID_PREFIXES.get(element.get('pub-id-type', ''), '')}{inner}"
        case "etal":
            return inner or " et al"
    return inner


def _cites(element: Element) -> bool:
    return any(each.get("ref-type") == "bibr" for each in (element, *element))


def _inner(element: Element, level: int, *without: Element | None) -> str:
    left_out = set(without)
    parts = [escape(element.text or "")]
    for child in element:
        parts += ["" if child in left_out else _html(child, level), escape(child.tail or "")]
    return "".join(parts)


def _wrapped(tag: str, element: Element, inner: str) -> str:
    kept = ((name, element.get(name)) for name in ("id", "colspan", "rowspan"))
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in kept if value)
    return f"<{tag}{attributes}>{inner}</{tag}>"


def _label(element: Element) -> str:
    label = element.find("label")
    return "" if label is None else _inner(label, _UNLISTED).strip()


def _labelled(element: Element, level: int) -> str:
    """The label joins the first paragraph."""
    label, inner = _label(element), _inner(element, level, element.find("label")).strip()
    if element.tag == "ref" and label.rstrip(".").isdigit():
        label = f"[{label.rstrip('.')}]"
    opening = re.match(r"(?:<p(?: [^<>]*)?>)?", inner)
    assert opening
    return f"{opening[0]}{label} {inner[opening.end() :]}"


def _section(element: Element, level: int) -> str:
    title = element.find("title")
    own = "" if title is None else _inner(title, _UNLISTED).strip()
    heading = f"{_label(element)} {own or _SECTIONS[element.tag]}".strip()
    below = level + 1 if heading and level else level
    inner = _inner(element, below, element.find("label"), title)
    if heading and level:
        heading = _wrapped(f"h{min(level, 6)}", element, heading)
        return f"<section>{heading}{inner}</section>"
    return _wrapped("section", element, f"<p><b>{heading}</b></p>{inner}")


def _captioned(element: Element) -> str:
    """A figure is its caption. A table that is only a picture must not pass for an empty one."""
    title = element.find("caption/title")
    heading = f"{_label(element)} {'' if title is None else _inner(title, _UNLISTED)}".strip()
    captions = element.findall("caption")
    caption = "".join(f"<div>{_inner(each, _UNLISTED, title)}</div>" for each in captions)
    pictures = (each for each in element.iterfind("graphic") if not any(each.itertext()))
    rest = _inner(element, _UNLISTED, element.find("label"), *captions, *pictures)
    if element.tag == "table-wrap" and next(element.iter("table"), None) is None:
        rest = f"<p>[table given only as an image]</p>{rest}"
    caption = f"<p><b>{heading}</b></p> {caption}"
    if element.tag == "table-wrap":  # a table's caption is one line
        caption = re.sub(r"</?(?:p|div)\b[^<>]*>", " ", caption)
    if element.tag in ("fig", "table-wrap"):
        return _wrapped("figure", element, f"<figcaption>{caption}</figcaption>{rest}")
    return _wrapped("div", element, caption + rest)


def _citation(element: Element, level: int) -> str:
    """Many publishers leave the punctuation between a reference's parts to the typesetter."""
    parts = [escape(element.text or "")]
    for child, following in zip_longest(element, element[1:]):
        text, tail = _html(child, level), child.tail or ""
        if following is not None and not tail.strip():
            tail = _separator(child.tag, following.tag, text)
        elif following is not None and tail == ",":
            tail = ", "
        parts += [text.strip() if child.tag in _CITATIONS else text, escape(tail)]
    return "".join(parts)


def _separator(before: str, after: str, text: str) -> str:
    if after == "lpage":
        return "–"
    if before in _NAMES and after in (*_NAMES, "etal"):
        return ", "
    return " " if after in ("month", "day") or text.rstrip().endswith((".", "?", "!")) else ". "


def _preference(form: Element) -> int:
    """Among forms of one thing: TeX, then other text, then a picture."""
    return 0 if form.tag == "tex-math" else 2 if form.tag in _PICTURES else 1


def _mathml(element: Element) -> str:
    if not re.fullmatch(r"m[a-z]+|none|semantics|annotation", element.tag):
        return "" if element.tag == "annotation-xml" else escape("".join(element.itertext()))
    attributes = "".join(
        f' {name}="{escape(value)}"'
        for name, value in element.items()
        if name.isalpha() and name != "id"
    )
    inner = escape(element.text or "") + "".join(map(_mathml, element))
    return f"<{element.tag}{attributes}>{inner}</{element.tag}>"


def _tex(element: Element) -> str:
    """PMC wraps each formula in a whole LaTeX document."""
    source = "".join(element.itertext()).split(r"\begin{document}")[-1]
    tex = source.partition(r"\end{document}")[0].strip()
    if tex[:2] in (r"\[", r"\(") and tex[-2:] in (r"\]", r"\)"):
        tex = tex[2:-2]
    return f'<math alttext="{escape(tex.strip("$"))}"></math>'
