"""The shelf's file: where it is, who shares it, and what it survives."""

import asyncio
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from support import connect
from support.scholar import DOI, TITLE, registered

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def store(tmp_path):
    return tmp_path / "data" / "shelf.sqlite3"


def put(parkour, doi=DOI, **arguments):
    query = json.dumps({doi: {"title": TITLE, "authors": ["Meer, A."]}})
    return parkour.call("research_shelf", action="import", query=query, **arguments)


async def tracked(parkour, **arguments):
    answer = await parkour.call("research_shelf", action="list", **arguments)
    return int(answer.front["shelf"].split()[0])


async def test_projects_and_named_shelves_do_not_mix(parkour, tmp_path, store):
    await put(parkour)
    await put(parkour, "10.1234/b", shelf="../thesis")
    await put(parkour, "10.1234/c", shelf="../thesis")
    shared = {"PARKOUR_DATA_DIR": str(store.parent)}
    async with connect(tmp_path / "elsewhere", shared) as other:
        await other.call("research_shelf", action="clear")
        assert (await tracked(other), await tracked(other, shelf=str(tmp_path))) == (0, 1)
    async with connect(tmp_path, {"PARKOUR_SHELF": "../thesis"}) as named:
        assert await tracked(named) == 2
    assert list(store.parent.iterdir()) == [store]


async def test_memory_stores_nothing(start, store):
    async with start(PARKOUR_SHELF=":memory:") as parkour:
        await put(parkour)
        await put(parkour, shelf="named")
        assert await tracked(parkour) == 1
    assert not store.parent.exists()


async def test_two_servers_share_a_shelf(start):
    async with start() as one, start() as two:
        answers = await asyncio.gather(*(put((one, two)[n % 2], f"10.1234/{n}") for n in range(20)))
        assert not any(answer.is_error for answer in answers)
        assert await tracked(one) == await tracked(two) == 20


async def test_a_locked_store_holds_up_nothing_else(parkour, origin, store):
    await put(parkour)
    with closing(sqlite3.connect(store, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        waiting = asyncio.create_task(put(parkour, "10.1234/b"))
        assert "Ebb" in (await parkour.read(origin.serve("/", "<p>Ebb</p>"))).body
        assert not waiting.done()
    assert "2 tracked" in (await waiting).front["shelf"]


async def test_a_paper_is_read_while_another_call_waits_for_the_lock(parkour, origin, store):
    origin.routes |= registered()
    await put(parkour, "10.1234/a")
    with closing(sqlite3.connect(store, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        waiting = asyncio.create_task(put(parkour, "10.1234/b"))
        answer = await parkour.read(DOI)
        assert TITLE in answer.body and "locked" in answer.said("warning")
        assert not waiting.done()
    await waiting


def test_a_kill_loses_no_acknowledged_entry(tmp_path, store):
    script = """
import asyncio, itertools, json
from parkour_mcp.app import App
from parkour_mcp.settings import Settings
async def main():
    toolbox = App(Settings.from_environment()).toolbox
    for n in itertools.count():
        query = json.dumps({f"10.1234/{n}": {"title": "T"}})
        answer = await toolbox.call("research_shelf", {"action": "import", "query": query})
        print("failed" if answer.is_error else f"10.1234/{n}", flush=True)
asyncio.run(main())
"""
    env = os.environ | {"PARKOUR_DATA_DIR": str(store.parent), "PARKOUR_SHELF": "killed"}
    command = [sys.executable, "-c", script]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as child:
        acknowledged = [child.stdout.readline().strip() for _ in range(15)]
        child.kill()
        acknowledged += [line.strip() for line in child.stdout if line.endswith("\n")]
    with closing(sqlite3.connect(store)) as database:
        assert {name for (name,) in database.execute("SELECT name FROM names")} >= {*acknowledged}


def sql(statement):
    def spoil(store):
        with closing(sqlite3.connect(store)) as database:
            database.executescript(statement)

    return spoil


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda store: store.write_bytes(b"my notes " * 100), "damaged"),
        (lambda store: store.write_bytes(store.read_bytes()[:9000]), "damaged"),
        (lambda store: store.write_bytes(store.read_bytes()[:-4096] + b"x" * 4096), "damaged"),
        (sql("UPDATE entries SET record = '{'"), "damaged"),
        (sql("PRAGMA application_id = 7"), "damaged"),
        (sql("PRAGMA user_version = 3"), "newer"),
    ],
)
async def test_a_bad_store_is_left_untouched_and_reading_goes_on(
    start, origin, store, spoil, cause
):
    origin.routes |= registered()
    async with start() as parkour:
        await put(parkour)
    spoil(store)
    before = store.read_bytes()
    async with start() as parkour:
        answer = await parkour.read(DOI)
        assert TITLE in answer.body and cause in answer.said("warning")
        assert cause in (await parkour.call("research_shelf", action="list")).front["error"]
        assert (await put(parkour)).is_error
        verified = await parkour.call("research_shelf", action="verify", query=DOI)
        assert verified.front["result"] == "1 found"
    assert store.read_bytes() == before


async def test_an_unwritable_folder_is_reported(parkour, origin, store):
    origin.routes |= registered()
    store.parent.write_bytes(b"a file is in the way")
    answer = await parkour.read(DOI)
    assert TITLE in answer.body and "PARKOUR_DATA_DIR" in answer.said("warning")
    assert "shelf" not in answer.front


@pytest.mark.parametrize("form", ["store", "export"])
async def test_version_1_still_opens(shelf, store, form):
    """Released files: never edit these fixtures."""
    exported = (FIXTURES / "export-1.json").read_text("utf-8")
    if form == "store":
        store.parent.mkdir()
        sql((FIXTURES / "store-1.sql").read_text("utf-8"))(store)
    else:
        await shelf("import", exported, shelf="kept")
    now = json.loads((await shelf("export", "json", shelf="kept")).body)
    for bucket in ("active", "retracted"):
        for name, record in json.loads(exported)[bucket].items():
            assert record.items() <= now[bucket][name].items()
    for name in ("arXiv:2401.01234", "PMID:123", "https://code.example/tidelib", "10.1234/gone"):
        assert not (await shelf("confirm", name, shelf="kept")).is_error


@pytest.fixture
def released(store):
    """The file that commit e9bee36 wrote, and its exports of the shelf `kept`. Never edit them."""
    store.parent.mkdir()
    shutil.copy(FIXTURES / "store-1.sqlite3", store)
    return json.loads((FIXTURES / "store-1-exports.json").read_text("utf-8"))


async def assert_whole(shelf, released):
    for query, before in released.items():
        answer = await shelf("export", query, shelf="kept")
        assert answer.body == before["body"].replace('"version": 1,', '"version": 2,', 1), query
        assert answer.front_text == before["front"], query
    assert (await shelf("list", shelf="other")).front["shelf"].startswith("1 tracked")


def version_of(store):
    with closing(sqlite3.connect(store)) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


async def test_a_released_store_is_upgraded_whole(shelf, store, released):
    await assert_whole(shelf, released)
    assert version_of(store) == 2


async def test_two_servers_upgrade_it_at_once(start, released):
    async with start() as one, start() as two:
        assert await asyncio.gather(*(tracked(each, shelf="other") for each in (one, two))) == [
            1,
            1,
        ]


async def test_a_kill_halfway_through_the_upgrade_loses_nothing(shelf, store, released):
    # With so small a cache, SQLite has written changed pages to the file by the time it dies.
    script = """
import os, sqlite3, sys
from parkour_mcp.scholar.shelf.schema import upgrade
database = sqlite3.connect(sys.argv[1], isolation_level=None)
database.execute("PRAGMA cache_size = 1")
database.execute("BEGIN IMMEDIATE")
database.set_trace_callback(lambda statement: "CREATE INDEX" in statement and os._exit(9))
upgrade(database, 1)
"""
    more = "SELECT 'filler', hex(randomblob(8)), 0, 0, a.record FROM entries a, names b, names c"
    sql(f"INSERT INTO entries (shelf, key, confirmed, retracted, record) {more}")(store)
    before = store.read_bytes()
    assert subprocess.run([sys.executable, "-c", script, store], check=False).returncode == 9
    assert store.read_bytes() != before and store.with_name(store.name + "-journal").exists()
    await assert_whole(shelf, released)


async def test_an_upgrade_and_a_failing_job_are_undone_together(shelf, store, released):
    before = store.read_bytes()
    assert (await shelf("confirm", "10.1234/absent", shelf="kept")).is_error
    assert store.read_bytes() == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs a symbolic link")
async def test_a_released_store_that_cannot_be_written_is_still_read(shelf, store, released):
    # Permissions do not bind the root user, but without a journal nobody can write.
    store.with_name(store.name + "-journal").symlink_to(store.parent / "absent" / "journal")
    data = store.read_bytes()
    await assert_whole(shelf, released)
    assert "cannot be opened or written" in (await shelf("clear", shelf="kept")).said("error")
    assert store.read_bytes() == data


async def test_one_damaged_record_does_not_stop_the_upgrade(shelf, store, released):
    sql("UPDATE entries SET record = '{' WHERE shelf = 'kept'")(store)
    assert (await shelf("list", shelf="other")).front["shelf"].startswith("1 tracked")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows always has a data folder")
def test_a_user_without_a_home_is_told_why_nothing_is_kept(tmp_path):
    script = """
import pwd, sys
from parkour_mcp.cli import main
pwd.getpwuid = {}.__getitem__  # as for a user id that the system does not list
sys.argv[1:] = ["shelf", "list"]
main()
"""
    homes = ("HOME", "XDG_", "PARKOUR_")
    env = {name: value for name, value in os.environ.items() if not name.startswith(homes)}
    command = [sys.executable, "-c", script]
    done = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)
    assert "no home folder" in done.stderr and "PARKOUR_DATA_DIR" in done.stderr
    assert not list(tmp_path.iterdir())
