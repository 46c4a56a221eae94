"""An image has no text. Its document says what it is, and keeps the bytes for a picture."""

from __future__ import annotations

import io

from PIL import Image

from parkour_mcp.convert.sniffing import signature
from parkour_mcp.document import Builder, Document, Format, Payload, Role
from parkour_mcp.envelope import ident, say
from parkour_mcp.errors import TooLarge, Unreadable

MAX_PIXELS = 50_000_000
# Pillow knows many more, and reads some of them by running another program.
_DECODERS = ("PNG", "JPEG", "GIF", "WEBP", "TIFF", "BMP", "AVIF")


def convert(payload: Payload, format: Format = Format.IMAGE) -> Document:
    image = open_image(payload.body)
    frames = getattr(image, "n_frames", 1)
    more = f"; a picture shows the first of its {frames} frames" if frames > 1 else ""
    page = Builder(payload.name or "Image")
    described = f"{image.format} image, {image.width} x {image.height} pixels{more}"
    page.text(described, Role.FIGURE, payload.name, payload.url)
    return page.build(format=format)


def open_image(body: bytes) -> Image.Image:
    """Only the header is read, so one that is too large costs nothing."""
    limit = say("the image is over the limit of {} million pixels", MAX_PIXELS // 1_000_000)
    too_large = TooLarge(limit, say("look for a smaller copy"))
    try:
        image = Image.open(io.BytesIO(body), formats=_DECODERS)
    except Image.DecompressionBombError:
        raise too_large from None
    except OSError:
        raise damaged(body) from None
    if image.width * image.height > MAX_PIXELS:
        raise too_large
    return image


def damaged(body: bytes) -> Unreadable:
    kind = ident(signature(body), r"image/\w+") or say("unknown")
    cause = say("the image (type {}, {} bytes) is damaged or cannot be shown", kind, len(body))
    return Unreadable(cause, say("look for a PNG or JPEG copy"))
