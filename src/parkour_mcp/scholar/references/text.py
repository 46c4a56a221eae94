"""Text as people save it and paste it."""

from __future__ import annotations

import codecs
import re

from parkour_mcp.envelope.fence import CLOSE, OPEN, visible


def decoded(data: bytes) -> str:
    """UTF-8 or UTF-16, with or without a byte order mark; else Windows-1252, line by line."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32", "replace")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    even, odd = data[0:2000:2], data[1:2000:2]
    for half, encoding in ((odd, "utf-16-le"), (even, "utf-16-be")):
        if half.count(0) > len(half) / 2:
            return data.decode(encoding, "replace")
    return "".join(map(_line, data.splitlines(keepends=True)))


def unwrapped(text: str) -> str:
    """Without the frontmatter, the fence or the code block that it was pasted with."""
    lines = visible(text).strip().split("\n")
    if lines[0].startswith("```"):
        lines = [line for line in lines[1:] if line.strip() != "```"]
    marks = [line.strip() for line in lines]
    if OPEN in marks or (marks and marks[0].startswith("│")):
        lines = [re.sub(r"^│ ?", "", line) for line in marks if line.startswith("│")]
    elif marks[:1] == ["---"] and "---" in marks[1:]:
        lines = lines[marks.index("---", 1) + 1 :]
    return "\n".join(line for line in lines if line.strip() != CLOSE).strip()


def _line(data: bytes) -> str:
    """Files that have been appended to can mix encodings."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")
