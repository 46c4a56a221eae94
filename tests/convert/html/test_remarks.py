import pytest

TEXT = "<h1>The drought</h1><p>By July the upper pond had gone.</p>"


@pytest.mark.parametrize(
    ("path", "markup", "following"),
    [
        ("/story", "<link rel=next href=/story/2>", "/story/2"),
        ("/story?page=2", "<a rel=next href=?page=3>3</a>", "/story?page=3"),
        ("/a.html", "<nav class=pagination><a href=a-2.html>Next »</a></nav>", "/a-2.html"),
    ],
)
async def test_an_article_that_goes_on_says_so(parkour, origin, path, markup, following):
    url = origin.serve(path, TEXT + markup)
    origin.serve(following, "<p>The rain came.</p>")
    answer = await parkour.read(url)
    assert "goes on" in answer.said("note")
    assert "goes on" in (await parkour.read(url, search="pond")).said("note")
    assert (await parkour.follow(answer)).body == "The rain came."


async def test_a_manuals_next_page_is_a_hint(parkour, origin):
    answer = await parkour.read(
        origin.serve("/ponds", TEXT + "<a accesskey=n href=weirs>Weirs</a>")
    )
    assert answer.calls("hint")[0][1] == {"url": f"{origin.base}/weirs"}
    assert "note" not in answer.front


@pytest.mark.parametrize("href", ["https://other.example/2", "#more", "http://[", "javascript:f()"])
async def test_a_next_page_elsewhere_is_no_hint(parkour, origin, href):
    answer = await parkour.read(origin.serve("/", f"{TEXT}<link rel=next href='{href}'>"))
    assert "hint" not in answer.front and not answer.is_error


@pytest.mark.parametrize(
    ("page", "is_a_form"),
    [
        ("<title>Sign in</title><h1>Harbour</h1><form><input type=password></form>", True),
        ("<h1>Harbour</h1><label>Password <input type=password></label>", True),
        ("<h1>Log in</h1><input type=email><button>Continue</button>", True),
        ("<h1>Log in</h1><p>Call <code>login()</code> first.</p>", False),
        (TEXT + "<form hidden>Password <input type=password></form>", False),
    ],
)
async def test_a_sign_in_form_is_said_to_be_one(parkour, origin, page, is_a_form):
    answer = await parkour.read(origin.serve("/", page))
    assert ("sign-in" in str(answer.front)) == is_a_form


async def test_what_is_only_marked_is_announced(parkour, origin):
    page = "<table><tr><th>A<th>B<tr><td>Pool<td><svg></svg></table><pre>i [email&nbsp;protected]"
    answer = await parkour.read(origin.serve("/", page))
    assert "picture=true" in answer.said("note") and "masked" in answer.said("warning")


async def test_a_refresh_header_is_followed(parkour, origin):
    origin.serve("/moved", "<p>Open on Fridays.</p>")
    for body, content_type in (("", "text/html"), ("", None), ("Moved", "text/plain")):
        url = origin.serve("/", body, 200, {"Refresh": "0; url=/moved"}, content_type)
        assert (await parkour.read(url, refresh=True)).body == "Open on Fridays."
    url = origin.serve("/slow", "<p>Here.</p>", headers={"Refresh": "300; url=/moved"})
    assert (await parkour.read(url)).body == "Here."
