"""The answer for a GitHub page that cannot be had from an API, with the nearest that can."""

from __future__ import annotations

from typing import NoReturn

from parkour_mcp.envelope import Front, NextCall, ident, say
from parkour_mcp.errors import Unreadable
from parkour_mcp.sources.github.api import GitHubApi
from parkour_mcp.sources.github.targets import Target
from parkour_mcp.sources.github.writing import fetch


async def unserved(api: GitHubApi, target: Target) -> NoReturn:
    repo, rest = target.repo, target.rest
    cause = say("no API that Parkour reads serves this GitHub page, and its pages are not scraped")
    hint = say(
        "repositories, files, issues, pull requests, commits, releases and gists can be read"
    )
    if repo.name:
        hint = say("the repository can be read: {}", repo.call("repo"))
    match rest if repo.name else ():
        case ("discussions", *_):
            hint = say("the latest discussions can be read: {}", fetch(repo.web("discussions")))
        case ("actions", *_):
            hint = say("the latest runs can be read: {}", fetch(repo.web("actions")))
        case ("archive" | "zipball" | "tarball", *_):
            cause = say("an archive cannot be read")
            hint = say("read its files one by one: {}", repo.call("tree"))
        case ("pull", number, *_) if number.isdecimal():
            hint = say("the pull request can be read: {}", fetch(repo.web("pull", number)))
        case ("wiki", *_):
            hint = say("a wiki's pages can be read: {}", fetch(repo.web("wiki")))
    if not repo.name and rest[:1] + rest[2:3] == ("orgs", "discussions"):
        hint = say("an organisation's discussion is read as github.com/OWNER/REPO/discussions/N")
    advisory = ident(rest[-1] if rest else "", r"GHSA(?:-[a-z0-9]{4}){3}")
    elsewhere = advisory and NextCall("packages", action=say("advisory"), query=advisory)
    raise Unreadable(cause, hint, front=Front(see_also=elsewhere))
