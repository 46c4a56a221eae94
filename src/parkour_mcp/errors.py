"""Failures that the model can act on. They are raised, and rendered in one place.

ParkourError
├── BadInput         the caller's arguments are wrong
├── NotConfigured    a key, a setting or a program is missing
├── Refused          the address guard said no
├── TooLarge         a size limit was passed
├── Unreachable      DNS, TLS, a reset or a timeout
│   └── UnknownHost
├── HttpError        the server answered with an error status
│   └── RateLimited
├── NotFound         a service says that the thing does not exist
├── BadReply         a service's answer makes no sense
│   └── UnexpectedShape
└── Unreadable       the content cannot be converted
"""

from __future__ import annotations

from parkour_mcp.envelope import Front, Reply, Safe, Value, say


class ParkourError(Exception):
    """`cause` says what happened, `hint` is the way forward, `detail` is outside text to fence."""

    def __init__(
        self,
        cause: Safe,
        hint: Value | None = None,
        *,
        detail: str = "",
        front: Front | None = None,
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.hint = hint
        self.detail = detail
        self.front = front or Front()

    @property
    def told(self) -> Safe:
        """The cause and the hint in one line, for a failure that is only a part of an answer."""
        return say("{}; {}", self.cause, self.hint) if self.hint else self.cause

    def reply(self) -> Reply:
        front = Front(error=self.cause, hint=self.hint) + self.front
        return Reply(front, self.detail, is_error=True)


class BadInput(ParkourError):
    pass


class NotConfigured(ParkourError):
    pass


class Refused(ParkourError):
    pass


class TooLarge(ParkourError):
    limit = 0


class Unreachable(ParkourError):
    pass


class UnknownHost(Unreachable):
    pass


class HttpError(ParkourError):
    status = 0
    url = ""
    """After redirects."""


class RateLimited(HttpError):
    status = 429


class NotFound(ParkourError):
    pass


class BadReply(ParkourError):
    pass


class UnexpectedShape(BadReply):
    def __init__(self, service: Safe, detail: str) -> None:
        cause = say("{} answered in an unexpected shape", service)
        hint = say("try again later; if it persists, the API has changed")
        super().__init__(cause, hint, detail=detail)


class Unreadable(ParkourError):
    pass
