"""1,000 mixed calls to one real server process leave no memory, sockets or processes behind."""

import asyncio
import os
import random
import sys

import mcp
import psutil
from support import Parkour, Response
from support.files import docx, image, word_paragraph

PAGE = "<h1>Tides</h1>" + "<h2>Neap</h2><p>The range is small, and the flats stay wet.</p>" * 10
PAGES = 40
FETCH = "web_fetch_incisive"
SELECTIONS = [
    {},
    {"max_tokens": 300},
    {"section": "Neap"},
    {"section": "Spring"},
    {"search": "small range"},
    {"slices": [1, 2]},
    {"quote": "the flats stay dry"},
    {"full_page": True},
    {"refresh": True, "search": "flats"},
    {"search": ["small range", "wet flats"]},
    {"search": "flats", "scope": "site"},
    {"find": "flats"},
    {"quote": "the flats stay wet"},
]


def larger_jobs(url, base):
    return [
        (FETCH, {"url": [url, f"{base}/missing", f"{base}/a.docx"], "max_tokens": 800}),
        (FETCH, {"scope": "read", "search": "flats"}),
        (FETCH, {"url": f"{base}/a.png", "picture": True}),
        (FETCH, {"url": f"{base}/a.docx", "refresh": True}),
        ("web_fetch_sections", {"url": url, "show": "links"}),
        ("check_draft", {"text": f'[It]({url}) says that "the flats stay dry".'}),
    ]


async def mixed_call(parkour, origin, chance):
    url = f"{origin.base}/page/{chance.randrange(PAGES)}"
    kind = chance.random()
    if kind < 0.1:
        failing = chance.choice(["/missing", "/binary", "/broken"])
        assert (await parkour.read(origin.base + failing)).is_error
    elif kind < 0.12:
        call = asyncio.create_task(parkour.read(origin.base + "/never"))
        await asyncio.sleep(0.005)
        call.cancel()
    elif kind < 0.2:
        assert "Neap" in (await parkour.outline(url)).body
    elif kind < 0.3:
        tool, arguments = chance.choice(larger_jobs(url, origin.base))
        assert not (await parkour.call(tool, **arguments)).is_error
    else:
        assert not (await parkour.read(url, **chance.choice(SELECTIONS))).is_error


def holdings(server):
    family = [server, *server.children(recursive=True)]
    handles = server.num_handles() if os.name == "nt" else server.num_fds()
    return server.memory_info().rss / 2**20, handles, len(family)


async def test_a_long_run_leaks_nothing(origin, tmp_path):
    origin.serve("/page/*", PAGE)
    origin.serve("/llms.txt", "# Tides\n\n- [Flats](/page/1)\n- [Neap](/page/2)", content_type=None)
    origin.serve("/a.png", image())
    origin.serve("/a.docx", docx(word_paragraph("Slack water.")))
    origin.serve("/binary", bytes(100), content_type="image/png")
    origin.serve("/broken", b"not gzip", headers={"Content-Encoding": "gzip"})
    origin.handle("/never", lambda _: origin.closing.wait() and Response())
    env = {"MCP_ALLOW_PRIVATE_IPS": "1", "HOME": str(tmp_path), "PARKOUR_DATA_DIR": str(tmp_path)}
    launch = mcp.StdioServerParameters(command=sys.executable, args=["-m", "parkour_mcp"], env=env)
    chance, seen = random.Random(1), []
    others = set(psutil.Process().children())
    async with mcp.Client(launch) as client:
        (server,) = set(psutil.Process().children()) - others
        for _ in range(5):
            for _ in range(50):
                await asyncio.gather(
                    *(mixed_call(Parkour(client), origin, chance) for _ in range(4))
                )
            seen.append(holdings(server))
        family = [server, *server.children(recursive=True)]
    (memory_before, handles_before, _), (memory, handles, processes) = seen[1], seen[-1]
    assert memory - memory_before < 6, seen
    assert handles <= handles_before + 8 and processes <= 4, seen
    assert not psutil.wait_procs(family, timeout=10)[1]
