"""Scanned pages, read by a real Tesseract."""

import io
import os
import shutil
import sys

import pypdfium2
import pytest
from support.files import lines, pdf, pictures

TOP_LEFT = (40, 400, 300, 40)  # less of a page is read sooner
PAGES = [
    ["The spring tide came on Monday.", "It rose 41 centimetres."] * 12,
    ["The neap tide followed a week later."] * 24,
    *[["Nothing happened at the harbour."]] * 4,
    ["The keeper closed the sluice."],
]


@pytest.fixture(scope="module")
def scan():
    typed = pypdfium2.PdfDocument(pdf(["".join(lines(rows, 72, size=11)) for rows in PAGES]))
    first, *rest = (page.render(scale=2, crop=TOP_LEFT).to_pil().convert("L") for page in typed)
    written = io.BytesIO()
    first.save(written, "PDF", save_all=True, append_images=rest, resolution=144)
    typed.close()
    return written.getvalue()


@pytest.fixture
def url(origin, scan):
    return origin.serve("/log.pdf", scan, content_type="application/pdf")


@pytest.fixture
def with_ocr(start):
    if not shutil.which("tesseract"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("these tests need Tesseract")
    return lambda **options: start(PATH=os.environ["PATH"], **options)


async def test_only_the_pages_that_are_asked_for_are_read(with_ocr, url):
    async with with_ocr() as parkour:
        outline = await parkour.outline(url)
        assert "pages 1-7" in outline.said("note") and "ocr" not in outline.front
        assert "warning" not in outline.front
        last = await parkour.read(url, section="page=7")
        assert "The keeper closed the sluice." in last.body and "warning" not in last.front
        assert "page 7 comes from OCR" in last.front["ocr"] and "pages 1-6" in last.said("note")
        quoted = await parkour.read(url, quote="keeper closed the sluice")
        assert quoted.front["quote"] == "exact" and "OCR" in quoted.said("warning")
        assert "pages 1-6" in quoted.said("note")
        recalled = await parkour.call("web_fetch_incisive", scope="read", find="sluice")
        assert recalled.front["total_matches"] == 1


async def test_reading_on_reads_more_pages_and_loses_nothing(with_ocr, url):
    async with with_ocr() as parkour:
        answers = [await parkour.read(url, max_tokens=350)]
        assert "7" in answers[0].said("note")
        while "next_offset" in answers[-1].front:
            answers.append(await parkour.follow(answers[-1]))
    text = "\n".join(answer.body for answer in answers)
    assert [text.count(word) for word in ("Monday", "neap", "harbour", "sluice")] == [12, 24, 4, 1]
    assert not any("warning" in answer.front for answer in answers)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"PARKOUR_OCR": "off"}, "switched off"), ({"PARKOUR_OCR": "tlh"}, "language tlh")],
)
async def test_a_setting_that_stops_ocr_is_named(with_ocr, url, settings, cause):
    async with with_ocr(**settings) as parkour:
        assert cause in (await parkour.read(url)).said("warning")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it is found without any PATH")
async def test_without_tesseract_it_says_how_to_install_it_and_offers_the_picture(parkour, url):
    answer = await parkour.read(url, section="page=2")
    assert "install" in answer.said("warning") and "pages 1-7" in answer.said("warning")
    shown = await parkour.follow(answer)
    assert len(pictures(shown)) == 1 and shown.front["picture"].startswith("page 2")


@pytest.mark.skipif(os.name != "posix", reason="the slow stand-in is a shell script")
async def test_pages_that_time_left_unread_are_named(start, url, tmp_path):
    slow = tmp_path / "tesseract"
    slow.write_text('#!/bin/sh\n[ "$1" = --list-langs ] && echo "\neng" || exec sleep 60', "utf-8")
    slow.chmod(0o755)
    async with start(deadline=6, PATH=f"{tmp_path}:{os.environ['PATH']}") as parkour:
        await parkour.outline(url)
        answer = await parkour.read(url, quote="The keeper closed the sluice.")
    assert "time ran out before OCR read pages 1-7" in answer.said("warning")
    assert "do not cite" not in answer.text
