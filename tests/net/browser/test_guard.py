"""Nothing that a page does reaches an address that the guard refuses."""

import socket
from ipaddress import ip_address

import pytest
from support import Origin

from parkour_mcp.net.browser import tab

# Each is an expression that settles once the browser has given the attempt up, or succeeded.
TRAFFIC = {
    "script": "load('script', {src: HOST + '/script'})",
    "stylesheet": "load('link', {rel: 'stylesheet', href: HOST + '/stylesheet'})",
    "frame": "load('iframe', {src: HOST + '/frame', width: 9, height: 9})",
    "fetch": "fetch(HOST + '/fetch', {mode: 'no-cors', method: 'POST', body: 'x'})",
    "redirect": "fetch('/bounce', {mode: 'no-cors'})",
    "socket": "new Promise(done => new WebSocket('ws' + HOST.slice(4) + '/socket').onclose = done)",
    "events": "new Promise(done => new EventSource(HOST + '/events').onerror = done)",
    "worker": "work(`fetch('${HOST}/worker', {mode: 'no-cors'}).finally(() => postMessage(1))`)",
    "worker-socket": "work(`new WebSocket('ws${HOST.slice(4)}/worker-socket').onclose ="
    " () => postMessage(1)`)",
}
PAGE = """<p>Trying.</p><script>
const HOST = "%s"
const load = (tag, properties) => new Promise(done => document.body.append(
  Object.assign(document.createElement(tag), properties, {onload: done, onerror: done})))
const work = code => new Promise(done =>
  new Worker(URL.createObjectURL(new Blob([code]))).onmessage = done)
Promise.allSettled([%s]).then(() => document.body.insertAdjacentHTML("beforeend", "<h2>Done</h2>"))
</script>"""
DONE = [{"action": "wait", "selector": "h2"}]


def serve_attempts(origin, target):
    origin.serve("/bounce", status=302, headers={"Location": target + "/redirect"})
    return origin.serve("/", PAGE % (target, ", ".join(TRAFFIC.values())))


async def test_each_kind_of_traffic_reaches_an_allowed_address_and_no_other(
    parkour, origin, inside
):
    with Origin() as allowed:
        answer = await parkour.read(serve_attempts(origin, allowed.base), actions=DONE)
    assert {url.rpartition("/")[2] for url in allowed.urls} == set(TRAFFIC)
    assert "warning" not in answer.front

    for target in (inside.base, f"http://inside.test:{inside.server_port}"):
        answer = await parkour.read(serve_attempts(origin, target), actions=DONE, refresh=True)
        assert "Done" in answer.body and "guard refused" in answer.said("warning")
    assert not inside.requests


async def test_navigations_are_refused(parkour, origin, inside):
    bounce = origin.serve("/bounce", status=302, headers={"Location": inside.base})
    for url in (inside.base, bounce, inside.base.replace("http:", "https:")):
        answer = await parkour.read(url, requires_js=True)
        assert "127.0.0.2 is a private" in answer.said("error")
        assert "MCP_ALLOW_PRIVATE_IPS" in answer.said("hint")

    leaving = origin.serve(
        "/leaving",
        f"""<p>Still here.</p><script>onload = () => {{
        open("{inside.base}/window"); location = "{inside.base}" }}</script>""",
    )
    stayed = await parkour.read(leaving, requires_js=True)
    assert "Still here." in stayed.body and "tried to leave" in stayed.said("warning")

    links = origin.serve("/links", f"<a href={inside.base}>Direct</a> <a href=/bounce>Round</a>")
    direct = await parkour.read(links, actions=[{"action": "click", "selector": "text=Direct"}])
    assert "step 1 of 1 (click) failed: 127.0.0.2" in direct.said("warning")
    bounced = await parkour.read(links, actions=[{"action": "click", "selector": "text=Round"}])
    assert "127.0.0.2" in bounced.said("error") and "step 1" in bounced.said("info")
    assert not inside.requests


async def test_a_name_that_changes_its_address_is_checked_when_it_is_dialled(
    parkour, inside, names
):
    names.addresses["turncoat.test"] = [ip_address("127.0.0.1"), ip_address("127.0.0.2")]
    answer = await parkour.read(f"http://turncoat.test:{inside.server_port}/", requires_js=True)
    assert "turncoat.test is a private" in answer.said("error") and not inside.requests


async def test_no_udp_and_no_files(parkour, origin, inside, tmp_path, monkeypatch):
    # Pages lose WebRTC before they run. Here they keep it, to show that the launch flags suffice.
    script = tab.script
    monkeypatch.setattr(tab, "script", lambda name: script(name).replace("delete globalThis", ""))
    secret = tmp_path / "secret.html"
    secret.write_text("<p>SECRET</p>", encoding="utf-8")
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind((inside.server_address[0], 0))
        listener.setblocking(False)
        host, port = listener.getsockname()
        url = origin.serve(
            "/",
            f"""<p>Calling.</p><iframe src="{secret.as_uri()}" width=1200 height=800></iframe>
            <a href="{secret.as_uri()}">Open</a><script>
            const call = new RTCPeerConnection({{iceServers: [{{urls: "stun:{host}:{port}"}}]}})
            call.createDataChannel("x"); call.setLocalDescription()
            document.write("Offered.")</script>""",
        )
        answer = await parkour.read(url, actions=[{"action": "click", "selector": "text=Open"}])
        assert "Offered." in answer.body and "SECRET" not in answer.text
        with pytest.raises(BlockingIOError):
            listener.recv(100)
    away = origin.serve("/away", status=302, headers={"Location": secret.as_uri()})
    redirected = await parkour.read(away, requires_js=True)
    assert redirected.is_error and "SECRET" not in redirected.text


async def test_the_users_proxy_is_used_and_the_guard_still_holds(chromium, start, origin):
    origin.serve("http://far.test/", "<body><script>document.write('Through the proxy.')</script>")
    async with start(HTTP_PROXY=origin.base.replace("//", "//me:p%40ss@")) as parkour:
        answer = await parkour.read("http://far.test/", requires_js=True)
        assert "Through the proxy." in answer.body and "weaker" in answer.said("warning")
        assert (await parkour.read("http://inside.test/", requires_js=True)).is_error
    assert origin.urls == ["http://far.test/"]
    assert origin.requests[0].headers["Proxy-Authorization"] == "Basic bWU6cEBzcw=="
