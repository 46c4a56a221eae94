"""The rules that keep outside text out of the frontmatter, checked on the source itself."""

import ast
from pathlib import Path

import pytest

import parkour_mcp
from parkour_mcp.envelope import Front, NextCall, Reply, say
from parkour_mcp.envelope.render import render

SOURCE = Path(parkour_mcp.__file__).parent


def calls(name):
    for path in SOURCE.rglob("*.py"):
        text = path.read_text("utf-8")
        for node in ast.walk(ast.parse(text)) if f"{name}(" in text else ():
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) == name:
                yield path, node


def test_wording_is_always_a_literal_with_one_slot_for_each_value():
    """mypy takes any str for a LiteralString, so this closes that gap."""
    found = list(calls("say"))
    assert found
    for path, node in found:
        template, *values = node.args
        assert isinstance(template, ast.Constant), f"{path}:{node.lineno}"
        if not any(isinstance(value, ast.Starred) for value in values):
            assert template.value.count("{}") == len(values), f"{path}:{node.lineno}"


def test_only_the_envelope_builds_trusted_values():
    assert {path.name for path, _ in calls("Safe")} == {"safe.py"}


def test_a_plain_string_is_refused_at_run_time_too():
    with pytest.raises(TypeError):
        say("{}", "outside")
    with pytest.raises(TypeError):
        render(Reply(Front(note="outside")))
    with pytest.raises(TypeError):
        render(Reply(Front(hint=NextCall("tool", query="outside"))))
