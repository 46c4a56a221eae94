import itertools
import logging
import random

import pytest
from support import Origin, Response, connect

from parkour_mcp.net.host_headers import parse_headers
from parkour_mcp.net.hosts import HostPattern

WIKI = "https://wiki.example.org"
FILE = "[wiki.example.org]\nAuthorization: Bearer open-SECRET\nCookie: id=cake-SECRET; lang=en\n"


@pytest.mark.parametrize("host", ["10.1.2.3", "[::1]:8080", "wiki", "docs.corp", "a.localhost"])
async def test_a_private_address_is_not_offered_to_the_archive(parkour, host):
    answer = await parkour.read(f"http://{host}/plans/layoffs")
    assert "404" in answer.said("error") and "archive.org" not in answer.text


async def test_nor_is_the_public_address_that_a_private_host_redirects_to(parkour, origin):
    signed = "https://files.example.org/plans?signature=1"
    await parkour.read(origin.serve("http://wiki/plans", status=302, headers={"Location": signed}))
    assert "archive.org" not in (await parkour.read(signed)).text
    assert "archive.org" in (await parkour.read("https://files.example.org/other")).text


@pytest.mark.parametrize(
    ("typed", "host", "port", "matches"),
    [
        ("Wiki.Corp.", "wiki.corp", 8080, True),
        ("wiki.corp", "a.wiki.corp", 443, False),
        ("wiki.corp:8443", "wiki.corp", 443, False),
        ("https://wiki.corp:8443/start", "wiki.corp", 8443, True),
        ("*.corp.example", "a.b.corp.example", 443, True),
        ("*.corp.example", "evilcorp.example", 443, False),
        ("[0::1]:3000", "::1", 3000, True),
        ("::1", "[::1]", 80, True),
        ("bücher.corp", "xn--bcher-kva.corp", 443, True),
    ],
)
def test_hosts_as_people_list_them(typed, host, port, matches):
    assert HostPattern.parse(typed).matches(host, port) == matches


@pytest.mark.parametrize("typed", ["*", "", "10.0.0.0/8", "wiki:port", "a..b"])
def test_what_is_no_host_opens_nothing(typed):
    assert HostPattern.parse(typed) is None


async def test_only_the_listed_host_and_port_may_be_private(origin, tmp_path):
    listed = {"PARKOUR_PRIVATE_HOSTS": f"wiki.corp; 127.0.0.1:{origin.server_port}"}
    with Origin() as other:
        away = origin.serve("/away", status=302, headers={"Location": other.base})
        async with connect(tmp_path, listed) as parkour:
            assert (await parkour.read(origin.serve("/", "<p>Home.</p>"))).body == "Home."
            for url in (other.base, away):
                hint = (await parkour.read(url)).said("hint")
                assert f"add 127.0.0.1:{other.server_port} to PARKOUR_PRIVATE_HOSTS" in hint
            assert (await parkour.read(f"http://localhost:{origin.server_port}/")).is_error
        assert not other.requests


async def test_headers_go_to_their_host_alone_at_every_hop(parkour, origin, give_headers):
    give_headers(FILE + "[127.0.0.1]\nCookie: id=local")
    hops = [
        "https://example.org/",
        f"{WIKI}/a",
        f"{WIKI}/b",
        "http://wiki.example.org/",
        "https://sub.wiki.example.org/",
        f"{origin.base}/",
    ]
    for url, target in itertools.pairwise(hops):
        renewed = {"Set-Cookie": "lang=da; Secure"} if url.endswith("/a") else {}
        origin.serve(url, status=302, headers={"Location": target} | renewed)
    await parkour.read(hops[0])
    sent = [(each.headers["Authorization"], each.headers["Cookie"]) for each in origin.requests]
    assert sent[1:3] == [
        ("Bearer open-SECRET", f"id=cake-SECRET; lang={language}") for language in ("en", "da")
    ]
    assert sent[5] == (None, "id=local")
    assert "SECRET" not in str([sent[0], sent[3], sent[4]])


async def test_a_proxy_gets_no_headers_in_the_clear(start, origin, give_headers):
    give_headers("[127.0.0.1]\nCookie: id=local")
    async with start(HTTP_PROXY=origin.base) as parkour:
        await parkour.read(origin.base)
    assert origin.requests[0].headers["Cookie"] is None


@pytest.mark.parametrize("status", [200, 500])
async def test_a_page_that_shows_its_request_shows_no_secret(
    parkour, origin, give_headers, caplog, status
):
    give_headers(FILE)
    caplog.set_level(logging.DEBUG, "parkour_mcp")
    origin.serve(f"{WIKI}/", status=302, headers={"Location": "/echo?id=cake-SECRET"})
    origin.handle(f"{WIKI}/echo", lambda r: Response(f"<p>Ten open-SECRET {r.headers}", status))
    answer = await parkour.read(f"{WIKI}/")
    assert "Ten " in answer.body and "SECRET" not in answer.text + caplog.text


async def test_nothing_of_a_host_with_headers_goes_to_another_service(
    parkour, origin, give_headers
):
    give_headers(FILE)
    tags = '<meta name="citation_doi" content="10.5555/plan"><meta name="citation_title" content=X>'
    await parkour.read(origin.serve(f"{WIKI}/paper", f"{tags}<p>Our plans."))
    assert "archive.org" not in (await parkour.read(f"{WIKI}/missing")).text
    assert all(url.startswith(WIKI) for url in origin.urls)


@pytest.mark.parametrize(
    ("file", "url", "advice"),
    [
        ("", f"{WIKI}/", "under [wiki.example.org]"),
        (FILE, f"{WIKI}/", "renew the token"),
        (FILE, "http://wiki.example.org/", "only over https"),
        ("Cookie: id=SECRET", f"{WIKI}/", "line 1 stands before"),
        (FILE + "SECRET", f"{WIKI}/", "line 4 is neither"),
        (FILE + "cookie: SECRET", f"{WIKI}/", "line 4 repeats"),
        (FILE + "X-Key: SECRET…", f"{WIKI}/", "section 1 has a header"),
    ],
)
async def test_a_401_says_what_to_do_about_it(parkour, origin, give_headers, file, url, advice):
    give_headers(file)
    answer = await parkour.read(origin.serve(url, status=401))
    assert advice in answer.said("hint") and "SECRET" not in answer.text


async def test_the_file_may_be_saved_in_any_usual_way_and_renewed(parkour, origin, give_headers):
    typed = '# Work\r\n[ HTTPS://Wiki.Example.org/ ]\r\n x=1\r\n  authorization = "B a:b=%" # new'
    for text, encoding in ((FILE, "utf-8-sig"), (typed, "utf-16")):
        give_headers(text, encoding)
        await parkour.read(WIKI)
    sent = [request.headers["Authorization"] for request in origin.requests]
    assert sent == ["Bearer open-SECRET", "B a:b=%"]


def test_any_text_gives_entries_or_faults():
    rng = random.Random(1)
    pieces = [*"[]:=\n\n\r\0\x85é*.#'\" ", "[a.b]\n", "[[::1]:1]\n", "Cookie: a", "SECRET", "99999"]
    for _ in range(2000):
        found = parse_headers("".join(rng.choices(pieces, k=rng.randrange(12))))
        assert "SECRET" not in str([*map(str, found.faults)])
        assert all(value.isprintable() for each in found.entries for value in each.headers.values())


@pytest.mark.parametrize(
    ("asked", "host"), [(f"{WIKI}/plan", "wiki.example.org"), ("https://go.test/a", "id.example")]
)
async def test_a_sign_in_page_names_the_host_that_needs_headers(parkour, origin, asked, host):
    form = "<title>Sign in</title><form><label>Password<input type=password></label></form>"
    sign_in = origin.serve("https://id.example/?back=https%3A%2F%2Fwiki.example.org%2Fplan", form)
    answer = await parkour.read(origin.serve(asked, status=302, headers={"Location": sign_in}))
    assert f"under [{host}]" in answer.said("hint") and "headers.ini" in answer.said("hint")
