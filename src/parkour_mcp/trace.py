"""`PARKOUR_LOG=debug`: how an answer came about, a line for each step, on stderr.

Give it names, numbers and addresses, never a header or a body: those may hold a credential.
"""

from __future__ import annotations

import logging
import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

VARIABLE = "PARKOUR_LOG"

_log = logging.getLogger("parkour_mcp.trace")
_USERINFO = re.compile(r"(?<=://)[^/?#\s]*@")
# Any parameter may be a signature under another name, so only values known to be harmless stay.
_PARAMETER = re.compile(
    r"([?&;](?!(?:q|query|id|ids|id_list|page|per_page|action|format|ref|db)=)[^=&\s]*=)[^&#\s]+"
)


def start() -> None:
    """Called once by each process. Libraries' own debug logs stay off: they print headers."""
    if os.environ.get(VARIABLE, "").strip().lower() == "debug" and not _log.handlers:
        handler = logging.StreamHandler(sys.stderr)
        handler.setFormatter(logging.Formatter("%(asctime)s parkour %(message)s"))
        _log.addHandler(handler)
        _log.setLevel(logging.DEBUG)
        _log.propagate = False


def trace(event: str, **facts: object) -> None:
    if _log.isEnabledFor(logging.DEBUG):
        told = (f"{name}={_shown(value)}" for name, value in facts.items() if value is not None)
        _log.debug("%s", " ".join([f"{event}:", *told]))


@contextmanager
def timed(event: str, **facts: object) -> Iterator[dict[str, object]]:
    """Traces a step when it ends, with its time and what was added to the facts meanwhile."""
    began = time.perf_counter()
    try:
        yield facts
    except BaseException as error:
        facts["failed"] = type(error).__name__
        raise
    finally:
        trace(event, **facts, ms=round(1000 * (time.perf_counter() - began)))


def _shown(value: object) -> str:
    text = _PARAMETER.sub(r"\1…", _USERINFO.sub("", str(value)))[:500]
    return text if text.isprintable() else ascii(text)
