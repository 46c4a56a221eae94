import pytest
from support import Response
from support import github as gh
from support.github import API, RAW, SHA, WEB
from support.office import zipped

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize %d\n"
MEDIA = "https://media.githubusercontent.com/media/harbour/tides"


def refs(*names):
    return [{"ref": f"refs/{name}"} for name in names]


async def test_a_file_costs_no_quota_whatever_its_ref_or_size(parkour, origin):
    lines = "".join(f"line {n}\n" for n in range(1, 200_000))
    origin.handle(f"{RAW}/feature/x/a b.txt", gh.text(lines))
    linked = await parkour.read(f"{WEB}/blob/feature/x/a%20b.txt#L10-L11")
    assert "line 10\n" in linked.body and "line 12" not in linked.body
    called = await parkour.call(
        "github", action="file", query="harbour/tides/a b.txt#L7", ref="feature/x"
    )
    assert called.body.endswith("line 7") and not gh.api_requests(origin)


async def test_a_file_name_stays_a_file_name(parkour, origin):
    origin.handle(f"{RAW}/HEAD/*", gh.text("Some words"))
    await parkour.call("github", action="file", query="harbour/tides/C#/50%?.txt")
    assert origin.urls == [f"{RAW}/HEAD/C%23/50%25%3F.txt"]


async def test_markdown_has_sections_and_links_that_stay_in_the_repository(parkour, origin):
    origin.handle(
        f"{RAW}/main/docs/a.md", gh.text("# A\n\n## Use\n\nSee [b](../b.md).\n\n## End\n")
    )
    answer = await parkour.read(f"{WEB}/blob/main/docs/a.md#use")
    assert f"[b]({WEB}/blob/main/b.md)" in answer.body and "End" not in answer.body


async def test_blame_gives_the_file_and_its_history(parkour, origin):
    gh.serve(
        origin,
        {
            f"{RAW}/main/a.txt": gh.text("Some words"),
            f"{API}/commits?sha=main&path=a.txt": [gh.commit()],
        },
    )
    answer = await parkour.read(f"{WEB}/blame/main/a.txt")
    assert "Some words" in answer.body
    assert "Subtract the datum" in (await parkour.follow(answer, "warning")).body


async def test_a_member_of_an_archive_is_read(parkour, origin):
    origin.serve(f"{RAW}/main/kit.whl", zipped({"kit/a.txt": "Tides."}), content_type="text/plain")
    assert (await parkour.read(f"{WEB}/blob/main/kit.whl", section="kit/a.txt")).body == "Tides."


async def test_a_binary_is_refused_with_its_size(parkour, origin):
    origin.serve(f"{RAW}/main/a.o", b"\x7fELF\r\n\x1a\n\0\0" + bytes(990), content_type="image/png")
    assert "binary file of 1000 bytes" in (await parkour.read(f"{WEB}/blob/main/a.o")).said("error")


async def test_an_lfs_pointer_is_never_shown_as_the_file(parkour, origin):
    origin.handle(f"{RAW}/main/small.txt", gh.text(POINTER % 10))
    origin.handle(f"{MEDIA}/main/small.txt", gh.text("Real words"))
    origin.handle(f"{RAW}/main/model.bin", gh.text(POINTER % 7_000_000_000))
    small = await parkour.read(f"{WEB}/blob/main/small.txt")
    assert "Real words" in small.body and "LFS" in small.said("note")
    large = await parkour.read(f"{WEB}/blob/main/model.bin")
    assert "7.0 GB" in large.body and "oid" not in large.body and "50 MiB" in large.said("warning")
    assert f"{MEDIA}/main/model.bin" not in origin.urls


async def test_the_api_serves_when_the_raw_host_does_not(parkour, origin):
    def large(request):
        if "raw" in request.headers["Accept"]:
            return Response('{"not": parsed', content_type="application/json")
        return Response(gh.entry("big.txt", encoding="none", content=""))

    origin.serve(f"{RAW}/*", status=429)
    gh.serve(
        origin,
        {
            f"{API}/contents/a.txt": gh.entry("a.txt", body="Some words"),
            f"{API}/contents/big.txt": large,
        },
    )
    assert "Some words" in (await parkour.read(f"{WEB}/blob/main/a.txt")).body
    assert '{"not": parsed' in (await parkour.read(f"{WEB}/blob/main/big.txt")).body


async def test_a_link_to_a_file_gives_that_file(parkour, origin):
    origin.handle(f"{RAW}/main/*", gh.text("docs/real.txt"))
    origin.serve(f"{API}/contents/link.txt", gh.entry("docs/real.txt", body="Real words"))
    origin.serve(f"{API}/contents/short.txt", gh.entry("short.txt", body="docs/real.txt"))
    link = await parkour.read(f"{WEB}/blob/main/link.txt")
    assert "Real words" in link.body and "symbolic link" in link.said("note")
    assert "note" not in (await parkour.read(f"{WEB}/blob/main/short.txt")).front


async def test_a_link_to_a_directory_can_be_followed_inside_the_repository(parkour, origin):
    origin.serve(f"{API}/contents/a/in", gh.entry("a/in", "symlink", target="../lib/"))
    origin.serve(f"{API}/contents/a/out", gh.entry("a/out", "symlink", target="../../lib"))
    origin.serve(f"{API}/contents/lib", [gh.entry("lib/ebb.py")])
    assert "ebb.py" in (await parkour.follow(await parkour.read(f"{WEB}/blob/main/a/in"))).body
    assert "leads out" in (await parkour.read(f"{WEB}/blob/main/a/out")).said("note")


async def test_a_submodule_leads_to_its_commit(parkour, origin):
    module = gh.entry("lib", "submodule", submodule_git_url="git@github.com:harbour/moon.git")
    origin.serve(f"{API}/contents/lib", module)
    answer = await parkour.read(f"{WEB}/tree/main/lib")
    assert answer.calls() == [
        ("web_fetch_incisive", {"url": f"https://github.com/harbour/moon/tree/{SHA}"})
    ]


async def test_a_directory_lists_folders_first(parkour, origin):
    entries = [
        gh.entry("a.py", size=2500),
        gh.entry("moon", size=0, download_url=None),
        gh.entry("src", "dir"),
        gh.entry("to", "symlink"),
    ]
    origin.serve(f"{API}/contents", entries)
    answer = await parkour.call("github", action="tree", query="harbour/tides")
    assert answer.body.endswith("- src/\n- a.py (2.5 kB)\n- moon (submodule)\n- to (symlink)")
    assert origin.urls == [f"{API}/contents"]


async def test_a_missing_file_leads_to_its_directory(parkour, origin):
    origin.serve(f"{API}/contents/src", [gh.entry("src/ebb.py")])
    answer = await parkour.call("github", action="file", query="harbour/tides/src/eb.py")
    assert answer.is_error and len(gh.api_requests(origin)) == 1
    assert "ebb.py" in (await parkour.follow(answer, "see_also")).body


@pytest.mark.parametrize("kind", ["heads", "tags"])
async def test_a_ref_with_slashes_is_looked_up(parkour, origin, kind):
    origin.serve(f"{API}/git/matching-refs/*", [])
    origin.serve(
        f"{API}/git/matching-refs/{kind}/fix",
        refs(f"{kind}/fix/c", f"{kind}/fix/cold", f"{kind}/fixed"),
    )
    origin.serve(f"{API}/contents/src?ref=fix/cold", [gh.entry("src/ebb.py")])
    assert "ebb.py" in (await parkour.read(f"{WEB}/tree/fix/cold/src")).body


async def test_a_ref_given_apart_needs_no_look_up(parkour, origin):
    origin.serve(f"{API}/contents/src?ref=fix/cold", [gh.entry("src/ebb.py")])
    answer = await parkour.call("github", action="tree", query="harbour/tides/src/", ref="fix/cold")
    assert "ebb.py" in answer.body and len(origin.requests) == 1


async def test_a_directory_of_over_a_thousand_entries_is_whole_or_says_so(parkour, origin):
    origin.serve(f"{API}/contents/data*", [gh.entry(f"data/{n}") for n in range(1000)])
    origin.serve(f"{API}/contents", [gh.entry("data", "dir")])
    nodes = [{"path": f"day{n}", "type": "blob"} for n in range(1200)]
    origin.serve(f"{API}/git/trees/{SHA}", {"tree": nodes, "truncated": False})
    assert "day1199" in (await parkour.read(f"{WEB}/tree/main/data", search="day1199")).body
    assert "cut the list at 1000" in (await parkour.read(f"{WEB}/tree/main/data2")).said("warning")


def serve_trees(origin):
    folder = {"path": "src", "type": "tree", "sha": SHA}
    origin.serve(f"{API}/git/trees/main", {"tree": [folder, {"path": "a.py", "type": "blob"}]})
    origin.serve(f"{API}/git/trees/{SHA}", {"tree": [{"path": "ebb.py", "type": "blob"}]})


@pytest.mark.parametrize("failure", [Response("", 500), Response("<p>Down"), Response(reset=True)])
async def test_git_trees_stand_in_for_a_listing_that_fails(parkour, origin, failure):
    origin.handle(f"{API}/contents*", failure)
    serve_trees(origin)
    assert "- src/\n- a.py" in (await parkour.read(f"{WEB}/tree/main")).body
    answer = await parkour.call("github", action="tree", query="harbour/tides/src", ref="main")
    assert "- ebb.py" in answer.body and "Git tree" in answer.said("info")
    file = await parkour.read(f"{WEB}/tree/main/a.py")
    assert file.is_error and file.said("error") in answer.said("info")


async def test_a_cut_directory_is_found_when_its_parent_is_cut_too(parkour, origin):
    origin.serve(f"{API}/contents*", [gh.entry(str(n)) for n in range(1000)])
    serve_trees(origin)
    answer = await parkour.read(f"{WEB}/tree/main/src")
    assert "- ebb.py" in answer.body and "warning" not in answer.front


async def test_a_truncated_tree_says_so(parkour, origin):
    nodes = [{"path": "src", "type": "tree"}, {"path": "src/ebb.py", "type": "blob", "size": 9}]
    origin.serve(f"{API}/contents", [gh.entry("src", "dir")])
    origin.serve(f"{API}/git/trees/main?recursive=1", {"tree": nodes, "truncated": True})
    answer = await parkour.follow(await parkour.read(f"{WEB}/tree/main"))
    assert "## src/\n\n- ebb.py (9 B)" in answer.body
    assert "- src/" in (await parkour.follow(answer, "warning")).body


async def test_a_wiki_page_is_read_from_its_source(parkour, origin):
    wiki = "https://raw.githubusercontent.com/wiki/harbour/tides"
    gh.serve(origin, {f"{wiki}/Home.md": gh.text("See [it](Set-up).")})
    missing = await parkour.read(f"{WEB}/wiki/Gone")
    assert "Markdown" in missing.said("error")
    assert f"[it]({WEB}/wiki/Set-up)" in (await parkour.follow(missing)).body


async def test_a_gist_has_a_section_for_each_file_and_comment(parkour, origin):
    gist, raw = "a1" * 16, "https://gist.githubusercontent.com/mara/1/raw/big.txt"
    files = {
        "ebb.py": {"content": "\nsecond\nthird\nfourth", "language": "Python"},
        "Read me.md": {"content": "# Use\n\nRun it."},
        "big.txt": {"content": "The st", "truncated": True, "raw_url": raw},
    }
    origin.serve(
        f"https://api.github.com/gists/{gist}", {"files": files, "comments": 1, "description": None}
    )
    origin.serve(f"https://api.github.com/gists/{gist}/comments", [gh.post("It works.", id=5)])
    origin.handle(raw, gh.text("The start and the end"))
    url = f"https://gist.github.com/mara/{gist}"
    places = {
        "file-read-me-md": "Run it.",
        "file-read-me-md-L3": "Run it.",
        "gistcomment-5": "It works.",
    }
    for fragment, text in places.items():
        assert (await parkour.read(f"{url}#{fragment}")).body.endswith(text)
    assert "```python\nsecond\nthird\n```" in (await parkour.read(f"{url}#file-ebb-py-L2-L3")).body
    assert "the end" in (await parkour.follow(await parkour.read(url))).body


async def test_a_link_to_lines_counts_them_in_the_file_as_written(parkour, origin):
    origin.handle(f"{RAW}/main/a.md", gh.text("---\ntitle: A\n---\nfourth\nfifth\n"))
    answer = await parkour.read(f"{WEB}/blob/main/a.md#L4")
    assert "fourth" in answer.body and "fifth" not in answer.body


async def test_html_in_a_repository_is_source_code(parkour, origin):
    origin.handle(f"{RAW}/main/index.html", gh.text("<!doctype html>\n<script>ebb()</script>\n"))
    assert "<script>ebb()</script>" in (await parkour.read(f"{WEB}/blob/main/index.html")).body


async def test_a_notebook_and_a_source_file_are_read_as_such(parkour, origin):
    cell = {"cell_type": "markdown", "metadata": {}, "source": ["# Neaps\n", "They are small."]}
    notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": [cell]}
    origin.handle(f"{RAW}/main/a.ipynb", gh.text(notebook))
    origin.handle(f"{RAW}/main/a.py", gh.text("def ebb():\n    pass\n"))
    assert "- Neaps" in (await parkour.outline(f"{WEB}/blob/main/a.ipynb")).body
    assert "function ebb (L1-2)" in (await parkour.outline(f"{WEB}/blob/main/a.py")).body
