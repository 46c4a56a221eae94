"""A token estimate that needs no tokenizer."""

import math

CHARS_PER_TOKEN = 4
_PER_EXTRA_BYTE = 0.375  # makes a CJK character one token, and a Cyrillic one 0.6
_PER_FENCE_PREFIX = 1.25


def tokens(text: str) -> int:
    extra = 0 if text.isascii() else len(text.encode("utf-8", "replace")) - len(text)
    return math.ceil(len(text) / CHARS_PER_TOKEN + extra * _PER_EXTRA_BYTE)


def fenced_tokens(text: str) -> int:
    return tokens(text) + math.ceil(text.count("\n") * _PER_FENCE_PREFIX)
