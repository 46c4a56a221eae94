"""Issue forms and templates: what a repository wants a new issue to say."""

from __future__ import annotations

import asyncio
import re
from dataclasses import dataclass

from parkour_mcp.decoding import decode
from parkour_mcp.document import Builder, Document, code_block
from parkour_mcp.envelope import Front, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.errors import HttpError, NotFound, ParkourError, TooLarge
from parkour_mcp.sources.common import untrusted_yaml
from parkour_mcp.sources.common.attempts import attempt
from parkour_mcp.sources.common.untrusted_yaml import MAX_BYTES, Fields, mapping, mappings, text
from parkour_mcp.sources.github.api import GitHubApi
from parkour_mcp.sources.github.files import decoded
from parkour_mcp.sources.github.models import DirectoryEntry, Repository
from parkour_mcp.sources.github.targets import RAW, Repo, Target, address
from parkour_mcp.sources.github.writing import finish, row

_FOLDER = ".github/ISSUE_TEMPLATE"
_SINGLE_FILES = (".github/ISSUE_TEMPLATE.md", ".github/issue_template.md", "ISSUE_TEMPLATE.md")
_MOST = 20
_FRONT_MATTER = re.compile(rb"(?:\xef\xbb\xbf)?---[ \t\r]*\n(.*?)^---[ \t\r]*$", re.S | re.M)


@dataclass(frozen=True)
class _File:
    name: str
    body: bytes

    @property
    def is_yaml(self) -> bool:
        return not self.name.lower().endswith(".md")

    @property
    def parts(self) -> tuple[bytes, bytes]:
        """Its YAML and its Markdown."""
        if self.is_yaml:
            return self.body, b""
        found = _FRONT_MATTER.match(self.body)
        return (found[1], self.body[found.end() :]) if found else (b"", self.body)


async def folder(api: GitHubApi, repo: Repo) -> list[str]:
    """The names in a repository's own template folder, forms first as in GitHub's chooser."""
    try:
        response = await api.get(repo.api("contents", _FOLDER))
    except NotFound:
        return []
    is_folder = response.body.lstrip().startswith(b"[")  # else a file of that name
    names = [each.name for each in response.json(list[DirectoryEntry])] if is_folder else []
    wanted = [name for name in names if re.fullmatch(r"(?i)[^/]+\.(?:md|ya?ml)", name)]
    return sorted(wanted, key=lambda name: (name.lower().endswith(".md"), name))


def owners_defaults(repo: Repo) -> Repo:
    return Repo(repo.owner, ".github")


async def templates(api: GitHubApi, target: Target) -> Document:
    about = await api.json(target.repo.api(), Repository)
    repo = Repo.parse(about.full_name) or target.repo
    builder, front = Builder(f"Issue templates of {repo}"), Front(type=say("issue templates"))
    if not about.has_issues or about.archived:
        note = say("this repository takes no new issues")
        hint = say("its README may say where to report: {}", repo.call("repo"))
        return finish(builder, front + Front(note=note, hint=hint))
    files, told = await _files(api, repo, about.default_branch)
    loaded = await api.context.workers.run(untrusted_yaml.load_all, [f.parts[0] for f in files])
    for file, fields in zip(files, loaded, strict=True):
        if fields is not None and re.fullmatch(r"(?i)config\.ya?ml", file.name):
            _write_config(builder, fields)
        else:
            _write_template(builder, repo, file, fields)
    if not (files or "warning" in told):
        told += Front(note=say("there are no templates; an issue can be written freely"))
    return finish(builder, front + told)


async def _files(api: GitHubApi, repo: Repo, ref: str) -> tuple[list[_File], Front]:
    front = Front()
    home, names = repo, await folder(api, repo)
    if not names and (names := await folder(api, owners_defaults(repo))):
        home, ref = owners_defaults(repo), "HEAD"
        front += Front(info=say("these are the owner's defaults, from {}", home.safe))
    paths = [f"{_FOLDER}/{name}" for name in names[:_MOST]] or _SINGLE_FILES
    read = _listed_file if names else _raw_file
    replies = await asyncio.gather(*(attempt(read(api, home, ref, path)) for path in paths))
    files = []
    for path, reply in zip(paths, replies, strict=True):
        if not isinstance(reply, ParkourError):
            files.append(_File(path.rpartition("/")[2], reply))
        elif names or not isinstance(reply, NotFound):
            too_large = say("it is larger than {} KiB", MAX_BYTES // 1024)
            why = too_large if isinstance(reply, TooLarge) else reply.cause
            front += Front(warning=say("a template was not loaded: {}", why))
    if len(names) > _MOST:
        rest = home.call("tree").but(query=say("{}/.github/ISSUE_TEMPLATE", home.safe))
        front += Front(warning=say("{} of {} files are shown; all: {}", _MOST, len(names), rest))
    return files if names else files[:1], front


async def _raw_file(api: GitHubApi, repo: Repo, ref: str, path: str) -> bytes:
    return (await api.raw(address(RAW, str(repo), ref, path), MAX_BYTES)).body


async def _listed_file(api: GitHubApi, repo: Repo, ref: str, path: str) -> bytes:
    """A file that is known to exist is worth a request if the raw host will not serve it."""
    try:
        return await _raw_file(api, repo, ref, path)
    except (NotFound, HttpError):
        response = await api.get(repo.api("contents", path), limit=2 * MAX_BYTES)
        return decoded(response.json(DirectoryEntry)) or b""


def _write_config(builder: Builder, fields: Fields) -> None:
    builder.heading("Before you open an issue", 2, "config")
    if text(fields.get("blank_issues_enabled")).lower() == "false":
        builder.text("An issue without a template is not allowed.")
    links = (
        ": ".join(filter(None, (text(each.get(key)) for key in ("name", "about", "url"))))
        for each in mappings(fields.get("contact_links"))
    )
    builder.text("\n".join(f"- {one_line(link)}" for link in links))


def _write_template(builder: Builder, repo: Repo, file: _File, fields: Fields | None) -> None:
    known = fields or {}
    builder.heading(text(known.get("name")) or file.name, 2, file.name)
    builder.fields(
        [
            ("About", text(known.get("description")) or text(known.get("about"))),
            ("Title", text(known.get("title"))),
            ("Type", text(known.get("type"))),
            ("Labels", _listed(known.get("labels"))),
            ("Assignees", _listed(known.get("assignees"))),
            ("Open at", repo.web("issues/new", template=file.name)),
        ]
    )
    if not file.is_yaml:
        builder.text(code_block(decode(file.parts[1]), "markdown"))
    elif fields is None:
        builder.text("[Not valid YAML, or past the bounds on aliases and nesting. As written:]")
        builder.text(code_block(decode(file.body), "yaml"))
    else:
        builder.text("\n".join(map(_form_field, mappings(fields.get("body")))))


def _form_field(field: Fields) -> str:
    attributes, kind = mapping(field.get("attributes")), text(field.get("type"))
    required = _is_on(mapping(field.get("validations")).get("required"))
    several = _is_on(attributes.get("multiple"))
    label = text(attributes.get("label")) or "Note"
    details = [text(attributes.get(key)) for key in ("description", "value")]
    if example := text(attributes.get("placeholder")):
        details.append(f"Example: {example}")
    options = attributes.get("options")
    for option in options if isinstance(options, list) else ():
        needed = _is_on(mapping(option).get("required")) and "required"
        details.append(row(f"- {text(option) or text(mapping(option).get('label'))}", needed))
    head = row(
        f"- {label}", kind != "markdown" and kind, required and "required", several and "multiple"
    )
    lines = (line for detail in details for line in detail.split("\n") if line.strip())
    return "\n  ".join([head, *lines])


def _is_on(value: object) -> bool:
    return text(value).lower() == "true"


def _listed(value: object) -> str:
    return ", ".join(map(text, value)) if isinstance(value, list) else text(value)
