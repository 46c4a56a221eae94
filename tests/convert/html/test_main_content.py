import pytest


def prose(topic, count=5):
    return "".join(
        f"<p>Paragraph {n} about {topic} is a whole sentence, long enough to be what an author "
        f"would write when explaining {topic} to somebody who has never met it.</p>"
        for n in range(count)
    )


def links(label, count=8):
    items = "".join(f'<li><a href="/{label}/{n}">{label} {n}</a></li>' for n in range(count))
    return f"<ul>{items}</ul>"


def site(main, head=""):
    return f"""<title>Keeping bees</title>{head}<header><nav>{links("Menu")}</nav></header>
    <main><h1>Keeping bees</h1>{main}</main><footer>{links("Legal")}</footer>"""


@pytest.fixture
def read(parkour, origin):
    return lambda html, **arguments: parkour.read(origin.serve("/page", html), **arguments)


SURROUNDINGS = {
    "navigation": '<div role="navigation"><a href="/a">Noise</a></div>',
    "DocBook": '<div class="navheader"><table><tr><th>Noise<th>Up<tr><td>1<td>2</table></div>',
    "share buttons": '<div class="shareBar"><a href="/x">Noise on social media</a></div>',
    "named list": f'<div class="related-posts">{links("Noise")}</div>',
    "captioned list": f"<div><h2>You may also like</h2>{links('Noise')}</div>",
    "sidebar": f'<aside class="sidebar">{prose("Noise", 1)}{links("More")}</aside>',
    "newsletter": '<form class="newsletter"><p>Subscribe to Noise</p><button>Go</button></form>',
    "comments": f'<section class="comments"><h2>2 comments</h2>{prose("Noise", 2)}</section>',
    "consent": '<div id="cookie-box"><p>Noise.</p><button>Accept all</button></div>',
    "dialog": '<div role="dialog"><p>Noise, for a limited time.</p></div>',
}


@pytest.mark.parametrize("noise", SURROUNDINGS.values(), ids=SURROUNDINGS)
async def test_surroundings_go_and_full_page_has_them(read, noise):
    page = site(f"<article>{prose('hives', 25)}</article>{noise}")
    answer = await read(page)
    assert answer.body.count("about hives") == 25
    assert "Noise" not in answer.body and "Menu" not in answer.body and "Legal" not in answer.body
    full = await read(page, full_page=True)
    assert "Noise" in full.body and "Menu 3" in full.body and "info" not in full.front


OWN_TEXT = {
    "short line": "<p>Kept</p>",
    "list of links": links("Kept"),
    "table": "<table><tr><th>Kept<th>b<tr><td>1<td>2</table>",
    "code": "<div><pre>Kept()</pre></div>",
    "aside": "<aside><p>Kept: a warning.</p></aside>",
    "footnotes": '<footer class="footnotes"><ol><li>Kept.</li></ol></footer>',
    "endnotes": '<footer role="doc-endnotes"><p>Kept.</p></footer>',
    "attribution": '<blockquote><p>Words.</p><footer class="note">Kept</footer></blockquote>',
    "section named like furniture": '<section id="related-work"><h2>Related work</h2><p>Kept.</p>',
    "text about cookies": '<div class="cookie-recipe"><p>Kept: bake for ten minutes.</p></div>',
    "figure": '<figure><img src="/a.png" alt="Kept: a frame of comb"></figure>',
    "download": '<p><a class="btn" href="/a.zip">Download Kept</a></p>',
}


@pytest.mark.parametrize("paragraphs", [3, 5])
async def test_a_list_of_chapters_stays_after_the_last_paragraph(read, paragraphs):
    items = "".join(
        f'<li><a href="{n}.html">Chapter</a>{links(f"Part{n} of the long book of bees")}'
        for n in range(3)
    )
    answer = await read(
        site(f'{prose("hives", paragraphs)}<div class="toctree-wrapper"><ul>{items}</ul></div>')
    )
    assert answer.body.count("[Chapter]") == 3 and answer.body.count("[Part") == 24


@pytest.mark.parametrize("own", OWN_TEXT.values(), ids=OWN_TEXT)
async def test_what_stands_among_paragraphs_stays(read, own):
    answer = await read(site(f"<article>{prose('hives')}{own}{prose('swarms')}</article>"))
    assert "Kept" in answer.body and answer.body.count("about swarms") == 5


@pytest.mark.parametrize(
    "wrapper",
    [
        "<form>",
        "<header>",
        "<aside>",
        "<nav>",
        '<div class="sidebar-layout">',
        '<div role="banner">',
    ],
)
@pytest.mark.parametrize("length", [1, 10])
async def test_content_in_a_misleading_wrapper_stays(read, wrapper, length):
    answer = await read(f"{wrapper}<h1>Bees</h1>{prose('hives', length)}")
    assert answer.body.count("about hives") == length


async def test_much_removed_is_announced_and_little_is_not(read, parkour, origin):
    answer = await read(site(f"{prose('hives')}<nav>{links('Elsewhere', 100)}</nav>"))
    assert "full_page=true" in answer.said("info")
    assert "info" not in (await parkour.read(origin.serve("/2", site(prose("hives", 30))))).front


async def test_an_index_of_links_is_content(read):
    answer = await read(site(links("Chapter", 100)))
    assert answer.body.count("[Chapter ") == 100


async def test_navigation_stays_when_it_is_all_that_main_has(read):
    assert "Chapter 7" in (await read(site(f"<nav>{links('Chapter')}</nav>"))).body


async def test_a_thread_keeps_every_post_and_speaker_but_no_profiles(read):
    posts = "".join(
        f"""<div class="post"><div><a class="username" href="/u/{n}">keeper{n}</a></div>
        <div class="profile">Posts: {n}00</div>
        <div>{prose(f"mites{n}", 1) if n % 3 else "Yes."}</div>
        <div class="signature">My apiary</div><button>Quote</button></div>"""
        for n in range(9)
    )
    body = (await read(site(posts))).body
    assert all(f"keeper{n}" in body for n in range(9))
    assert (body.count("about mites"), body.count("Yes.")) == (6, 3)
    assert "Posts:" not in body and "Quote" not in body and "My apiary" not in body


async def test_a_shop_keeps_each_item_with_its_price_and_one_link(read):
    cards = "".join(
        f"""<div class="card"><a href="/p/{n}"><img src="/{n}.jpg" alt="Smoker {n}"></a>
        <h3><a href="/p/{n}?utm_source=list">Smoker {n}</a></h3><div>${n}.50</div>
        <a href="/p/{n}?utm_source=list">Details</a><button>Add to cart</button></div>"""
        for n in range(12)
    )
    body = (await read(site(f"<div>{cards}</div><div>{prose('smokers', 30)}</div>"))).body
    for n in range(12):
        assert f"Smoker {n}]" in body and f"${n}.50" in body and body.count(f"/p/{n})") == 1
    assert "Add to cart" not in body and ".jpg" not in body and "utm_" not in body


async def test_a_copy_for_small_screens_goes(read):
    answer = await read(site(f"<div>{prose('hives')}</div><div>{prose('hives')}</div>"))
    assert answer.body.count("about hives") == 5


def manual(chapters):
    contents = "".join(f'<li><a href="#s{n}">Entry {n}</a></li>' for n in range(chapters))
    sections = "".join(
        f"""<section id="s{n}"><h2>Share {n}</h2><div class="comment">Short.</div>
        <div class="menu"><a href="/ref">Reference</a></div></section>"""
        for n in range(chapters)
    )
    return f"""<title>The spec</title><header><h1>Site name</h1></header>
    <div><ul><li>Toggle shortcuts</li></ul></div><div>{prose("the status", 1)}</div>
    <div><h1>The spec</h1><h2>Contents</h2><ol class="toc">{contents}</ol>{sections}</div>"""


@pytest.mark.parametrize("chapters", [8, 100])
async def test_a_manual_loses_only_its_surroundings(read, chapters):
    body = (await read(manual(chapters), max_tokens=100_000)).body
    assert body.count("## Share") == body.count("Short.") == body.count("[Reference]") == chapters
    assert "the status" in body
    assert not any(word in body for word in ("Entry", "Contents", "Site name", "shortcuts"))


async def test_a_huge_page_loses_only_its_landmarks(read):
    page = site(f'<div class="related">Beside</div><p>{"<i></i>" * 26_000}Text.</p>')
    assert (await read(page)).body.split() == ["#", "Keeping", "bees", "Beside", "Text."]


async def test_a_link_to_something_removed_still_lands(parkour, origin):
    page = site(f'{prose("hives", 25)}<div class="comments"><p id="c7">A late remark.</p></div>')
    assert "A late remark" in (await parkour.read(origin.serve("/", page) + "#c7")).body


async def test_an_article_goes_on_after_a_wide_picture(read):
    first = f"<div class=column><h1>Hives</h1>{prose('hives', 25)}</div>"
    last = f"<div class=column><h3>Next year</h3>{prose('swarms', 1)}</div>"
    answer = await read(f"<div>{first}<div class=wide><img src=/a.jpg></div>{last}</div>")
    assert "### Next year" in answer.body and "about swarms" in answer.body


@pytest.mark.parametrize("dialog", ["<div role=dialog>{}</div>", "<dialog>{}</dialog>"])
async def test_a_dialog_that_is_the_page_stays(read, dialog):
    answer = await read(f"<p>BEE CLUB</p>{dialog.format(prose('hives', 2))}")
    assert answer.body.count("about hives") == 2


@pytest.mark.parametrize("entry", ["<dl><dt>{}</dt></dl>", "<p>{}</p>"])
async def test_each_entry_of_an_index_keeps_its_link(read, entry):
    terms = (f"term_{n}, <a href=/ch{n % 3}.html>Chapter {n % 3}</a>" for n in range(90))
    answer = await read("<h1>Index</h1>" + "".join(map(entry.format, terms)))
    assert answer.body.count(".html)") == 90


async def test_a_frame_stays_in_the_text_and_goes_from_an_advert(read):
    frames = "<div><iframe src=/map></iframe></div><div class=ad><iframe src=/buy></iframe></div>"
    answer = await read(site(f"<article>{prose('hives')}{frames}{prose('swarms')}</article>"))
    assert "/map)" in answer.body and "/buy" not in answer.body
