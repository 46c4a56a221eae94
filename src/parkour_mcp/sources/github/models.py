"""The parts of GitHub's replies that more than one view uses."""

from __future__ import annotations

from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, Field

from parkour_mcp.net.response import Model


def _plausible(time: datetime) -> datetime | None:
    """At the ends of the calendar, a change of time zone overflows."""
    return time if 1970 < time.year < 9999 else None


Time = Annotated[datetime, AfterValidator(_plausible)]


class GitHubUser(Model):
    login: str = ""


class WithName(Model):
    name: str = ""


class Licence(WithName):
    spdx_id: str = ""

    def __str__(self) -> str:
        return self.name if self.spdx_id in ("", "NOASSERTION") else self.spdx_id


class RepositoryName(Model):
    full_name: str


class Repository(RepositoryName):
    description: str = ""
    homepage: str = ""
    language: str = ""
    license: Licence | None = None
    topics: tuple[str, ...] = ()
    default_branch: str = "HEAD"
    stargazers_count: int = 0
    forks_count: int = 0
    open_issues_count: int | None = None
    created_at: datetime | None = None
    pushed_at: datetime | None = None
    archived: bool = False
    private: bool = False
    fork: bool = False
    has_issues: bool = True
    parent: RepositoryName | None = None


class Reactions(Model):
    up: int = Field(0, alias="+1")


class GitHubPost(Model):
    """What issues, pull requests and comments have in common."""

    user: GitHubUser = Field(default_factory=GitHubUser)
    author_association: str = ""
    body: str = ""
    created_at: Time | None = None
    reactions: Reactions | None = None


class Milestone(Model):
    title: str = ""


class PullMark(Model):
    merged_at: datetime | None = None


class GitHubIssue(GitHubPost):
    number: int
    title: str
    state: str
    state_reason: str = ""
    draft: bool = False
    locked: bool = False
    html_url: str = ""
    repository_url: str = ""
    comments: int | None = None
    labels: tuple[WithName | str, ...] = ()
    assignees: tuple[GitHubUser, ...] = ()
    milestone: Milestone | None = None
    type: WithName | str | None = None
    closed_at: datetime | None = None
    merged_at: datetime | None = None
    pull_request: PullMark | None = None

    @property
    def standing(self) -> str:
        if self.merged_at or (self.pull_request and self.pull_request.merged_at):
            return "merged"
        return self.state

    @property
    def full_standing(self) -> str:
        reason = "draft" if self.draft else self.state_reason.replace("_", " ")
        return f"{self.standing} ({reason})" if reason else self.standing

    @property
    def label_names(self) -> str:
        return ", ".join(each if isinstance(each, str) else each.name for each in self.labels)


class DirectoryEntry(Model):
    """A file, directory, symbolic link or submodule, as `/contents` gives it."""

    name: str
    path: str
    type: str
    sha: str = ""
    size: int = 0
    download_url: str = ""
    encoding: str = ""
    content: str = ""
    target: str = ""
    submodule_git_url: str = ""
