"""Pictures for the model, from images and from PDF pages. These functions run in a worker."""

from __future__ import annotations

import io
from contextlib import closing
from typing import TYPE_CHECKING
from urllib.parse import unquote

from parkour_mcp.convert.archive.zipped import Zip
from parkour_mcp.document import Format
from parkour_mcp.envelope import Picture

if TYPE_CHECKING:
    from PIL.Image import Image

LONGEST_SIDE = 1568
WHOLE_PAGE = (0.0, 0.0, 1.0, 1.0)
Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as fractions of the page from its top left."""

_OCR_SIDE = 2800  # about 250 dots an inch
_JPEG_QUALITY = 85
_SHRINK = 0.8
_MARGIN = 0.01  # of the page, so that a box does not touch what it holds
_MOST_DPI = 300  # a small figure gains nothing from more
_POINTS_AN_INCH = 72


def of_image(body: bytes, most_bytes: int) -> Picture:
    from PIL import ImageOps

    from parkour_mcp.convert.image import damaged, open_image

    image = open_image(body)
    try:
        image.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
        upright = _on_white(ImageOps.exif_transpose(image))
    except (OSError, SyntaxError):  # Pillow reports a broken PNG as a SyntaxError
        raise damaged(body) from None
    return _encoded(upright, most_bytes)


def of_member(archive: bytes, path: str, most_bytes: int) -> Picture:
    files = Zip(archive, Format.ZIP)
    return of_image(files.read(files.find(path) or unquote(path)), most_bytes)


def of_page(pdf: bytes, number: int, box: Box, most_bytes: int) -> Picture:
    return _encoded(_drawn_page(pdf, number, box, LONGEST_SIDE), most_bytes)


def for_ocr(pdf: bytes, number: int) -> bytes:
    written = io.BytesIO()
    _drawn_page(pdf, number, WHOLE_PAGE, _OCR_SIDE).convert("L").save(
        written, "png", compress_level=1
    )
    return written.getvalue()


def _drawn_page(pdf: bytes, number: int, box: Box, longest_side: int) -> Image:
    """Pages count from 1."""
    import pypdfium2

    with closing(pypdfium2.PdfDocument(pdf)) as document:
        document.init_forms()
        page = document[number - 1]
        width, height = page.get_size()
        left, top, right, bottom = (
            max(0.0, edge - _MARGIN) for edge in (box[0], box[1], 1 - box[2], 1 - box[3])
        )
        shown = max(width * (1 - left - right), height * (1 - top - bottom))
        scale = min(longest_side / shown, _MOST_DPI / _POINTS_AN_INCH)
        crop = (left * width, bottom * height, right * width, top * height)
        image: Image = page.render(scale=scale, crop=crop).to_pil().convert("RGB")
        return image


def _on_white(image: Image) -> Image:
    """In eight-bit colour. A drawing on a clear ground would otherwise be black on black."""
    import PIL.Image

    if image.mode.startswith(("I", "F")):  # converting would clip every value over 255
        deep = image.convert("F")
        brightest = deep.getextrema()[1]
        assert isinstance(brightest, float | int)
        image = deep.point(lambda value: value * (255 / (brightest or 1)))
    if not image.has_transparency_data:
        return image.convert("RGB")
    ground = PIL.Image.new("RGBA", image.size, "white")
    ground.alpha_composite(image.convert("RGBA"))
    return ground.convert("RGB")


def _encoded(image: Image, most_bytes: int) -> Picture:
    """PNG keeps text sharp. What is too large for it becomes a JPEG, then a smaller one."""
    side = LONGEST_SIDE
    while True:
        image.thumbnail((side, side))
        for kind in ("png", "jpeg"):
            written = io.BytesIO()
            image.save(written, kind, quality=_JPEG_QUALITY)
            if written.tell() <= most_bytes:
                return Picture(written.getvalue(), f"image/{kind}", image.width, image.height)
        side = int(max(image.size) * _SHRINK)
