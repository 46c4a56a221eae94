"""JSON is shown as it is written, but its words are looked for as they read."""

import json
import re
from collections.abc import Iterator

_ESCAPE = r'\\u[0-9a-fA-F]{4}|\\["\\/bfnrt]'
_SURROGATE_PAIR = r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}"
_ESCAPES = re.compile(f"(?:{_ESCAPE})++")
_ONE_CHARACTER = re.compile(f"{_SURROGATE_PAIR}|{_ESCAPE}")


def unescaped(text: str) -> str:
    return _ESCAPES.sub(lambda run: json.loads(f'"{run[0]}"'), text) if "\\" in text else text


def origins(text: str) -> Iterator[int]:
    """For each character of the unescaped text, and for its end, the offset in this one."""
    at = 0
    for escape in _ONE_CHARACTER.finditer(text):
        yield from range(at, escape.start() + 1)
        at = escape.end()
    yield from range(at, len(text) + 1)


def any_spelling(text: str) -> str:
    """A pattern for the text, with or without escapes. It is meant to ignore letter case."""
    words = ("".join(map(_spellings, word)) for word in text.split())
    return r"(?:\s|\\[nrt]|\\u00a0)+".join(words)


def _spellings(char: str) -> str:
    if char.isascii() and char.isalnum():
        return char
    cases = (each for each in (char, char.lower(), char.upper()) if len(each) == 1)
    coded = [json.dumps(each)[1:-1] for each in cases]
    also = [f"\\u{ord(char):04x}", f"\\{char}"] if char.isascii() else []
    return f"(?:{'|'.join(map(re.escape, dict.fromkeys([*coded, char, *also])))})"
