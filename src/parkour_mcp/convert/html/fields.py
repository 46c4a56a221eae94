"""The values that a form's fields show."""

from __future__ import annotations

from turbohtml import Element, Text

from parkour_mcp.convert.html.objects import become_marker
from parkour_mcp.convert.html.tree import element_before, words

TAGS = ("input", "textarea", "select", "progress", "meter")
CHOICES, FIELD = "choices", "field"

_WITHOUT_A_VALUE = ("hidden", "password", "submit", "reset", "button", "image", "file", "search")


def show_value(field: Element) -> None:
    if field.tag == "select":
        _show_choices(field)
    elif field.tag == "input":
        _show_input(field)
    elif field.tag == "textarea":
        field.tag = "pre"
    elif (value := field.attr("value")) and not words(field):
        become_marker(field, FIELD, f"{value} of {field.attr('max') or 1}")


def _show_input(field: Element) -> None:
    kind, value = (field.attr("type") or "").lower(), (field.attr("value") or "").strip()
    if kind in ("checkbox", "radio"):
        in_a_list = kind == "checkbox" and field.matches(":is(li,td) > *,li > p > *")
        is_an_answer = field.checked and field.closest("form,fieldset,td,label")
        mark = "[x] " if field.checked else "[ ] "
        field.attrs.clear()  # a box that is drawn by a style sheet has its input hidden
        field.tag = "span"
        field.text = mark if in_a_list or is_an_answer else ""
    elif kind in _WITHOUT_A_VALUE or not value:
        field.extract()
    elif "readonly" in field.attrs or "disabled" in field.attrs:
        field.tag = "code"
        field.text = value
        if (label := element_before(field)) is not None and label.tag == "label":
            label.tag = "span"  # no longer a control, which the main content would leave out
            label.append(Text(" "))
    else:
        become_marker(field, FIELD, value)


def _show_choices(field: Element) -> None:
    choices = [
        f"{words(option)} (selected)" if "selected" in option.attrs else words(option)
        for option in field.iter_elements("option")
        if words(option) and "hidden" not in option.attrs
    ]
    if choices:
        become_marker(field, CHOICES, "; ".join(choices))
    else:
        field.extract()
