"""The address guard: as a pure function, and against servers of our own on loopback."""

import asyncio
from ipaddress import ip_address

import pytest
from support import Origin, connect

from parkour_mcp.app import Seams
from parkour_mcp.errors import Refused
from parkour_mcp.net.guard import Guard, is_public, literal_address

ALLOWED, FORBIDDEN = ip_address("127.0.0.1"), ip_address("127.0.0.2")
NOT_PUBLIC = """0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.169.254 172.16.0.1 192.0.0.9 192.0.2.1
192.168.1.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fe80::1 fec0::1 fd00::1 ff0e::1
2001:db8::1 2001::1 ::ffff:10.0.0.1 ::10.0.0.1 ::ffff:0:a00:1 64:ff9b::a00:1 64:ff9b:1::1
2002:7f00:1::"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_special_addresses_are_not_public(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize(
    "address", ["1.1.1.1", "2606:4700::1", "::ffff:1.1.1.1", "64:ff9b::101:101"]
)
def test_ordinary_addresses_are_public(address):
    assert is_public(ip_address(address))


@pytest.mark.parametrize(
    "host", ["127.1", "2130706433", "0x7f.1", "0177.0.0.1", "127.0.0.1.", "0X7F000001"]
)
def test_odd_spellings_are_understood(host):
    assert literal_address(host) == ALLOWED


@pytest.mark.parametrize("host", ["example.org", "1.2.3.4.5", "256.1.1.1", "09.1", "", "1e3"])
def test_a_name_is_not_an_address(host):
    assert literal_address(host) is None


async def test_one_private_address_among_public_ones_refuses_the_host():
    async def resolver(_):
        return [ip_address("1.1.1.1"), ALLOWED]

    with pytest.raises(Refused):
        await Guard(resolver=resolver).addresses("mixed.test", 443)


@pytest.mark.parametrize(
    "host", ["127.0.0.1", "localhost", "a.localhost", "127.1", "[::ffff:127.0.0.1]"]
)
async def test_loopback_is_refused_by_default(origin, tmp_path, host):
    async with connect(tmp_path) as parkour:
        answer = await parkour.read(f"http://{host}:{origin.server_port}/")
    assert "MCP_ALLOW_PRIVATE_IPS" in answer.said("hint") and not origin.requests


async def test_the_setting_allows_it(origin, tmp_path):
    async with connect(tmp_path, {"MCP_ALLOW_PRIVATE_IPS": "True"}) as parkour:
        assert (await parkour.read(origin.serve("/", "<p>Home.</p>"))).body == "Home."


@pytest.mark.parametrize("kind", ["header", "meta"])
async def test_every_redirect_is_checked(origin, tmp_path, kind):
    with Origin(str(FORBIDDEN)) as inner:
        if kind == "header":
            url = origin.serve("/", status=302, headers={"Location": inner.base})
        else:
            url = origin.serve("/", f'<meta http-equiv=refresh content="0;url={inner.base}">')
        async with connect(tmp_path, seams=Seams(guard=Guard(ALLOWED.__eq__))) as parkour:
            assert "private" in (await parkour.read(url)).said("error")
        assert not inner.requests


async def test_the_checked_address_is_the_one_dialled(origin, tmp_path):
    """The name is unknown to the system, so a second look-up could not have reached the server."""
    answers = [[ALLOWED], [FORBIDDEN]]

    async def rebinding(_):
        return answers.pop(0)

    url = origin.serve(f"http://rebind.localdomain:{origin.server_port}/", "<p>Home.</p>")
    async with connect(tmp_path, seams=Seams(guard=Guard(ALLOWED.__eq__, rebinding))) as parkour:
        assert (await parkour.read(url)).body == "Home."
    assert answers == [[FORBIDDEN]]


async def test_the_next_address_is_tried_when_one_is_down(origin, tmp_path):
    async def resolver(_):
        return [FORBIDDEN, ALLOWED]

    url = origin.serve(f"http://two.test:{origin.server_port}/", "<p>Home.</p>")
    async with connect(tmp_path, seams=Seams(guard=Guard(None, resolver))) as parkour:
        assert (await parkour.read(url)).body == "Home."


async def unknown(_):
    await asyncio.sleep(0)
    raise OSError


async def test_a_failed_look_up_names_dns(tmp_path):
    async with connect(tmp_path, seams=Seams(guard=Guard(resolver=unknown))) as parkour:
        assert "DNS" in (await parkour.read("nowhere.test")).said("error")


async def test_behind_a_proxy_the_url_is_checked_and_an_unknown_name_is_passed_on(origin, tmp_path):
    url = origin.serve("http://intranet.test/", "<p>Through.</p>")
    seams = Seams(guard=Guard(resolver=unknown))
    async with connect(tmp_path, {"http_proxy": origin.base}, seams) as parkour:
        through = await parkour.read(url)
        refused = await parkour.read(origin.base)
    assert through.body == "Through." and "proxy" in through.said("warning")
    assert refused.is_error and origin.urls == [url]


async def test_no_proxy_goes_direct(origin, tmp_path):
    with Origin() as proxy:
        env = {"HTTP_PROXY": proxy.base, "NO_PROXY": "127.0.0.1", "MCP_ALLOW_PRIVATE_IPS": "1"}
        async with connect(tmp_path, env) as parkour:
            assert (await parkour.read(origin.serve("/", "<p>Direct.</p>"))).body == "Direct."
        assert not proxy.requests
