"""A directory's entries, and every file of a repository."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from functools import partial

from parkour_mcp.document import Builder, Document
from parkour_mcp.envelope import Front, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.errors import NotFound, ParkourError
from parkour_mcp.net.response import Model
from parkour_mcp.sources.common.attempts import attempt
from parkour_mcp.sources.github.api import GitHubApi
from parkour_mcp.sources.github.models import DirectoryEntry
from parkour_mcp.sources.github.refs import Place, at_place
from parkour_mcp.sources.github.targets import Repo, Target
from parkour_mcp.sources.github.writing import fetch, finish, list_document, row, size

_MOST_ENTRIES = 1000  # where /contents cuts a directory, without saying so
_LINK_MODE = "120000"


class TreeEntry(Model):
    path: str
    type: str
    mode: str = ""
    size: int = 0
    sha: str = ""


class GitTree(Model):
    tree: tuple[TreeEntry, ...]
    truncated: bool = False


async def directory(
    api: GitHubApi, repo: Repo, place: Place, entries: Sequence[DirectoryEntry]
) -> Document:
    tree = GitTree(tree=tuple(map(_node, entries)), truncated=len(entries) >= _MOST_ENTRIES)
    if tree.truncated and isinstance(uncut := await attempt(_uncut(api, repo, place)), GitTree):
        tree = uncut
    return _listed(repo, place, tree, Front())


async def from_trees(api: GitHubApi, target: Target, failure: ParkourError) -> Document:
    """A directory that `/contents` failed to list. If this fails too, the first failure stands."""
    found = await attempt(at_place(api, target.repo, target.rest, partial(_walk, api, target.repo)))
    if isinstance(found, ParkourError):
        raise failure
    info = say("listed from the Git tree, because {}", failure.cause)
    return _listed(target.repo, *found, Front(info=info))


def _listed(repo: Repo, place: Place, tree: GitTree, front: Front) -> Document:
    nodes = tree.tree
    if tree.truncated:
        front += Front(warning=say("GitHub cut the list at {} entries", len(nodes)))
    if place.path:
        front += Front(hint=say("add an entry's name to this path to read it"))
    else:
        every = fetch(repo.at("find", place.ref))
        front += Front(hint=say("every file, in one list that can be searched: {}", every))
    rows = [_row(each) for each in sorted(nodes, key=lambda each: each.type != "tree")]
    title = row(f"{repo}/{place.path}".rstrip("/"), place.parameter)
    return list_document(title, rows, say("directory"), front)


async def all_files(api: GitHubApi, target: Target) -> Document:
    repo, ref = target.repo, target.tail
    tree = await api.json(repo.api("git/trees", ref, recursive=1), GitTree)
    return await asyncio.to_thread(_file_list, repo, ref, tree)  # up to 100,000 rows


def _file_list(repo: Repo, ref: str, tree: GitTree) -> Document:
    folders: dict[str, list[str]] = {}
    for node in tree.tree:
        if node.type != "tree":
            folder, _, name = node.path.rpartition("/")
            folders.setdefault(folder, []).append(_row(node, name))
    builder = Builder(row(f"Files of {repo}", ref != "HEAD" and ref))
    builder.text("\n".join(folders.pop("", ())))
    for folder in sorted(folders):
        entry = f"{folder}/ ({len(folders[folder])})"
        builder.heading(f"{folder}/", 2, folder, entry=entry)
        builder.text("\n".join(folders[folder]))
    front = Front(type=say("file list"))
    if tree.truncated:
        start = fetch(repo.at("tree", ref))
        cut = say("GitHub truncated the list at {} entries", len(tree.tree))
        front += Front(warning=say("{}; list one directory at a time, from {}", cut, start))
    return finish(builder, front)


async def _uncut(api: GitHubApi, repo: Repo, place: Place) -> GitTree:
    """The trees endpoint has no such cut, but takes a directory's SHA, which its parent knows."""
    if place.path:  # two requests, however deep it lies
        parent = repo.api("contents", place.path.rpartition("/")[0], ref=place.parameter)
        siblings = await attempt(api.json(parent, list[DirectoryEntry]))
        for sibling in siblings if isinstance(siblings, list) else ():
            if sibling.path == place.path and sibling.sha:
                return await api.json(repo.api("git/trees", sibling.sha), GitTree)
    return await _walk(api, repo, place)


async def _walk(api: GitHubApi, repo: Repo, place: Place) -> GitTree:
    """From the root down, with a request for each level."""
    tree = await api.json(repo.api("git/trees", place.ref), GitTree)
    for name in filter(None, place.path.split("/")):
        folders = (each for each in tree.tree if each.type == "tree" and each.path == name)
        if not (sha := next((each.sha for each in folders), "")):
            raise NotFound(say("there is no such directory"))
        tree = await api.json(repo.api("git/trees", sha), GitTree)
    return tree


def _node(entry: DirectoryEntry) -> TreeEntry:
    # In a listing, a submodule passes for a file with nothing to download.
    hollow = entry.type == "file" and not (entry.download_url or entry.size)
    kind = "commit" if hollow or entry.type == "submodule" else "blob"
    mode = _LINK_MODE if entry.type == "symlink" else ""
    kind = "tree" if entry.type == "dir" else kind
    return TreeEntry(path=entry.name, type=kind, mode=mode, size=entry.size)


def _row(node: TreeEntry, name: str = "") -> str:
    line = f"- {name or node.path}"
    if node.type == "tree":
        return one_line(f"{line}/")
    if node.type == "commit":
        return row(line, "submodule")
    return row(line, "symlink" if node.mode == _LINK_MODE else size(node.size))
