from support import github as gh
from support.github import API, SHA, WEB


async def test_a_commit_has_its_message_and_the_files_of_every_page(parkour, origin):
    following = "https://api.github.com/repositories/1/commits/abc?page=2"
    origin.handle(f"{API}/commits/abc", gh.paged(gh.commit(files=[gh.changed()]), following))
    origin.serve(following, gh.commit(files=[gh.changed("NEWS", patch="+Colder now")]))
    whole = await parkour.read(f"{WEB}/commit/abc")
    assert whole.body.startswith(f"# Subtract the datum\n\nCommit: {SHA}\nAuthor: Mara Quay")
    assert "It was left in." in whole.body and gh.PATCH in whole.body
    assert (await parkour.read(f"{WEB}/commit/abc", section="NEWS")).body.endswith(
        "+Colder now\n```"
    )


async def test_a_history_keeps_its_ref_path_and_author_from_page_to_page(parkour, origin):
    asked = f"{API}/commits?sha=main&path=src&author=mara"
    origin.handle(asked, gh.paged([gh.commit()], f"{asked}&page=2"))
    origin.serve(f"{asked}&page=2", [gh.commit("An older one")])
    answer = await parkour.read(f"{WEB}/commits/main/src?author=mara")
    assert "An older one" in (await parkour.follow(answer)).body


async def test_a_comparison_without_a_base_starts_at_the_default_branch(parkour, origin):
    gh.serve(origin, {API: gh.repository(), f"{API}/compare/main...mara:fix/x": gh.comparison()})
    answer = await parkour.read(f"{WEB}/compare/mara:fix/x?expand=1")
    assert answer.front["status"] == "ahead" and "warning" not in answer.front
    assert "Subtract the datum" in answer.body and gh.PATCH in answer.body


async def test_a_comparison_announces_what_the_api_leaves_out(parkour, origin):
    files = [gh.changed(f"f{n}") for n in range(300)]
    origin.serve(f"{API}/compare/a...b", gh.comparison(total_commits=400, behind_by=2, files=files))
    origin.serve(f"{API}/compare/a...b?page=1", gh.comparison(commits=[gh.commit("The first")]))
    answer = await parkour.read(f"{WEB}/compare/a..b")
    assert all(text in answer.said("warning") for text in ("300 files", "1 of 400", "merge base"))
    assert "The first" in (await parkour.follow(answer, "warning")).body


async def test_releases_are_sections_named_by_their_tags(parkour, origin):
    old = gh.release("v1.0", name="First light", body="It begins.", prerelease=True)
    origin.handle(f"{API}/releases", gh.paged([gh.release(), old], f"{API}/releases?page=2"))
    origin.serve(f"{API}/releases?page=2&per_page=2", [gh.release("v0.1")])
    answer = await parkour.call("github", action="releases", query="harbour/tides", limit=2)
    assert "v0.1" in (await parkour.follow(answer)).body
    one = await parkour.read(f"{WEB}/releases", section="v1.0")
    assert one.body.endswith("## v1.0: First light (prerelease)\n\nIt begins.")


async def test_one_release_has_sections_and_assets(parkour, origin):
    asset = {"name": "tides.zip", "size": 2_000_000, "download_count": 1}
    origin.serve(f"{API}/releases/tags/cli/v2", gh.release("cli/v2", assets=[asset]))
    url = f"{WEB}/releases/tag/cli%2Fv2"
    assert "- tides.zip (2.0 MB, 1 download)" in (await parkour.read(url)).body
    assert (await parkour.read(url, section="Fixed")).body.endswith("Neap tides are right.")


async def test_tags_stand_in_for_missing_releases(parkour, origin):
    tags = [{"name": "v1", "commit": {"sha": SHA}}]
    gh.serve(origin, {f"{API}/releases": [], f"{API}/tags": tags, f"{API}/commits/v1": gh.commit()})
    assert "- v1" in (await parkour.follow(await parkour.read(f"{WEB}/releases"))).body
    bare = await parkour.read(f"{WEB}/releases/tag/v1")
    assert "Subtract" in (await parkour.follow(bare, "see_also", 1)).body
