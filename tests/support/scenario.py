"""One working call of a tool, with the replies that it needs. See test_contract.py."""

from dataclasses import dataclass, field


@dataclass
class Scenario:
    name: str
    tool: str
    arguments: dict
    routes: dict
    """URL to Response, as for Origin.handle."""
    shows: str
    """Text that the normal answer holds."""
    env: dict = field(default_factory=dict)
    """Every key's value must contain SECRET, so that a leak can be seen."""
    empty: dict | None = None
    """Routes for the service's way of saying "nothing found", where it has one."""
    may_lack: tuple = ()
    """Top-level fields whose absence is the service's way of saying "none"."""
