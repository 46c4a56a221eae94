import asyncio
import contextlib
import gzip
import ssl

import pytest
from support import Response, connect

from parkour_mcp.app import Seams
from parkour_mcp.net.urls import normalise

MIB = 1 << 20
PRIVATE = {"MCP_ALLOW_PRIVATE_IPS": "1"}


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("<>", "empty"),
        ("ftp://example.org/", "scheme ftp"),
        ("javascript:alert(1)", "scheme javascript"),
        ("file:///etc/hosts", "local files"),
        ("/etc/hosts", "local files"),
        (r"C:\notes.txt", "local files"),
        ("https://", "not a valid URL"),
        ("two words", "not a valid URL"),
        ("https://example.org:port/", "not a valid URL"),
    ],
)
async def test_a_bad_url_names_its_fault(parkour, origin, url, cause):
    assert cause in (await parkour.read(url)).said("error")
    assert not origin.requests


async def test_no_scheme_means_https_and_the_request_is_honest(parkour, origin):
    origin.serve("https://example.org:8443/a", "<p>Text.</p>")
    assert (await parkour.read(" example.org:8443/a ")).front[
        "source"
    ] == "https://example.org:8443/a"
    headers = origin.requests[0].headers
    assert headers["User-Agent"].startswith("Parkour/")
    assert headers["Accept"].startswith("text/markdown")


@pytest.mark.parametrize("typed", ["git@example.org:a/b.git", "git+https://example.org/a/b.git"])
async def test_a_clone_address_means_its_web_page(parkour, origin, typed):
    origin.serve("https://example.org/a/b.git", "<p>Text.</p>")
    assert (await parkour.read(typed)).body == "Text."


async def test_a_server_that_rejects_markdown_is_asked_for_html(parkour, origin):
    url = origin.handle(
        "/",
        lambda r: Response(status=406) if "markdown" in r.headers["Accept"] else Response("<p>Hi."),
    )
    assert (await parkour.read(url)).body == "Hi."


async def test_redirects_and_refreshes_are_followed_with_their_cookies(parkour, origin):
    url = origin.serve("/a", status=302, headers={"Location": "/b", "Set-Cookie": "seen=1"})
    origin.serve("/b", "<meta http-equiv=refresh content=\"0; URL='c'\">")
    origin.serve("/c", "<p>Arrived.</p>")
    answer = await parkour.read(url)
    assert (answer.body, answer.front["source"]) == ("Arrived.", origin.base + "/c")
    assert [request.headers["Cookie"] for request in origin.requests] == [None, "seen=1", None]


@pytest.mark.parametrize(
    ("location", "cause"), [("/", "10 redirects"), ("file:///x", "not an http")]
)
async def test_bad_redirects_are_errors(parkour, origin, location, cause):
    url = origin.serve("/", status=301, headers={"Location": location})
    assert cause in (await parkour.read(url)).said("error")


async def test_a_missing_page_hints_at_the_archive_without_fetching_it(parkour, origin):
    url = origin.serve("https://example.org/old", "<h1>Gone fishing</h1>", 410)
    origin.serve(f"https://web.archive.org/web/{url}", "<p>The old text.</p>")
    answer = await parkour.read(url)
    assert "410 Gone" in answer.said("error") and answer.body == "Gone fishing"
    assert origin.urls == [url]
    assert (await parkour.follow(answer)).body == "The old text."


async def test_a_passing_fault_is_retried_once(parkour, origin):
    replies = [Response(status=503), Response("<p>Back.</p>")]
    assert (await parkour.read(origin.handle("/", lambda _: replies.pop(0)))).body == "Back."


async def test_after_a_429_the_host_is_left_alone_for_as_long_as_it_asked(parkour, origin, clock):
    url = origin.serve("/", status=429, headers={"Retry-After": "90"})
    assert "90 s" in (await parkour.read(url)).said("hint")
    clock.seconds += 30
    assert "60 s" in (await parkour.read(url + "other")).said("hint")
    assert len(origin.requests) == 1
    clock.seconds += 61
    assert not (await parkour.read(origin.serve("/", "<p>Open.</p>"))).is_error


async def test_a_large_page_is_read_by_parts_and_not_whole(parkour, origin):
    url = origin.serve("/", "<h1>Big</h1><p>Start.</p><!--" + " " * 6 * MIB + "-->")
    refused = await parkour.read(url)
    assert "5 MiB" in refused.said("error")
    assert "- Big" in (await parkour.follow(refused)).body


async def test_the_limit_counts_decompressed_bytes(parkour, origin):
    url = origin.serve("/", gzip.compress(b"a" * 51 * MIB, 1), headers={"Content-Encoding": "gzip"})
    assert "50 MiB" in (await parkour.outline(url)).said("error")


async def test_a_body_that_breaks_off_is_never_a_partial_answer(parkour, origin):
    url = origin.serve("/", lambda: [b"<p>Half"], headers={"Content-Length": 999})
    assert "broke" in (await parkour.read(url)).said("error")


async def test_binary_content_names_its_type_and_size(parkour, origin):
    url = origin.serve("/", b"\x89PNG\r\n\x1a\n" + bytes(92), content_type="image/png")
    error = (await parkour.read(url)).said("error")
    assert "image/png" in error and "100 bytes" in error


async def test_the_deadline_names_the_slow_step(start, origin):
    url = origin.handle("/", lambda _: origin.closing.wait() and Response())
    async with start(deadline=0.3) as parkour:
        assert "while fetching from 127.0.0.1" in (await parkour.read(url)).said("error")


async def test_a_certificate_is_checked_and_a_companys_authority_can_be_added(secure, tmp_path):
    url, der = secure.serve("/", "<p>Secure.</p>"), tmp_path / "exported.cer"
    der.write_bytes(ssl.PEM_cert_to_DER_cert(secure.certificate.read_text("ascii")))

    async def read(**env):
        async with connect(tmp_path, PRIVATE | {k: str(v) for k, v in env.items()}) as parkour:
            return await parkour.read(url)

    refused = await read()
    assert "not trusted" in refused.said("error") and "PARKOUR_CA_FILE" in refused.said("hint")
    assert (await read(SSL_CERT_FILE=secure.certificate)).body == "Secure."
    assert (await read(PARKOUR_CA_FILE=der)).body == "Secure."
    assert "PEM or DER" in (await read(PARKOUR_CA_FILE=__file__)).said("error")


@pytest.mark.parametrize("how", ["cancelled", "stalled"])
async def test_a_download_that_is_given_up_closes_its_connection(tmp_path, how):
    began, closed = asyncio.Event(), asyncio.Event()

    async def serve(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n<p>The start")
        began.set()
        with contextlib.closing(writer), contextlib.suppress(ConnectionError):
            await reader.read()
        closed.set()

    seams = Seams(deadline=60 if how == "cancelled" else 1)
    async with (
        await asyncio.start_server(serve, "127.0.0.1", 0) as server,
        connect(tmp_path, PRIVATE, seams) as parkour,
        asyncio.timeout(20),
    ):
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/"
        call = asyncio.create_task(parkour.read(url))
        await began.wait()
        if how == "cancelled":
            call.cancel()
        await closed.wait()
        assert how == "cancelled" or "timed out" in (await call).said("error")


async def test_http_2_is_not_offered_since_its_downloads_cannot_be_stopped(secure, tmp_path):
    secure.tls.set_alpn_protocols(["h2", "http/1.1"])
    async with connect(tmp_path, PRIVATE | {"PARKOUR_CA_FILE": str(secure.certificate)}) as parkour:
        assert (await parkour.read(secure.serve("/", "<p>Secure.</p>"))).body == "Secure."


async def test_a_redirect_to_a_fragment_lands_there(parkour, origin):
    origin.serve("/new", "<h2>One</h2><p>First.</p><h2 id=two>Two</h2><p>Second.</p>")
    answer = await parkour.read(origin.serve("/old", status=301, headers={"Location": "/new#two"}))
    assert "Second." in answer.body and "First." not in answer.body
    assert "First." in (await parkour.read(answer.front["source"])).body


async def test_a_refresh_may_lead_to_an_address_with_an_apostrophe(parkour, origin):
    origin.serve("/it's", "<p>Arrived.</p>")
    url = origin.serve("/a", '<meta http-equiv=refresh content="0; url=/it\'s">')
    assert (await parkour.read(url)).body == "Arrived."


async def test_an_address_too_long_to_repeat_gets_no_broken_call(parkour, origin):
    answer = await parkour.read(f"https://example.org/{'a' * 400}")
    assert "Wayback" in answer.said("hint") and not answer.calls()


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("PMID: 123", "https://pubmed.ncbi.nlm.nih.gov/123/"),
        ("pmc45", "https://pmc.ncbi.nlm.nih.gov/articles/PMC45/"),
        ("RFC 9000", "https://www.rfc-editor.org/rfc/rfc9000"),
        ("rfc9000.example", "https://rfc9000.example"),
    ],
)
def test_an_identifier_means_its_page(typed, url):
    assert normalise(typed) == url


@pytest.mark.parametrize("target", ["https://other.example/b", "http://example.org/b"])
async def test_a_page_s_cookies_and_address_do_not_follow_a_redirect_away(start, origin, target):
    url = origin.serve("https://example.org/a", status=302, headers={"Location": target})
    origin.serve(target, "<p>Arrived.</p>")
    async with start() as parkour:
        await parkour.app.context.http.get(url, headers={"Cookie": "id=1", "Referer": url})
    sent = [(each.headers["Cookie"], each.headers["Referer"]) for each in origin.requests]
    assert sent == [("id=1", url), (None, None)]
