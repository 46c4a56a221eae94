"""Decoding as browsers do: byte order mark, declared label, valid UTF-8, then detection."""

import codecs

from turbohtml.detect import detect

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode(body: bytes, label: str | None = None) -> str:
    """The text, with every kind of line end as a line feed."""
    return _decode(body, label).replace("\r\n", "\n").replace("\r", "\n")


def is_known(label: str | None) -> bool:
    try:
        return bool(label and codecs.lookup(f"whatwg-{label}"))
    except LookupError:
        return False


def _decode(body: bytes, label: str | None) -> str:
    for mark, codec in _MARKS:
        if body.startswith(mark):
            return body.decode(codec, "replace")
    if is_known(label):
        return body.decode(f"whatwg-{label}", "replace")
    try:
        return body.decode("utf-8")
    except UnicodeDecodeError:
        return body.decode(detect(body).codec or "utf-8", "replace")
