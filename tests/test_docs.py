"""The manual says what the product does."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from parkour_mcp import __version__
from parkour_mcp.document.sections import slug

ROOT = Path(__file__).resolve().parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))


def test_the_reference_and_the_transcripts_are_what_the_code_gives():
    command = [sys.executable, ROOT / "scripts" / "write_reference.py", "--check"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_within_the_manual_leads_somewhere(page):
    for path, anchor in re.findall(
        r"\]\(([\w./-]*)#?([\w-]*)\)", re.sub(r"`.*?`", "", prose(page))
    ):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            assert anchor in map(slug, re.findall(r"(?m)^#+ (.*)", prose(target))), (path, anchor)


def test_the_changelog_starts_with_this_version():
    assert re.search(r"(?m)^## (\S+)", prose(ROOT / "CHANGELOG.md"))[1] == __version__
