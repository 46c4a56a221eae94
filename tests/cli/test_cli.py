import io
import json
import os
import shlex
import subprocess
import sys
from contextlib import contextmanager

import httpx2
import mcp
import pytest
from PIL import Image
from support import Answer, Parkour
from support.files import pdf, text

from parkour_mcp import __version__
from parkour_mcp.cli import build_parser, pictures
from parkour_mcp.envelope import Picture

COMMAND = [sys.executable, "-m", "parkour_mcp"]
PAGE = "<h1>Tides</h1><p>Intro.</p><h2>Neap</h2><p>The range is small at Søby.</p>"


@pytest.fixture
def env(tmp_path):
    kept = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    legacy_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    home = dict.fromkeys(("HOME", "USERPROFILE"), str(tmp_path))
    return kept | legacy_locale | home | {"MCP_ALLOW_PRIVATE_IPS": "1"}


@pytest.fixture
def cli(env, tmp_path):
    def run(*arguments, command=COMMAND):
        options = {"capture_output": True, "encoding": "utf-8", "stdin": subprocess.DEVNULL}
        return subprocess.run([*command, *arguments], env=env, cwd=tmp_path, timeout=60, **options)

    return run


async def test_the_commands_print_the_tools_answers(cli, origin, parkour):
    url = origin.serve("/", PAGE)
    expected = (await parkour.read(url, section="Neap")).text + "\n"
    assert cli("read", url, "--section", "Neap").stdout == expected
    assert cli("call", "WebFetchIncisive", f"url={url}", "section=Neap").stdout == expected


async def test_a_local_file_is_readable_from_the_command_line_alone(cli, tmp_path, parkour):
    path = tmp_path / "tide notes.html"
    path.write_text(PAGE, "utf-8")
    assert "- Neap" in Answer(cli("sections", path.name).stdout).body
    assert "Søby" in Answer(cli("read", f"{path}#neap").stdout).body
    for url in (str(path), path.as_uri()):
        assert "local files cannot be read" in (await parkour.read(url)).said("error")


def test_a_failure_goes_to_stderr_with_status_1(cli):
    done = cli("read", "./missing.html")
    assert (done.returncode, done.stdout) == (1, "") and Answer(done.stderr, is_error=True)


def test_the_commands_do_not_import_mcp(cli, origin):
    traced = [sys.executable, "-X", "importtime", "-m", "parkour_mcp"]
    lines = cli("read", origin.serve("/", PAGE), command=traced).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "parkour_mcp.app" in imported
    assert not imported & {"mcp", "playwright", "turbohtml", "yaml", "tree_sitter", "pypdfium2"}


def configured(snippet, client):
    if client == "claude-code":
        return shlex.split(snippet.partition(" -- ")[2], posix=os.name != "nt")
    server = json.loads(snippet)["servers" if client == "vscode" else "mcpServers"]["parkour"]
    return [server["command"], *server["args"]]


def test_a_config_snippet_starts_this_installation(cli):
    clients = ["claude-code", "claude-desktop", "cursor", "vscode"]
    for command in {tuple(configured(cli("config", each).stdout, each)) for each in clients}:
        assert os.path.isabs(command[0])
        assert cli("--version", command=command).stdout == f"{__version__}\n"


def test_the_store_build_of_claude_desktop_has_a_file_of_its_own(tmp_path, monkeypatch, capsys):
    package = tmp_path / "Packages" / "Claude_pzs8sxrjxfjjc"
    package.mkdir(parents=True)
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path))
    options = build_parser().parse_args(["config", "claude-desktop"])
    assert options.run(options) == 0
    assert str(package / "LocalCache" / "Roaming" / "Claude") in capsys.readouterr().err


def test_an_unknown_tool_stops_the_start(cli):
    done = cli("--tools", "web_fetch_section")
    assert done.returncode == 2 and "did you mean web_fetch_sections" in done.stderr


@contextmanager
def serving(env):
    command = [*COMMAND, "--transport", "http", "--port", "0"]
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            yield server.stderr.readline().split()[-1]
        finally:
            server.terminate()


async def test_http_serves_both_generations_and_checks_origin_and_host(env, origin):
    with serving(env) as address:
        for mode in ("auto", "legacy"):
            async with mcp.Client(address, mode=mode) as client:
                assert "Søby" in (await Parkour(client).read(origin.serve("/", PAGE))).body
        for headers, status in (({"Origin": "https://a.test"}, 403), ({"Host": "a.test"}, 421)):
            assert httpx2.post(address, headers=headers, trust_env=False).status_code == status


def test_http_demands_the_token_when_there_is_one(env):
    hello = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    with serving(env | {"PARKOUR_HTTP_TOKEN": "open-sesame"}) as address:
        for token, status in (("wrong", 401), ("open-sesame", 200)):
            accept = "application/json, text/event-stream"
            headers = {"Authorization": f"Bearer {token}", "Accept": accept}
            reply = httpx2.post(address, json=hello, headers=headers, trust_env=False)
            assert reply.status_code == status


def test_http_beyond_loopback_does_not_start_without_a_token(cli):
    done = cli("--transport", "http", "--host", "0.0.0.0")
    assert done.returncode == 2 and "PARKOUR_HTTP_TOKEN" in done.stderr


def test_read_writes_a_picture_to_a_file(cli, tmp_path):
    (tmp_path / "paper.pdf").write_bytes(pdf([text("One.", 72), text("Two.", 72)]))
    done = cli("read", "paper.pdf", "--section", "page=1-2", "--picture", "page.png")
    assert "Two." in Answer(done.stdout).body and "page-2.png" in done.stderr
    for name in ("page.png", "page-2.png"):
        assert (tmp_path / name).read_bytes().startswith(b"\x89PNG")


@pytest.mark.skipif(os.name != "posix", reason="Windows cannot remove a folder that is in use")
def test_it_reads_in_a_removed_folder(cli, origin):
    script = f"mkdir gone && cd gone && rmdir ../gone && exec {shlex.join(COMMAND)} read $0"
    assert "Søby" in cli(origin.serve("/", PAGE), command=["sh", "-c", script]).stdout


def test_read_takes_lists_and_traces_without_credentials(cli, env, origin):
    env["PARKOUR_LOG"] = "debug"
    urls = [origin.serve("/a", PAGE) + "?api_key=SECRET", origin.serve("/b", "<p>A squall.")]
    done = cli("read", *urls, "--search", "squall", "--search", "small range")
    assert "A squall." in Answer(done.stdout).body and "Søby" in done.stdout
    for fact in ("route", "cache", f"{origin.base}/b", "status=200", "format=html", "ms"):
        assert fact in done.stderr
    assert "SECRET" not in done.stderr


def test_a_picture_with_transparency_can_be_written_as_jpeg(tmp_path):
    png = io.BytesIO()
    Image.new("RGBA", (4, 4)).save(png, "PNG")
    assert pictures.write([Picture(png.getvalue(), "image/png", 4, 4)], tmp_path / "a.jpg")
    assert (tmp_path / "a.jpg").read_bytes().startswith(b"\xff\xd8")
