import pytest
from support.files import pdf, text

from parkour_mcp.convert.formats import choose
from parkour_mcp.document import Payload

PLAIN, BINARY = "text/plain", "application/octet-stream"
PAGE = b"<!DOCTYPE html><p>Text."


@pytest.mark.parametrize(
    ("name", "content_type", "body", "expected"),
    [
        ("a.md", "text/html", b"# Text", "HTML"),
        ("a", "application/vnd.api+json", b"1", "JSON"),
        ("a", "text/html", pdf([text("x", 9)]), "PDF"),
        ("a.pdf", "application/pdf", PAGE, "HTML"),
        ("a.pdf", PLAIN, b"version 1\noid sha256:00\n", "TEXT"),
        ("a.txt", PLAIN, b"Files start with %PDF-1.4.", "TEXT"),
        ("a.html", PLAIN, PAGE, "TEXT"),
        ("a.php", "", PAGE, "HTML"),
        ("a", BINARY, b"<p>Text.", "HTML"),
        ("README.md", BINARY, b"<div>Text.", "MARKDOWN"),
        ("a", PLAIN, b'[{"a": -1.5e-3}]', "JSON"),
        ("a", PLAIN, b"[2026-06-01] started", "TEXT"),
        ("a", "application/json", b'{"cells": [{"cell_type": "code"}]}', "NOTEBOOK"),
        ("a", "application/xml", b"<?xml version='1.0'?><!-- c --><rss>", "FEED"),
        ("a", "application/rss+xml", b"<error/>", "XML"),
        ("a.csv", "application/vnd.ms-excel", b"a,b", "CSV"),
        ("a.py", PLAIN, b"[1]", "CODE"),
        ("a.js", "application/javascript", b"let a", "CODE"),
        ("a.ts", "video/mp2t", b"let a", "CODE"),
        ("a.rs", "application/rls-services+xml", b"fn a() {}", "CODE"),
        ("a", "application/toml", b"a = 1", "TEXT"),
        ("a", PLAIN, b"", "TEXT"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_type_then_content_then_name(name, content_type, body, expected):
    assert choose(Payload(body, f"https://example.org/{name}", content_type)).name == expected


@pytest.mark.parametrize(
    ("name", "content_type", "body", "named"),
    [
        ("a", "image/png", b"\x89PNG\r\n\x1a\n" + b"x" * 40, "image/png"),
        ("a", BINARY, b"\x7fELF" + bytes(44), "application/x-executable"),
        ("a.ts", "video/mp2t", b"G\x00\x11\x10\x00\x00\x01\x02" * 6, "video/mp2t"),
        ("a", "audio/ogg", b"x" * 48, "audio/ogg"),
        ("a", None, bytes(48), "unknown"),
    ],
    ids=["png", "program", "video", "audio", "zeros"],
)
async def test_anything_else_is_named_with_its_size(
    parkour, origin, name, content_type, body, named
):
    answer = await parkour.read(origin.serve(f"/{name}", body, content_type=content_type))
    assert f"type {named}, 48 bytes" in answer.front["error"]
