"""Comments and filled form fields, which lie over a page and are no part of its text."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from typing import Any

import pypdfium2.raw as pdfium

from parkour_mcp.convert.pdf.strings import wide_string
from parkour_mcp.document.thread import signature
from parkour_mcp.envelope.fence import one_line

_PASSAGE = 200
_MOST_MARKED_LINES = 4
_UNSEEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
# A link's text is only a label, and a pop-up repeats the comment that it belongs to.
_NO_COMMENTS = (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP)
_TICKED = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_CHOSEN = (pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX)


def read_annotations(page: Any, text: Any, form: Any) -> list[str]:
    """A line for each. `form` is the document's form environment, if it has a form."""
    return list(filter(None, _lines(page, text, form)))


def _lines(page: Any, text: Any, form: Any) -> Iterator[str]:
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        try:
            kind = pdfium.FPDFAnnot_GetSubtype(annotation)
            if kind in _NO_COMMENTS or pdfium.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
                continue
            is_field = kind == pdfium.FPDF_ANNOT_WIDGET
            yield _field(annotation, form) if is_field else _comment(annotation, text)
        finally:
            pdfium.FPDFPage_CloseAnnot(annotation)


def _comment(annotation: Any, text: Any) -> str:
    if not (words := _entry(annotation, b"Contents")):
        return ""
    author, passage = _entry(annotation, b"T"), _marked(annotation, text)
    about = ["Comment", author and f"by {signature(author)}", passage and f"on “{passage}”"]
    return f"[{' '.join(filter(None, about))}] {words}"


def _marked(annotation: Any, text: Any) -> str:
    """The words that it highlights, underlines or strikes out."""
    count = pdfium.FPDFAnnot_CountAttachmentPoints(annotation)
    quad, lines = pdfium.FS_QUADPOINTSF(), []
    for index in range(min(count, _MOST_MARKED_LINES)):
        if pdfium.FPDFAnnot_GetAttachmentPoints(annotation, index, quad):
            xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
            inset = (max(ys) - min(ys)) / 3  # a marker's stroke touches the neighbouring lines
            lines.append(text.get_text_bounded(min(xs), min(ys) + inset, max(xs), max(ys) - inset))
    return one_line(" ".join(lines) + ("…" if count > _MOST_MARKED_LINES else ""), _PASSAGE)


def _field(widget: Any, form: Any) -> str:
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, widget) if form else -1
    if kind < 0:  # tools that merge files keep the widgets and lose the form
        name, value = _entry(widget, b"TU") or _entry(widget, b"T"), _entry(widget, b"V")
        is_secret = _flags(widget) & pdfium.FPDF_FORMFLAG_TEXT_PASSWORD
        value = "" if is_secret or value == "Off" else value
    else:
        name = wide_string(pdfium.FPDFAnnot_GetFormFieldAlternateName, form, widget)
        name = name or wide_string(pdfium.FPDFAnnot_GetFormFieldName, form, widget)
        value = _value(widget, form, kind)
    return f"[Form field: {name or 'unnamed'}] {value}" if value else ""


def _value(widget: Any, form: Any, kind: int) -> str:
    if kind in _TICKED:
        if not pdfium.FPDFAnnot_IsChecked(form, widget):
            return ""
        return f"checked ({wide_string(pdfium.FPDFAnnot_GetFormFieldExportValue, form, widget)})"
    if kind in _CHOSEN and (labels := _chosen(widget, form)):
        return "; ".join(labels)
    if pdfium.FPDFAnnot_GetFormFieldFlags(form, widget) & pdfium.FPDF_FORMFLAG_TEXT_PASSWORD:
        return ""
    return wide_string(pdfium.FPDFAnnot_GetFormFieldValue, form, widget)


def _chosen(widget: Any, form: Any) -> list[str]:
    return [
        wide_string(pdfium.FPDFAnnot_GetOptionLabel, form, widget, index)
        for index in range(pdfium.FPDFAnnot_GetOptionCount(form, widget))
        if pdfium.FPDFAnnot_IsOptionSelected(form, widget, index)
    ]


def _flags(widget: Any) -> int:
    number = ctypes.c_float()
    pdfium.FPDFAnnot_GetNumberValue(widget, b"Ff", number)
    return int(number.value) if 0 < number.value < 2**32 else 0


def _entry(annotation: Any, key: bytes) -> str:
    return wide_string(pdfium.FPDFAnnot_GetStringValue, annotation, key)
