"""A command's flags, from the arguments that its tool declares."""

from __future__ import annotations

import argparse
from typing import Any

from parkour_mcp.toolspec import Arguments


def add_flags(parser: argparse.ArgumentParser, arguments: type[Arguments], *but: str) -> None:
    """A flag that is not given is left out, so that the tool's own default holds."""
    for name, schema in arguments.input_schema()["properties"].items():
        if name not in but:
            default = f" (default: {schema['default']})" if schema.get("default") else ""
            words = (schema["description"] + default).replace("%", "%%")
            flag = "--" + name.replace("_", "-")
            parser.add_argument(flag, help=words, default=argparse.SUPPRESS, **_form(schema))


def flag_values(options: argparse.Namespace, arguments: type[Arguments]) -> dict[str, Any]:
    return {name: value for name, value in vars(options).items() if name in arguments.model_fields}


def _form(schema: dict[str, Any]) -> dict[str, Any]:
    kinds = [each.get("type") for each in schema.get("anyOf", [schema])]
    if "enum" in schema:
        return {"choices": schema["enum"], "type": str.lower}
    forms: dict[tuple[str, ...], dict[str, Any]] = {
        ("boolean",): {"action": "store_true"},
        ("integer",): {"type": int, "metavar": "N"},
        ("integer", "array"): {"type": int, "nargs": "+", "metavar": "N"},
        ("string", "array"): {"action": "append", "metavar": "TEXT"},
        ("string",): {"metavar": "TEXT"},
    }
    return forms.get(tuple(kinds), {"metavar": "JSON"})
