"""`picture=true` on what only a browser can draw."""

from support.files import image, pictures

FILLER = "<p>The sun and the moon pull in one line.</p>" * 100
PAGE = f"""<title>Tides</title><body style="margin: 0"><h1>Tides</h1>
<img src="/red.png" alt="Dawn" style="display: block; width: 100%; height: 700px">{FILLER}
<div style="background: lime; height: 2000px"><h2 id="neap">Neap</h2><p>Small range.</p></div>
<table style="background: blue; width: 400px; height: 300px"><caption>Table 1: Heights</caption>
<tr><th>Day<th>Metres<tr><td>Monday<td>4.1</table>
<p><img src="/plot.svg" alt="Range by day"></p>"""
SVG = '<svg xmlns="http://www.w3.org/2000/svg"><rect width="100%" height="100%" fill="blue"/></svg>'


def colour(answer):
    (picture,) = pictures(answer)
    return picture.getpixel((picture.width - 8, picture.height // 2))


async def test_a_page_its_section_its_table_and_its_drawing(parkour, origin):
    origin.serve("/red.png", image(), content_type="image/png")
    origin.serve("/plot.svg", SVG, content_type="image/svg+xml")
    url = origin.serve("/", PAGE)
    assert colour(await parkour.read(url, picture=True)) == (255, 0, 0)
    assert colour(await parkour.read(url, section="Neap", picture=True)) == (0, 255, 0)
    table = await parkour.read(url, section="table=1", picture=True)
    assert colour(table) == (0, 0, 255) and pictures(table)[0].width == 400
    assert colour(await parkour.read(url, section="figure=2", picture=True)) == (0, 0, 255)


async def test_a_picture_never_submits_a_form_again_unasked(parkour, origin):
    done = origin.serve("/order", '<body style="background: lime"><p>Ordered.')
    url = origin.serve("/", '<form method="post" action="/order"><button>Order</button></form>')
    actions = [{"action": "click", "selector": "button"}]
    await parkour.read(url, actions=actions)
    refusal = await parkour.read(url, actions=actions, picture=True)
    assert refusal.is_error and origin.urls.count(done) == 1
    assert colour(await parkour.follow(refusal)) == (0, 255, 0)
    assert origin.urls.count(done) == 2
