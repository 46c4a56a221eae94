"""Text as people save it and paste it."""

from __future__ import annotations

import re
import unicodedata

from parkour_mcp.envelope.fence import CLOSE, OPEN, visible


def as_typed(text: str) -> str:
    """Line for line, with accents composed, and without no-break and trailing spaces."""
    text = unicodedata.normalize("NFC", visible(text)).replace("\xa0", " ")
    return "\n".join(line.rstrip(" ") for line in text.split("\n"))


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
