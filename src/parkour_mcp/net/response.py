"""A whole HTTP response, and typed models of the JSON in one."""

from __future__ import annotations

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from email.utils import parsedate_to_datetime
from functools import cache
from http import HTTPStatus
from typing import Any, ClassVar, TypeVar

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError, model_validator

from parkour_mcp.decoding import decode
from parkour_mcp.envelope import Safe, ident, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.errors import BadReply, HttpError, UnexpectedShape

T = TypeVar("T")

_MARKUP = re.compile(r"<(script|style)\b.*?(?:</\1>|\Z)|<[^<>]*>", re.DOTALL | re.IGNORECASE)
_ERROR_PAGE_START = 30_000  # bytes
_LATER = say("try again later")


class Model(BaseModel):
    """The fields that we use of an API's reply. A null counts as absent, so defaults apply."""

    model_config = ConfigDict(
        frozen=True, defer_build=True, coerce_numbers_to_str=True, populate_by_name=True
    )

    expects: ClassVar[tuple[str, ...]] = ()
    """One of these keys must be there, if only as null, lest a renamed one pass for "none"."""

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        if isinstance(data, dict):
            if cls.expects and not data.keys() & cls.expects:
                raise ValueError(f"{' or '.join(cls.expects)} is missing")
            return {key: value for key, value in data.items() if value is not None}
        return data


@dataclass(frozen=True)
class Response:
    url: str
    """After redirects."""
    status: int
    headers: Mapping[str, str]
    """Looked up without regard to case."""
    body: bytes
    service: Safe

    @property
    def text(self) -> str:
        """For API replies, which are UTF-8. Pages go through `convert`."""
        return self.body.decode("utf-8-sig", "replace")

    def json(self, shape: type[T]) -> T:
        """The body as a Model, a list of them, or any other type that pydantic knows."""
        try:
            adapter: TypeAdapter[T] = _adapter(shape)  # type: ignore[arg-type]
            return adapter.validate_json(self.text)
        except ValidationError as error:
            fault = error.errors(include_url=False)[0]
        if fault["type"] == "json_invalid":
            cause = say("{} answered with something other than JSON", self.service)
            raise BadReply(cause, _LATER, detail=self.extract())
        place = ".".join(map(str, fault["loc"])) or "the top"
        raise UnexpectedShape(self.service, f"At {place}: {fault['msg']}")

    def extract(self) -> str:
        """The first words of an error page."""
        start = decode(self.body[:_ERROR_PAGE_START], self.headers.get("content-type", ""))
        return "" if "\0" in start else one_line(html.unescape(_MARKUP.sub(" ", start)), 400)

    def number(self, header: str) -> float | None:
        """None if the header is absent or holds something else."""
        value = self.headers.get(header, "").strip()
        return float(value) if re.fullmatch(r"-?[0-9]{1,12}(\.[0-9]+)?", value) else None

    def retry_after(self, now: datetime) -> float | None:
        if (seconds := self.number("retry-after")) is not None and seconds >= 0:
            return seconds
        value = self.headers.get("retry-after", "").strip()
        try:
            return max(0.0, (parsedate_to_datetime(value) - now).total_seconds())
        except (ValueError, TypeError, OverflowError):
            return None

    def error(self) -> HttpError:
        phrase = next((known.phrase for known in HTTPStatus if known == self.status), None)
        name = ident(phrase, r"[\w '-]+") or say("error")
        cause = say("{} answered HTTP {} {}", self.service, self.status, name)
        error = HttpError(cause, _advice(self.status), detail=self.extract())
        error.status, error.url = self.status, self.url
        return error


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def _advice(status: int) -> Safe:
    if status in (404, 410):
        return say("check the address or identifier")
    if status in (401, 402, 403, 407, 451):
        return say("access needs a login or is refused to automated clients; use another source")
    return _LATER if status >= 500 or status == 408 else say("check the address and arguments")
