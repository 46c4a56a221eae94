"""Script-built pages read like any other document."""

from support.origin import Response

APP = """<!doctype html><title>Tides</title><div id=app></div>
<script>
fetch("/data").then(reply => reply.json()).then(parts => setTimeout(() => {
  app.innerHTML = "<h1>Tides</h1>" + parts.map(([h, p]) => `<h2>${h}</h2><p>${p}</p>`).join("")
}, 400))
</script>"""
PARTS = [
    ["Spring tides", "The sun and the moon pull in one line. " * 60],
    ["Neap tides", "At quadrature the range is smallest."],
]


def serve_app(origin, **options):
    origin.serve("/data", PARTS)
    return origin.serve("/", APP, **options)


async def test_a_shell_hints_at_a_render_and_follow_ups_use_that_one_render(parkour, origin):
    url = serve_app(origin)
    plain = await parkour.outline(url)
    index = [arguments for _, arguments in plain.calls()].index({"url": url, "requires_js": True})
    outline = await parkour.follow(plain, index=index)
    assert "- Neap tides" in outline.body and outline.front["browser"] == "chromium"
    requests = len(origin.requests)

    section = await parkour.read(url, requires_js=True, section="Neap tides")
    assert "quadrature" in section.body and "one line" not in section.body
    assert "quadrature" in (await parkour.read(url, requires_js=True, search="smallest range")).body
    cut = await parkour.read(url, requires_js=True, max_tokens=500)
    assert "one line" in (await parkour.follow(cut)).body
    assert "quadrature" not in (await parkour.read(url)).body
    assert len(origin.requests) == requests


async def test_what_a_person_sees_is_read(parkour, origin):
    url = origin.serve(
        "/",
        """<!doctype html><title>Seen</title><style>
        .gone { display: none } .ghost { visibility: hidden } .clear { opacity: 0 }
        .far { position: absolute; left: -9999px } .tiny { font-size: 0 }
        .folded { height: 0; overflow: hidden } .blank { color: transparent }
        .fades { opacity: 0; transition: opacity 1s } .row { display: flex }
        </style>
        <p class=gone>SECRET</p><p class=clear>SECRET</p><p class=far>SECRET</p>
        <p class=tiny>SECRET</p><p class=blank>SECRET</p><div class=folded><p>SECRET</p></div>
        <div class=ghost>SECRET <p style="visibility: visible">Shown in a hidden parent.</p></div>
        <div class=folded><p style="position: fixed; top: 0">Escapes its box.</p></div>
        <p class=fades>Fades in later.</p><p hidden style="display: block">Shown after all.</p>
        <div class=row><span>12</span><span>34</span></div>
        <p>Area <span class=gone><math alttext="r^2"><msup><mi>r</mi><mn>2</mn></msup></math></span>
        <noscript>SECRET</noscript>
        <tide-card><b slot=port>Dover</b><i slot=nowhere>SECRET</i></tide-card>
        <script>document.querySelector("tide-card").attachShadow({mode: "open"}).innerHTML =
          "<h2>Card</h2><p>High water at <slot name=port></slot> &lt;soon&gt;.</p>"</script>""",
    )
    body = (await parkour.read(url, requires_js=True)).body
    assert "SECRET" not in body
    for text in ("hidden parent", "Escapes", "Fades in", "after all", "12 34", "r^2", "## Card"):
        assert text in body
    assert "High water at **Dover**" in body and "soon" in body


async def test_a_dominant_frame_is_read_and_driven_but_a_small_one_is_not(parkour, origin):
    frame = f"http://site.test:{origin.server_port}/docs/inner"
    origin.serve(
        frame,
        """<h1>Manual</h1><a href="next">Next</a>
        <button onclick="this.after('Pressed inside.')">Go</button>""",
    )
    origin.serve("/advert", "<p>Buy now.</p>")
    page = f'<iframe src="{frame}" width=1200 height=800></iframe><iframe src=/advert></iframe>'
    url = origin.serve("/", page)
    answer = await parkour.read(url, requires_js=True)
    assert "# Manual" in answer.body and "Buy now" not in answer.body
    assert frame.replace("inner", "next") in answer.body
    assert answer.front["iframe_source"] == frame
    selector = answer.body.partition('button "Go" → ')[2].splitlines()[0]
    clicked = await parkour.read(url, actions=[{"action": "click", "selector": selector}])
    assert "Pressed inside." in clicked.body


async def test_a_network_that_never_rests_does_not_hold_the_answer(parkour, origin):
    origin.handle("/poll", lambda _: origin.closing.wait() and Response())
    url = origin.serve(
        "/",
        """<p>Live scores.</p><p id=time></p><script>fetch("/poll");
        setInterval(() => time.textContent = Date.now(), 20)</script>""",
    )
    answer = await parkour.read(url, requires_js=True)
    assert "Live scores." in answer.body and "still open" in answer.said("note")


async def test_an_apps_route_is_part_of_the_address(parkour, origin):
    url = origin.serve(
        "/", "<body><script>document.write(`At ${location.hash}. `.repeat(400))</script>"
    )
    first = await parkour.read(url + "#/ports", requires_js=True, max_tokens=400)
    assert "At #/ports." in (await parkour.follow(first)).body
    assert "At #/ships." in (await parkour.read(url + "#/ships", requires_js=True)).body


async def test_files_and_errors_are_answered_as_without_a_browser(parkour, origin):
    data = origin.serve("/data.json", {"depth": 4})
    answer = await parkour.read(data, requires_js=True)
    assert answer.front["content_type"] == "json" and "is a file" in answer.said("info")
    attached = {"Content-Disposition": "attachment"}
    notes = origin.serve("/notes.md", "# Notes\n\nKept.", 200, attached, "text/markdown")
    assert "Kept." in (await parkour.read(notes, requires_js=True)).body

    missing = await parkour.read(origin.base + "/missing", requires_js=True)
    assert "404" in missing.said("error") and "archive.org" not in missing.text
    empty = await parkour.read(origin.serve("/down", "", 503), requires_js=True)
    assert "503" in empty.said("error")
    unknown = await parkour.read("http://unknown.test/", requires_js=True)
    assert "DNS look-up failed" in unknown.said("error")
    no_tls = await parkour.read(origin.base.replace("http:", "https:"), requires_js=True)
    assert "ERR_SSL" in no_tls.said("error")

    app = await parkour.read(serve_app(origin, status=404), requires_js=True)
    assert "quadrature" in app.body and "404" in app.said("warning")


async def test_it_is_a_polite_visitor(parkour, origin, names):
    url = origin.serve(
        "/",
        """<style>@font-face { font-family: f; src: url(/font) } p { font-family: f }</style>
        <p>Welcome aboard.</p><img src=/image alt=Chart><video src=/video autoplay></video>
        <form><input name=email autocomplete=email><input name=name><input type=password></form>
        <script>document.write("Visits: " + (localStorage.n = +(localStorage.n ?? 0) + 1))</script>
        """,
        headers={"Set-Cookie": "seen=1; Max-Age=999"},
    )
    await parkour.read(url, requires_js=True)
    again = await parkour.read(url, requires_js=True, refresh=True)
    assert "Visits: 1" in again.body and f"![Chart]({origin.base}/image)" in again.body
    assert origin.urls == [url, url]
    for request in origin.requests:
        assert request.headers["User-Agent"].startswith("Parkour/")
        assert not {"Cookie", "Proxy-Authorization"} & set(request.headers)
    assert names.asked == []  # the browser's own traffic would have to look its hosts up
