"""A diff as a section for each file."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence

from parkour_mcp.document import Builder, code_block
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.envelope.tokens import tokens
from parkour_mcp.net.response import Model
from parkour_mcp.sources.github.writing import count, row

MOST_FILE_PAGES = 3


class ChangedFile(Model):
    filename: str
    status: str = ""
    additions: int = 0
    deletions: int = 0
    previous_filename: str = ""
    patch: str = ""
    blob_url: str = ""


def changes(files: int, additions: int, deletions: int) -> str:
    return f"{count(files, 'file')}, +{additions:,} -{deletions:,}"


def total(files: Sequence[ChangedFile]) -> str:
    added, removed = sum(f.additions for f in files), sum(f.deletions for f in files)
    return changes(len(files), added, removed)


def write_diff(
    builder: Builder,
    files: Sequence[ChangedFile],
    threads: Mapping[str, Sequence[str]] | None = None,
) -> None:
    """`threads` names the review threads on each path."""
    if files:
        builder.heading("Files changed", 2, "files")
    for file in files:
        remarks = (threads or {}).get(file.filename, ())
        status = "" if file.status == "modified" else file.status
        if file.previous_filename:
            status = f"{status} from {file.previous_filename}"
        line = row(file.filename, status, f"+{file.additions} -{file.deletions}")
        entry = f"{line} ~{tokens(file.patch)}"
        if remarks:
            entry += f", {count(len(remarks), 'review thread')}"
        digest = hashlib.sha256(file.filename.encode("utf-8", "replace")).hexdigest()
        builder.anchor(f"diff-{digest}")  # as GitHub's links name a file
        builder.heading(file.filename, 3, file.filename, entry=entry, line=line)
        builder.fields([("Review threads", ", ".join(remarks))])
        builder.text(code_block(file.patch, "diff") if file.patch else _without_patch(file))


def _without_patch(file: ChangedFile) -> str:
    if file.additions or file.deletions:
        return one_line(f"[The diff is too large for the API. The whole file: {file.blob_url}]")
    return "[No changed lines: the file is binary or empty, or only its name or mode changed.]"
