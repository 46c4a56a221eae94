"""A Jupyter notebook as Markdown: its prose, its code, and the outputs that are text."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from parkour_mcp.convert import data
from parkour_mcp.convert.html.page import fragment
from parkour_mcp.convert.markdown import from_markdown
from parkour_mcp.document import Builder, Document, Format, Payload, code_block
from parkour_mcp.envelope import Front, say

_LINE_RESET = re.compile(r"\x1b\[(?:2K|[01]?G)")
_ESCAPE = re.compile(r"\x1b(?:\[[\d;:?]*+[A-Za-z]|\][^\a\x1b\n]*+(?:\a|\x1b\\)|\(B)")
_INLINE_PICTURE = re.compile(r"(data:[\w/+.-]{1,40};base64,)[\w+/=]{100,}")
_PLACEHOLDER = re.compile(r"<[^<>\n]*>")  # what an object prints in place of its rich form

_JSON_FORMS = ("application/json", "application/geo+json", "application/ld+json")

_Object = dict[str, Any]


def convert(payload: Payload, format: Format = Format.NOTEBOOK) -> Document:
    text = payload.text()
    try:
        notebook = _object(json.loads(text))
    except (ValueError, RecursionError):
        notebook = {}
    sheets = [notebook, *_objects(notebook.get("worksheets"))]  # format 3 has worksheets
    if not any(isinstance(sheet.get("cells"), list) for sheet in sheets):
        as_json = data.from_data(text, Format.JSON)
        warning = say("not a valid notebook, so it is shown as it is")
        named = payload.extension == ".ipynb"
        return replace(as_json, front=as_json.front + Front(warning=warning if named else None))
    base_url = payload.web_base
    language = _language(_object(notebook.get("metadata")))
    builder = Builder()
    cells = (cell for sheet in sheets for cell in _objects(sheet.get("cells")))
    for number, cell in enumerate(cells, 1):
        if _source(cell).strip():
            builder.anchor(f"cell-{number}")
        _write_cell(builder, cell, language, base_url)
    document = builder.build(format=Format.NOTEBOOK)
    title = next((each.title for each in document.headings[:1] if each.level == 1), "")
    return replace(document, title=title)


def _write_cell(builder: Builder, cell: _Object, language: str, base_url: str) -> None:
    kind, source = cell.get("cell_type"), _source(cell)
    if source.strip() and kind == "markdown":
        source = _INLINE_PICTURE.sub(r"\1…", source)
        # After a blank line, a leading rule is not taken for front matter.
        lead = "\n" if source.startswith(("---", "+++")) else ""
        builder.embed(from_markdown(lead + source.strip("\n"), base_url), below=0)
    elif source.strip() and kind == "heading":
        builder.heading(source, level if (level := cell.get("level")) in (1, 2, 3, 4, 5) else 6)
    elif source.strip():
        builder.text(code_block(source, language if kind == "code" else ""))
    outputs = (_output(output, base_url) for output in _joined(_objects(cell.get("outputs"))))
    for number, output in enumerate(filter(None, outputs)):
        builder.text(output if number else f"Output:\n{output}")


def _joined(outputs: list[_Object]) -> Iterator[_Object]:
    """A stream is stored in the pieces in which it came, and one may redraw another."""
    for stream, group in groupby(outputs, lambda output: output.get("name")):
        run = list(group)
        yield from [{"text": "".join(_text(each.get("text")) for each in run)}] if stream else run


def _source(cell: _Object) -> str:
    return _text(cell.get("source") or cell.get("input"))


def _output(output: _Object, base_url: str) -> str:
    forms = _object(output.get("data"))
    plain = _text(forms.get("text/plain") or output.get("text"))
    if "ename" in output:
        lines = output.get("traceback") or f"{output['ename']}: {output.get('evalue', '')}"
        plain = _text(lines, "\n")
    if rich := _text(forms.get("text/markdown") or forms.get("text/latex")):
        return rich.strip()
    stands_in = not plain or _PLACEHOLDER.fullmatch(plain.strip())
    html = _text(forms.get("text/html"))
    if html and (stands_in or "<table" in html) and (shown := fragment(html, base_url).text):
        return shown.strip()
    stored = next((forms[form] for form in _JSON_FORMS if form in forms), None)
    if stored is not None and stands_in:
        return code_block(_text(json.dumps(stored, ensure_ascii=False)), "json")
    pictured = any(form.startswith("image/") for form in forms) or "png" in output
    if pictured or (forms and not plain):
        return "[picture not shown]" if pictured else "[interactive output not shown]"
    lines = _ESCAPE.sub("", _LINE_RESET.sub("\r", plain)).split("\n")
    return code_block("\n".join(map(_last_drawn, lines))) if plain.strip() else ""


def _last_drawn(line: str) -> str:
    """A progress bar redraws its line, and a backspace takes back the character before it."""
    first, *later = line.rstrip("\r").rpartition("\r")[2].split("\b")
    kept = list(first) if later else [first]
    for piece in later:
        kept[-1:] = piece
    return "".join(kept)


def _language(metadata: _Object) -> str:
    name = _object(metadata.get("language_info")).get("name")
    name = _text(name or _object(metadata.get("kernelspec")).get("language"))
    return name.lower() if re.fullmatch(r"[\w+#-]{1,20}", name) else ""


def _object(value: object) -> _Object:
    return value if isinstance(value, dict) else {}


def _objects(value: object) -> list[_Object]:
    return [_object(each) for each in value] if isinstance(value, list) else []


def _text(value: object, separator: str = "") -> str:
    """A string may be stored as a list of its lines."""
    parts = value if isinstance(value, list) else [value]
    text = separator.join(part for part in parts if isinstance(part, str))
    return text.encode("utf-8", "replace").decode()
