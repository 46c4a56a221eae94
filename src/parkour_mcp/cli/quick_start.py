"""Importing the MCP SDK is most of the server's start-up. This puts off the parts it won't use.

Only the serving process does this, never a program that imports Parkour.
"""

from __future__ import annotations

import gc
import importlib.util
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def importing() -> Iterator[None]:
    """Importing makes many objects and no garbage, so the collector need never look at them."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def prepare() -> None:
    _defer_model_building()
    # These two only re-export: the SDK's client, and its high-level server with cryptography.
    _defer_package("mcp")
    _defer_package("mcp.server")


def _defer_model_building() -> None:
    """The SDK defines some 550 models and a server uses a dozen: build each at its first use.

    Adapters have no public default to change; if pydantic renames their attribute, they are
    simply built at once again.
    """
    from pydantic import BaseModel, TypeAdapter

    BaseModel.model_config["defer_build"] = True
    TypeAdapter._defer_build = True  # type: ignore[assignment,method-assign]


def _defer_package(name: str) -> None:
    """Let its modules be imported, and run its `__init__` only if a name from that is wanted.

    `importlib.util.LazyLoader` would run it as soon as one of the modules is imported.
    """
    spec = None if name in sys.modules else importlib.util.find_spec(name)
    if spec is None or (loader := spec.loader) is None:
        return
    package = sys.modules[name] = importlib.util.module_from_spec(spec)

    def load(attribute: str) -> Any:
        if attribute.startswith("__") or importlib.util.find_spec(f"{name}.{attribute}"):
            raise AttributeError(attribute)
        del package.__getattr__
        loader.exec_module(package)
        return getattr(package, attribute)

    package.__getattr__ = load  # type: ignore[method-assign]
    if "." in name:
        parent, _, child = name.rpartition(".")
        setattr(sys.modules[parent], child, package)
