"""One call of the shelf tool."""

from __future__ import annotations

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, LiteralString

from pydantic import Field, field_validator

from parkour_mcp.envelope import NextCall, echo
from parkour_mcp.scholar.references import MAX_SIZE
from parkour_mcp.scholar.shelf.shelves import TOOL, Shelf
from parkour_mcp.toolspec import Arguments

_Action = Literal[
    "list",
    "add",
    "verify",
    "confirm",
    "score",
    "note",
    "keep",
    "remove",
    "clear",
    "export",
    "import",
]


class ShelfArguments(Arguments):
    action: _Action = Field(description="What to do")
    query: str = Field("", max_length=MAX_SIZE, description="Depends on the action")
    shelf: str | None = Field(None, max_length=1000, description="Another shelf, by name")
    offset: int = Field(0, ge=0, description="The next_offset of a cut answer")

    @field_validator("query", mode="before")
    @classmethod
    def _as_text(cls, value: object) -> object:
        """Some clients parse an argument that looks like JSON."""
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            return "\n".join(value)
        return json.dumps(value) if isinstance(value, dict) else value


@dataclass(frozen=True)
class Call:
    given: ShelfArguments
    shelf: Shelf
    now: datetime

    @property
    def query(self) -> str:
        return self.given.query.strip()

    def then(self, action: LiteralString, query: str = "", offset: int = 0) -> NextCall:
        """Another call on the same shelf. `query` is the caller's own text, or ours."""
        return NextCall(
            TOOL,
            action=echo(action),
            query=echo(query) if query else None,
            shelf=echo(self.given.shelf) if self.given.shelf else None,
            offset=offset or None,
        )
