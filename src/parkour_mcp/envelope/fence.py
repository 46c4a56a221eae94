"""The fence that marks every line of outside text."""

import re

OPEN = "┌─ untrusted content"
CLOSE = "└─ untrusted content"

_LINE_BREAK = re.compile("\r\n|[\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")
# Controls, bidi overrides and isolates, invisible operators, surrogates, noncharacters, tags, and
# runs of variation selectors (a known way to hide text). Joiners, direction marks and a single
# selector stay, because scripts and emoji need them.
_UNSEEN = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2061-\u206f\ud800-\udfff\ufdd0-\ufdef"
    "\ufeff\ufff9-\ufffb\ufffe\uffff\U000e0000-\U000e007f]"
)
_SELECTOR = "[\ufe00-\ufe0f\U000e0100-\U000e01ef]"
_SELECTORS = re.compile(f"{_SELECTOR}{_SELECTOR}+")  # three times quicker to search for than {2,}


def visible(text: str) -> str:
    """The text with one kind of line break and nothing that a person could not see."""
    if not text.replace("\n", "").isprintable():  # most text is, and this is ten times quicker
        text = _UNSEEN.sub("", _LINE_BREAK.sub("\n", text))
    return text if text.isascii() else _SELECTORS.sub(lambda run: run[0][0], text)


def one_line(text: str, limit: int | None = None) -> str:
    """Outside text made fit for a heading, a table cell or a list row."""
    line = " ".join(visible(text).split())
    return line if limit is None or len(line) <= limit else line[: limit - 1].rstrip() + "…"


def fence(text: str) -> str:
    lines = visible(text).strip("\n").split("\n")
    return "\n".join([OPEN, "│", *(f"│ {line}" if line else "│" for line in lines), "│", CLOSE])
