"""Decoding. The bytes are believed before a label, which often outlives the encoding it names."""

from __future__ import annotations

import codecs
import re

from turbohtml.detect import detect

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARATION = re.compile(
    rb"""(?:\A\s*<\?xml[^<>]*?encoding|<meta\s[^<>]*?charset)\s*=\s*["']?([\w.:-]+)""", re.I
)
_DECLARED_WITHIN = 100_000
_SAMPLE = 1024


def decode(body: bytes, label: str | None = None) -> str:
    """The text, with every kind of line end as a line feed."""
    text = _decode(body, label).lstrip("\ufeff")
    if "\r" in text:  # Windows programs that convert line ends twice write \r\r\n
        text = text.replace("\r\r\n", "\n") if "\r\r\r" not in text else text
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text


def is_known(label: str | None) -> bool:
    try:
        return bool(label and codecs.lookup(f"whatwg-{label}"))
    except LookupError:
        return False


def wide_codec(body: bytes, label: str | None = None) -> str | None:
    """UTF-16 or UTF-32, by a byte order mark or by where the zero bytes lie."""
    if marked := next((codec for mark, codec in _MARKS if body.startswith(mark)), None):
        return marked
    sample = body[:_SAMPLE]
    if b"\0" not in sample:
        return _labelled_wide(sample, label)
    zeros = [sample[at::4].count(0) / max(1, len(sample[at::4])) for at in range(4)]
    if min(zeros[2:]) > 0.9 > zeros[0] or min(zeros[:2]) > 0.9 > zeros[3]:
        return "utf-32-le" if zeros[0] < zeros[3] else "utf-32-be"
    even, odd = zeros[0] + zeros[2], zeros[1] + zeros[3]
    if max(even, odd) > max(0.15, 4 * min(even, odd)) and sample.count(0) > 1:
        return "utf-16-le" if odd > even else "utf-16-be"
    return _labelled_wide(sample, label)


def _labelled_wide(sample: bytes, label: str | None) -> str | None:
    name = (label or "").lower()
    if not name.startswith("utf-16") or (sample.isascii() and b"\0" not in sample):
        return None
    return "utf-16-be" if name.endswith("be") else "utf-16-le"


def _decode(body: bytes, label: str | None) -> str:
    if body.startswith(codecs.BOM_UTF8):
        return body.decode("utf-8", "replace")
    if wide := wide_codec(body, label):
        return body.decode(wide, "replace")
    if not _shifts_to_japanese(body):  # ISO-2022-JP is also valid UTF-8
        text = body.decode("utf-8", "replace")
        if _is_utf8(body, text):
            return text
    declared = _DECLARATION.search(body, 0, _DECLARED_WITHIN)
    for name in (label, declared[1].decode() if declared else None):
        if name and is_known(name) and not re.match(r"utf|unicode|ucs", name, re.IGNORECASE):
            return body.decode(f"whatwg-{name}", "replace")
    # The detector would believe the declaration, which is wrong if it has come to this.
    guess = detect(_DECLARATION.sub(b"", body) if declared else body)
    return body.decode(guess.codec or "whatwg-windows-1252", "replace")


def _shifts_to_japanese(body: bytes) -> bool:
    return b"\x1b" in body and b"\x1b$" in body  # one byte is found many times faster than two


def _is_utf8(body: bytes, text: str) -> bool:
    """A stray byte, or a cut in the last character, does not make it another encoding."""
    if "\ufffd" not in text:
        return True
    invalid = text.count("\ufffd") - body.count(b"\xef\xbf\xbd")
    return not invalid or len(text) - len(text.encode("ascii", "ignore")) > 3 * invalid
