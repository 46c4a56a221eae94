import os

import pytest
from support.origin import ToOrigin

from parkour_mcp.app import App, Seams
from parkour_mcp.cli.checks import report
from parkour_mcp.settings import Settings


@pytest.fixture
def doctor(origin, tmp_path, capsys):
    async def run(online=False, **env):
        settings = Settings({"PARKOUR_DATA_DIR": str(tmp_path), **env}, tmp_path, tmp_path)
        status = await report(App(settings, seams=Seams(ToOrigin(origin))), online)
        return status, " ".join(capsys.readouterr().out.split())

    return run


async def test_a_plain_installation_is_sound_and_nothing_is_asked_or_written(
    doctor, origin, tmp_path
):
    status, text = await doctor()
    assert status == 0 and "KAGI_API_KEY not set" in text and "python, javascript" in text
    assert "0 tracked" in text and not origin.requests and not list(tmp_path.iterdir())


async def test_keys_and_proxy_passwords_are_never_shown(doctor):
    _, text = await doctor(GITHUB_TOKEN="SECRET", HTTPS_PROXY="me:SECRET@proxy.test:8080")
    assert (
        "GITHUB_TOKEN set" in text
        and "proxy.test:8080" in text
        and "SECRET " not in text.replace("CLIENT_SECRET", "")
    )


@pytest.mark.skipif(os.name != "posix", reason="file modes are POSIX")
async def test_an_exposed_key_file_is_a_problem_and_using_it_tightens_it(doctor, tmp_path):
    path = tmp_path / "parkour_http_token"
    path.write_text("open-sesame\r\n", "utf-16")
    path.chmod(0o644)
    status, text = await doctor()
    assert status == 1 and "readable by others" in text and "sesame" not in text
    assert Settings({}, tmp_path, tmp_path).key("PARKOUR_HTTP_TOKEN") == "open-sesame"
    assert (await doctor())[0] == 0


async def test_a_damaged_shelf_is_a_problem(doctor, tmp_path):
    (tmp_path / "shelf.sqlite3").write_bytes(b"not a database" * 100)
    status, text = await doctor()
    assert status == 1 and "damaged" in text


async def test_online_asks_each_free_service_once(doctor, origin, tmp_path):
    sources = App(Settings({}, tmp_path, tmp_path)).sources
    expected = [probe for source in sources for probe in source.probes()]
    for probe in expected:
        origin.serve(probe.url, b"<html>" if probe.service == "arXiv" else probe.expected)
    status, text = await doctor(online=True, KAGI_API_KEY="k")
    assert status == 1 and "! arXiv answered, but not as expected" in text
    assert text.count("answered as expected") == len(expected) - 1 == len(origin.requests) - 1
    assert not any("kagi" in url or "semanticscholar" in url for url in origin.urls)


@pytest.mark.skipif(os.name != "posix", reason="file modes are POSIX")
async def test_private_hosts_and_their_headers_are_listed_without_the_values(doctor, tmp_path):
    path = tmp_path / "headers.ini"
    path.write_text("[wiki.corp]\nCookie: id=sesame\n[*.corp]\nX-Key: sesame", "utf-8")
    path.chmod(0o644)
    status, text = await doctor(PARKOUR_PRIVATE_HOSTS="Wiki.corp:8443, 10.0.0.0/8")
    assert status == 1 and "sesame" not in text and "readable by others" in text
    assert "refused, but for wiki.corp:8443" in text and "10.0.0.0/8 is not a host" in text
    assert "wiki.corp gets Cookie" in text and "section 2 does not name one host" in text
