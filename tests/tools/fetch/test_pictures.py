"""`picture=true`, for all that needs no browser."""

import io
import random
import struct
import zipfile
import zlib

import pytest
from PIL import Image
from support.files import image, pdf, pictures, text

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)


def painted(colour, words):
    return f"q {colour} rg 0 0 612 500 re f Q\n" + text(words, 72)


@pytest.fixture
def report(origin):
    pages = [painted("1 0 0", "Spring tides."), *[painted("0 0 1", "Neap tides.")] * 5]
    return origin.serve("/report.pdf", pdf(pages), content_type="application/pdf")


def middle(picture):
    return picture.getpixel((picture.width // 2, picture.height // 2))


async def test_a_pdf_page_follows_its_text(parkour, report):
    answer = await parkour.read(report, section="page=2", picture=True)
    (page,) = pictures(answer)
    assert "Neap tides." in answer.body and middle(page) == BLUE and page.height == 1568
    assert answer.front["picture"].startswith("page 2") and "untrusted" in answer.front["picture"]


async def test_with_no_section_a_pdf_shows_its_first_page(parkour, report):
    assert [middle(each) for each in pictures(await parkour.read(report, picture=True))] == [RED]


async def test_pages_past_the_fourth_are_announced(parkour, report):
    answer = await parkour.read(report, section="page=1-6", picture=True)
    assert len(answer.images) == 4 and "first 4 of 6" in answer.said("note")


async def test_an_image_is_sent_only_when_asked_for(parkour, origin):
    url = origin.serve("/chart", image(), content_type="application/octet-stream")
    plain = await parkour.read(url)
    assert plain.is_error and not plain.images
    shown = await parkour.follow(plain)
    assert middle(*pictures(shown)) == RED and "40 x 20" in shown.body
    assert len(origin.requests) == 1


async def test_a_figure_hints_at_its_picture(parkour, origin):
    origin.serve("/b.webp", image(colour="blue", kind="WEBP", lossless=True))
    page = "# Tides\n\n![Moon](a.png)\n\n## Range\n\nSee below.\n\n![Range by day](b.webp)"
    url = origin.serve("/tides.md", page, content_type="text/markdown")
    answer = await parkour.follow(await parkour.read(url, section="Range"), "see_also")
    assert middle(*pictures(answer)) == BLUE and "see_also" not in answer.front
    lost = await parkour.read(url, section="figure=1", picture=True)
    assert "404" in lost.said("warning") and "Moon" in lost.body and not lost.images


async def test_text_with_nothing_to_show_says_so(parkour, origin):
    url = origin.serve("/notes.txt", "Only words.", content_type="text/plain")
    answer = await parkour.read(url, picture=True)
    assert "no picture" in answer.said("warning") and "Only words." in answer.body


async def test_noise_is_shrunk_until_the_result_is_under_a_mebibyte(parkour, origin):
    written, noise = io.BytesIO(), random.Random(1).randbytes(1700 * 1600 * 3)
    Image.frombytes("RGB", (1700, 1600), noise).save(written, "BMP")
    answer = await parkour.read(origin.serve("/noise", written.getvalue()), picture=True)
    assert 800 < max(pictures(answer)[0].size) <= 1568
    assert len(answer.images[0].data) + len(answer.text) < 850_000


def turned():
    exif = Image.Exif()
    exif[0x0112] = 6  # the camera was held upright
    return image(colour="white", kind="JPEG", exif=exif)


@pytest.mark.parametrize(
    ("body", "size", "colour"),
    [
        (image(colour=(0, 0, 0, 0), mode="RGBA"), (40, 20), WHITE),
        (image(colour=0, mode="I;16"), (40, 20), (0, 0, 0)),
        (image(kind="GIF"), (40, 20), RED),
        (image((3136, 100), kind="TIFF"), (1568, 50), RED),
        (turned(), (20, 40), WHITE),
    ],
    ids=["clear", "16 bits", "gif", "wide", "turned"],
)
async def test_an_image_looks_as_it_would_on_a_page(parkour, origin, body, size, colour):
    (picture,) = pictures(await parkour.read(origin.serve("/i", body), picture=True))
    assert (picture.size, middle(picture)) == (size, colour)


def claiming(side):
    header = b"IHDR" + struct.pack(">2I5B", side, side, 8, 2, 0, 0, 0)
    return image()[:12] + header + struct.pack(">I", zlib.crc32(header)) + image()[33:]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (claiming(8000), "50 million pixels"),
        (claiming(100_000), "50 million pixels"),
        (image((900, 900))[:200], "damaged"),
    ],
    ids=["large", "vast", "cut"],
)
async def test_a_bad_image_is_refused_by_name(parkour, origin, body, cause):
    assert cause in (await parkour.read(origin.serve("/i", body), picture=True)).said("error")


async def test_a_picture_of_a_search_is_refused_with_the_search(parkour, report):
    refusal = await parkour.read(report, search="neap", picture=True)
    assert refusal.is_error and "Neap" in (await parkour.follow(refusal)).body


async def test_each_panel_of_a_figure_is_shown_though_all_are_described_alike(parkour, origin):
    def figure(number, *colours):
        for colour in colours:
            origin.serve(f"/{colour}.png", image(colour=colour))
        panels = "".join(f'<img src="{each}.png" alt="Refer to caption">' for each in colours)
        prose = f"<p>{f'Survey {number} found that the tide turns twice a day. ' * 12}</p>"
        return f"{prose}<figure>{panels}<figcaption>Figure {number}: Ranges.</figcaption></figure>"

    url = origin.serve("/", f"<article>{figure(1, 'white')}{figure(2, 'red', 'blue')}</article>")
    answer = await parkour.read(url, section="Figure 2", picture=True)
    assert [middle(each) for each in pictures(answer)] == [RED, BLUE]
    assert "red.png" in answer.body and "blue.png" in answer.body


async def test_a_member_shows_an_image_that_lies_beside_it(parkour, origin):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("kit/README.md", "# Kit\n\n![Range](docs/a%20chart.png)")
        archive.writestr("kit/docs/a chart.png", image(colour="blue"))
    url = origin.serve("/kit.zip", packed.getvalue(), content_type="application/zip")
    assert middle(*pictures(await parkour.read(url, section="README.md", picture=True))) == BLUE
    alone = await parkour.read(url, section="a chart.png", picture=True)
    assert alone.images and "see_also" not in alone.front


async def test_an_img_tag_in_markdown_is_a_figure(parkour, origin):
    origin.serve("/demo.png", image(colour="blue"))
    page = '# Kit\n\n<p align="center">\n  <img width=200 src="demo.png">\n</p>'
    answer = await parkour.read(origin.serve("/README.md", page, content_type="text/markdown"))
    assert middle(*pictures(await parkour.follow(answer, "see_also"))) == BLUE
