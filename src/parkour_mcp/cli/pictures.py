"""A terminal shows no pictures, so the command line writes them to files."""

from __future__ import annotations

import argparse
import io
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from parkour_mcp.envelope import Picture

_SUFFIXES = (".png", ".jpg", ".jpeg")


def add_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--picture",
        nargs="?",
        type=_image_file,
        const=True,
        default=argparse.SUPPRESS,
        metavar="FILE",
        help="Also write a picture of the page, figure or table to FILE (default: a temporary one)",
    )


def write(pictures: Sequence[Picture], file: Path | None) -> bool:
    """Whether all were written. The second and later ones get their number in the name."""
    try:
        for number, picture in enumerate(pictures, 1):
            file = file or Path(tempfile.mkdtemp(prefix="parkour-")) / "picture.png"
            path = file if number == 1 else file.with_stem(f"{file.stem}-{number}")
            _save(picture, path)
            print(f"Picture written to {path}", file=sys.stderr)
    except OSError as error:
        print(f"parkour-mcp: cannot write the picture: {error.strerror}", file=sys.stderr)
        return False
    return True


def _save(picture: Picture, path: Path) -> None:
    from PIL import Image

    image = Image.open(io.BytesIO(picture.data))
    is_jpeg = path.suffix.lower() != ".png"  # it has no palette and no transparency
    (image.convert("RGB") if is_jpeg else image).save(path)


def _image_file(text: str) -> Path:
    """Or a URL that follows the flag would be taken for the file."""
    if Path(text).suffix.lower() not in _SUFFIXES or "://" in text:
        raise argparse.ArgumentTypeError("name a .png or .jpg file, and give the URL before it")
    return Path(text)
