from support import Origin, Response

APP = """<p id=out></p><script>
Promise.allSettled(%s.map(url => fetch(url, {credentials: "include"}).then(reply => reply.text())))
  .then(all => out.textContent = "Got: " + all.map(each => each.value ?? "nothing").join(", "))
</script>"""


def tokens(server):
    return {request.headers["Authorization"] for request in server.requests}


async def test_a_companys_app_is_rendered_and_its_token_goes_nowhere_else(
    chromium, start, origin, secure, give_headers
):
    host = secure.base.partition("//")[2]
    give_headers(f"[{host}]\nAuthorization: Bearer open-SECRET")
    file = origin.serve("/file", "a file")
    secure.serve("/app/", APP % ["data", "/away"])
    secure.serve("/away", status=302, headers={"Location": file})
    secure.handle(
        "/app/data", lambda request: Response(f"the plan for {request.headers['Cookie']}")
    )
    url = secure.serve("/app", status=301, headers={"Location": "/app/", "Set-Cookie": "who=ann"})
    leaving = secure.serve(
        "/leave", status=302, headers={"Location": origin.serve("/", APP % [url])}
    )
    loop = secure.serve("/loop", status=302, headers={"Location": "/loop"})
    async with start(PARKOUR_CA_FILE=str(secure.certificate)) as parkour:
        answer = await parkour.read(url, requires_js=True)
        assert answer.body == "Got: the plan for who=ann, a file"
        assert tokens(secure) == {"Bearer open-SECRET"}
        await parkour.read(leaving, requires_js=True)
        assert tokens(origin) == {None}
        assert "10 redirects" in (await parkour.read(loop, requires_js=True)).text


async def test_only_a_listed_host_is_reached_and_a_public_page_cannot_use_its_token(
    chromium, start, origin, inside, give_headers
):
    host = inside.base.partition("//")[2]
    give_headers(f"[{host}]\nAuthorization: Bearer open-SECRET")
    with Origin("127.0.0.2") as unlisted:
        page = inside.serve("/", APP % ["/data", unlisted.base])
        data = inside.serve("/data", "the plan")
        async with start(PARKOUR_PRIVATE_HOSTS=host) as parkour:
            public = await parkour.read(origin.serve("/", APP % [data]), requires_js=True)
            assert public.body == "Got: nothing" and tokens(inside) == {None}
            assert (await parkour.read(page, requires_js=True)).body == "Got: the plan, nothing"
        assert not unlisted.requests
