"""JSON is shown as it is written, but its words are looked for as they read."""

import json
import re

_ESCAPES = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])++')


def unescaped(text: str) -> str:
    return _ESCAPES.sub(lambda run: json.loads(f'"{run[0]}"'), text) if "\\" in text else text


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
