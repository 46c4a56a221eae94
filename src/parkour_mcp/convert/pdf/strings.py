"""Texts from PDFium, which first says how many bytes it needs, a final zero included."""

from __future__ import annotations

import ctypes
from typing import Any

from parkour_mcp.envelope.fence import one_line


def wide_string(getter: Any, *arguments: object) -> str:
    size = getter(*arguments, None, 0)
    units = (ctypes.c_ushort * (size // 2 + 1))()
    getter(*arguments, units, size)
    return one_line(bytes(units)[: max(size - 2, 0)].decode("utf-16-le", "replace"))


def narrow_string(getter: Any, *arguments: object) -> str:
    size = getter(*arguments, None, 0)
    letters = ctypes.create_string_buffer(size + 1)
    getter(*arguments, letters, size)
    return one_line(letters.value.decode("utf-8", "replace"))
