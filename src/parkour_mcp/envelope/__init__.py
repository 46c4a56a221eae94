"""What a tool answers: trusted frontmatter, then outside text in a fence."""

from parkour_mcp.envelope.reply import Front, Picture, Reply
from parkour_mcp.envelope.safe import (
    FETCH,
    OUTLINE,
    NextCall,
    Safe,
    Value,
    echo,
    ident,
    joined,
    link,
    numbered,
    say,
)

__all__ = [
    "FETCH",
    "OUTLINE",
    "Front",
    "NextCall",
    "Picture",
    "Reply",
    "Safe",
    "Value",
    "echo",
    "ident",
    "joined",
    "link",
    "numbered",
    "say",
]
