"""The child process of `workers.py`: reads pickled jobs and writes pickled results."""

import faulthandler
import gc
import importlib
import logging
import os
import pickle
import signal
import sys
from collections.abc import Callable
from typing import Any

from parkour_mcp import trace
from parkour_mcp.convert.archive.limits import ELSEWHERE
from parkour_mcp.convert.workers import size_of
from parkour_mcp.envelope import say
from parkour_mcp.errors import ParkourError, Unreadable

# The server kills a worker at the call's deadline. This ends one whose server is gone.
_ORPHAN_SECONDS = 120
# An allocator keeps what a large document needed; only exiting gives it back.
_LARGE = 4 << 20


def _attempt(
    function: Callable[..., object], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> object:
    try:
        return function(*args, **kwargs)
    except ParkourError as error:
        return error
    except (MemoryError, RecursionError):
        return Unreadable(say("the content is too large or too deeply nested to read"), ELSEWHERE)
    except Exception:
        logging.exception("conversion failed")
        return Unreadable(say("the content is malformed and could not be converted"), ELSEWHERE)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not mix with the results
    gc.disable()  # parsers make many objects and few cycles: collect between jobs instead
    trace.start()
    importlib.import_module("parkour_mcp.convert.html.page")  # while the first download runs
    gc.freeze()
    while True:
        try:
            function, args, kwargs = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        faulthandler.dump_traceback_later(_ORPHAN_SECONDS, exit=True)
        reusable = size_of(args) <= _LARGE
        pickle.dump((_attempt(function, args, kwargs), reusable), results, pickle.HIGHEST_PROTOCOL)
        results.flush()
        faulthandler.cancel_dump_traceback_later()
        del function, args, kwargs
        gc.collect()


if __name__ == "__main__":
    main()
