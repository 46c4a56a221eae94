"""The arguments of the `mediawiki` tool."""

from __future__ import annotations

import re
from typing import Literal

from pydantic import Field

from parkour_mcp.envelope import NextCall, echo, say
from parkour_mcp.errors import BadInput
from parkour_mcp.toolspec import Arguments

DEFAULT_TOKENS = 5000
MAX_REFERENCES = 200


class WikiArguments(Arguments):
    action: Literal["page", "search", "references"] = Field(description="What to do")
    title: str | None = Field(None, max_length=2000, description="page, references: title or URL")
    query: str | None = Field(None, max_length=2000, description="search: terms")
    wiki: str = Field(
        "en", description="Language code, sister project (commons, de.wiktionary), host or URL"
    )
    section: str | list[str] | None = Field(None, description="page: heading or #anchor")
    search: str | None = Field(None, description="page: words to find in it")
    slices: int | list[int] | None = Field(None, description="page: slice numbers")
    max_tokens: int = Field(DEFAULT_TOKENS, ge=1, description="Budget for the answer")
    footnotes: int | str | list[int | str] | None = Field(
        None, description="references: labels of [^N] marks"
    )
    citations: str | list[str] | None = Field(
        None, description="references: #CITEREFFoo2005, or its link's text"
    )
    limit: int = Field(10, description="search: up to 50")
    offset: int = Field(0, ge=0, description="Results to skip, or a page's next_offset")
    namespace: int = Field(0, description="search: 0 is articles")

    @property
    def subject(self) -> str:
        """The one of `title` and `query` that the action takes."""
        title, query = (self.title or "").strip(), (self.query or "").strip()
        takes_query = self.action == "search"
        if given := query if takes_query else title:
            return given
        name = "query" if takes_query else "title"
        cause = say("action {} needs {}", echo(self.action), echo(name))
        if not (title or query):
            raise BadInput(cause, say("give {} and call again", echo(name)))
        references = {kind: list(map(echo, names)) for kind, names in self.wanted.items() if names}
        raise BadInput(cause, self.call().but(**{name: echo(title or query)}, **references))

    @property
    def is_url(self) -> bool:
        """`AC/DC` and `Node.js/Express` are titles."""
        start = r"(?i)https?://|[\w-]+(?:\.[\w-]+)+/(?:wiki/|w/index\.php)"
        return self.action != "search" and bool(re.match(start, self.subject))

    @property
    def wanted(self) -> dict[str, list[str]]:
        kinds = {"footnotes": self.footnotes, "citations": self.citations}
        wanted = {}
        for kind, given in kinds.items():
            items = given if isinstance(given, list) else [] if given is None else [given]
            if kind == "footnotes":  # "3, 4" is two; a citation's text has commas of its own
                items = [part for item in items for part in str(item).split(",")]
            wanted[kind] = list(dict.fromkeys(filter(None, (str(each).strip() for each in items))))
        if sum(map(len, wanted.values())) > MAX_REFERENCES:
            cause = say("more than {} references were asked for", MAX_REFERENCES)
            raise BadInput(cause, say("read the page's references section instead"))
        return wanted

    def call(self) -> NextCall:
        """This call without its subject."""
        return NextCall(
            "mediawiki",
            action=echo(self.action),
            wiki=echo(self.wiki) if self.wiki != "en" else None,
            limit=self.limit if self.limit != 10 else None,
            namespace=self.namespace or None,
            max_tokens=self.max_tokens if self.max_tokens != DEFAULT_TOKENS else None,
        )
