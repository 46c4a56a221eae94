"""What the browser is asked to do, and what it gives back."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, Self

from pydantic import Field, model_validator

from parkour_mcp.envelope import Front
from parkour_mcp.net.response import Response
from parkour_mcp.toolspec import Arguments

MAX_STEPS = 30
IN_FRAME = "iframe >> "
"""Starts a selector that is meant for the page's dominant iframe."""


class Step(Arguments):
    action: Literal["click", "fill", "select", "wait", "press", "scroll"]
    selector: str | None = Field(None, max_length=2000, description="Playwright selector")
    value: str | None = Field(None, max_length=20_000, description="Text, option or key")

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not (self.selector or "").strip() and self.action not in ("press", "scroll"):
            raise ValueError(f"needs a selector for {self.action}")
        if self.value is None and self.action in ("fill", "select", "press"):
            raise ValueError(f"needs a value for {self.action}")
        return self


@dataclass(frozen=True)
class Shot:
    """A picture of the screen, at the element with this id or these words if there is one."""

    anchor: str = ""
    words: str = ""
    is_figure: bool = False
    """Whether the words belong to a figure or a table, which is then shown alone."""


@dataclass(frozen=True)
class Job:
    url: str
    """With its fragment, if that is an app's route."""
    steps: tuple[Step, ...] = ()
    shot: Shot | None = field(default=None, compare=False)
    """It makes no other job of this one, or a picture would submit a form a second time."""

    @property
    def may_submit(self) -> bool:
        return any(step.action not in ("wait", "scroll") for step in self.steps)


@dataclass(frozen=True)
class Rendering:
    response: Response
    """Its body is the page as it is shown, in UTF-8."""
    elements: list[str]
    """Outside text: a line for each interactive element, the most useful first."""
    front: Front
    screenshot: bytes = b""


class NotAPage(Exception):
    """The URL is a file, such as a PDF, which a plain fetch reads better."""
