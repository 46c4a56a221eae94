"""LaTeX as the Markdown that says the same, line for line. `\\cite{a}` becomes `[@a]`."""

from __future__ import annotations

import re
from collections.abc import Callable

from parkour_mcp.scholar.references.reference import URL
from parkour_mcp.scholar.tex import unescaped

SIGNS = (
    r"\\(?:documentclass|begin\{(?:document|quote|thebibliography)\}|(?:\w*cite\w*|href|url)[\[{])"
)
COMMENT = r"(?<![\\0-9])%.*"  # `50% of` was not meant as one, and Markdown may have a \cite
_NO_BREAK = "\u200b"  # keeps a line that is left empty from ending its paragraph


def _braced(depth: int) -> str:
    inner = f"|\\{{{_braced(depth - 1)}\\}}" if depth else ""
    return rf"(?:[^{{}}\\]|\\[\s\S]{inner}){{0,5000}}+"


_ARGUMENT = rf"\s?\{{({_braced(3)})\}}"
_OPTIONS = r"\*?(?:\[[^\[\]]{0,200}\]){0,2}"
_HIDDEN = (
    r"verbatim|Verbatim|lstlisting|minted|comment|equation|align|gather|tikzpicture|filecontents"
)
_NOT_TEXT = (
    r"(?P<address>\\(?:url|href)\{[^{}\n]*\}|https?://[^\s{}]+)"
    rf"|\\begin\{{(?P<name>{_HIDDEN})\*?\}}[\s\S]*?(?:\\end\{{(?P=name)\*?\}}|\Z)"
    rf"|\\(?:verb|lstinline)\*?(?P<bar>[^\w\s{{\[]).{{0,500}}?(?P=bar)|{COMMENT}"
    r"|\\iffalse\b[\s\S]*?(?:\\fi\b|\Z)"
)
_UNPRINTED = (
    r"label|\w*ref|includegraphics|bibliography(?:style)?|addbibresource|[vh]space|begin|end"
    r"|citestyle|setcitestyle|bibinfo|bibfield|natexlab"
)
_Writer = Callable[[re.Match[str]], str]


def _cite(keys: str) -> str:
    listed = re.findall(r"[^\s,{}\u200b]+", keys)
    return "[" + "; ".join(f"@{key}" for key in listed) + "]" if "#" not in keys else ""


def _address(text: str) -> str:
    return re.sub(r"\\(?=\W|_)", "", text.strip()).replace(" ", "%20")


def _block_quote(found: re.Match[str]) -> str:
    return re.sub(r"(?m)^", "> ", found[2])


_RULES: tuple[tuple[str, str | _Writer], ...] = (
    (r"\\url\{([^{}]*)\}", lambda found: f"<{_address(found[1])}>"),
    (rf"\\href\{{([^{{}}]*)\}}{_ARGUMENT}", lambda found: f"[{found[2]}]({_address(found[1])})"),
    (r"\\doi\{([^{}]*)\}", lambda found: f"doi:{_address(found[1])}"),
    (
        rf"\\(?:block|text)cquote{_OPTIONS}{_ARGUMENT}{_ARGUMENT}",
        lambda f: f"“{f[2]}” {_cite(f[1])}",
    ),
    (
        rf"\\(?!\w*citestyle)\w*[cC]ite\w*((?:{_OPTIONS}\{{[^{{}}]{{0,2000}}\}}){{1,20}})",
        lambda found: _cite(re.sub(r"^\*|\[[^\]]*\]", "", found[1])),
    ),
    (rf"\\(?:blockquote|textquote)\[(.{{0,300}}?)\]{_ARGUMENT}", r"“\2” \1"),
    (rf"\\(?:enquote|say|blockquote|textquote)\*?{_ARGUMENT}", r"“\1”"),
    (rf"\\footnote(?:text)?{_OPTIONS}{_ARGUMENT}", r"^[\1]"),
    (rf"\\(?:chapter|(?:sub)*section){_OPTIONS}{_ARGUMENT}", r"# \1"),
    (r"\\begin\{thebibliography\}(?:\{[^{}]*\})?", "# References"),
    (r"\\end\{thebibliography\}", "# End"),
    (
        r"\\bibitem\s?(?:\[[^\]]{0,2000}\])?\s?\{([^{}]*)\}[\s\u200b]*",
        lambda found: "\n" * found[0].count("\n") + f"[@{found[1]}] ",
    ),
    (r"\\begin\{(quote|quotation|displayquote)\}([\s\S]{0,8000}?)\\end\{\1\}", _block_quote),
    (rf"\\(?:{_UNPRINTED}){_OPTIONS}\{{[^{{}}]*\}}", ""),
    (r"\[(?=[0-9][0-9,– -]*\])", "［"),  # an interval, since a citation is never typed so
    (r"\\penalty-?[0-9]+", ""),
    (r"\\item\b ?", "- "),
)
_LIGATURES = {"``": "“", "''": "”", "`": "‘", "---": "—", "--": "–"}


def as_markdown(source: str) -> str:
    preamble, begin, body = source.partition("\\begin{document}")
    if begin:
        source = "\n" * preamble.count("\n") + body.partition("\\end{document}")[0]
    text = _rewritten(_NOT_TEXT, lambda found: found["address"] or _NO_BREAK, source)
    text = re.sub(r"(?m)^[ \t]+", "", text)
    for pattern, writer in _RULES:
        text = _rewritten(pattern, writer, text)
    pieces = re.split(rf"({URL}|\[@[^\[\]]*\]|\b10\.[0-9]{{4,9}}/[^\s{{}}\\]+)", text)
    pieces[::2] = map(_printed, pieces[::2])
    return "".join(pieces)


def _printed(text: str) -> str:
    text = "\n".join(map(unescaped, text.split("\n")))
    return re.sub("|".join(_LIGATURES), lambda found: _LIGATURES[found[0]], text)


def _rewritten(pattern: str, writer: str | _Writer, text: str) -> str:
    def keeping_lines(found: re.Match[str]) -> str:
        written = found.expand(writer) if isinstance(writer, str) else writer(found)
        return written + f"\n{_NO_BREAK}" * (found[0].count("\n") - written.count("\n"))

    return re.sub(pattern, keeping_lines, text)
