"""How a tool is declared: its names, its arguments and what it runs."""

from __future__ import annotations

import contextlib
import difflib
import json
import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Generic, Literal, Self, TypeVar, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError

from parkour_mcp.envelope import FETCH, Front, Reply, Safe, echo, joined, say
from parkour_mcp.errors import BadInput, ParkourError

_KEPT_IN_SCHEMA = ("type", "enum", "items", "properties", "required", "description", "default")


class Arguments(BaseModel):
    """A tool's arguments. Give every field a `Field(description=...)`."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, defer_build=True, coerce_numbers_to_str=True
    )

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        for name in given:
            if name not in cls.model_fields:
                raise _unknown(name, list(cls.model_fields))
        values = {
            name: _as_meant(value, cls.model_fields[name].annotation)
            for name, value in given.items()
            if value is not None and not (value == "" and cls._is_optional(name))
        }
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise _invalid(error) from None

    @classmethod
    def _is_optional(cls, name: str) -> bool:
        """Many clients send an empty string for an argument that was not given."""
        return not cls.model_fields[name].is_required()

    @classmethod
    @cache
    def input_schema(cls) -> dict[str, Any]:
        """The JSON schema without what costs tokens and teaches nothing."""
        schema = cls.model_json_schema()
        schema.pop("description", None)
        return _compact(schema, schema.get("$defs", {}))


A = TypeVar("A", bound=Arguments)


@dataclass(frozen=True)
class Delegate:
    """A tool's answer is that of a fetch tool with these arguments, plus `front`."""

    arguments: Mapping[str, Any]
    front: Front = field(default_factory=Front)
    tool: str = FETCH


@dataclass(frozen=True)
class Tool(Generic[A]):
    name: str
    """Its name in the desktop profile, and in every NextCall."""
    title: str
    """Its name in the code profile."""
    description: str
    """`{web_fetch_incisive}` and the like are filled in by the catalogue."""
    arguments: type[A]
    run: Callable[[A], Awaitable[Reply | Delegate]]
    read_only: bool = True
    destructive: bool = False
    why_off: ParkourError | None = None
    """Set if the user has to opt in, and has not."""


@dataclass(frozen=True)
class Resource:
    uri: str
    name: str
    description: str
    read: Callable[[], Awaitable[Reply]]


def nearest(name: str, known: list[str]) -> str:
    return difflib.get_close_matches(name.lower(), known, n=1, cutoff=0)[0]


def _unknown(name: str, known: list[str]) -> BadInput:
    return BadInput(
        say("unknown argument {}; did you mean {}?", echo(name), echo(nearest(name, known))),
        say("the arguments are {}", joined(map(echo, known))),
    )


def _as_meant(value: Any, annotation: object) -> Any:
    """A choice in any case, and a list even if it came as text."""
    if not isinstance(value, str):
        return value
    members = (annotation, *get_args(annotation))
    choices = (each for kind in members if get_origin(kind) is Literal for each in get_args(kind))
    same = (each for each in choices if str(each).lower() == value.strip().lower())
    return next(same, None) or _unstringified(value, annotation)


def _unstringified(value: str, annotation: object) -> Any:
    """Clients sometimes send an array as JSON text. `[1]` stays text where text is expected."""
    kind = str(annotation)
    takes_text = bool(re.search(r"list\[(?:typing\.Annotated\[)?str\b", kind))
    if value.lstrip().startswith("[") and "list[" in kind:
        with contextlib.suppress(ValueError, RecursionError):
            items = json.loads(value)
            if not takes_text or (items and all(isinstance(item, str) for item in items)):
                return items
    return value


def _invalid(error: ValidationError) -> BadInput:
    problems: dict[str, Safe] = {}
    for fault in error.errors(include_url=False):
        # A union reports once for each member, under the member's type name.
        place = ".".join(str(part) for part in fault["loc"] if not _is_type_name(part))
        message = fault["msg"].removeprefix("Value error, ").replace("Input should", "must", 1)
        wording = say("is required") if fault["type"] == "missing" else echo(message)
        problems.setdefault(place, say("{} {}", echo(place), wording) if place else wording)
    return BadInput(joined(problems.values(), "; "), say("correct the arguments and call again"))


def _is_type_name(part: str | int) -> bool:
    return part in ("str", "int", "constrained-str") or "[" in str(part)


def _compact(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    if reference := schema.get("$ref"):
        target = dict(definitions[reference.rpartition("/")[2]], description=None)
        schema = target | schema
    result = {key: schema[key] for key in _KEPT_IN_SCHEMA if schema.get(key) not in (None, "")}
    if result.get("default") is False:
        del result["default"]
    if "items" in result:
        result["items"] = _compact(result["items"], definitions)
    if "properties" in result:
        fields = result["properties"].items()
        result["properties"] = {name: _compact(part, definitions) for name, part in fields}
    choices = [
        _compact(part, definitions) for part in schema.get("anyOf", ()) if part != {"type": "null"}
    ]
    if len(choices) == 1:
        return choices[0] | result
    return {"anyOf": choices} | result if choices else result
