"""Rendering pages in a real browser, behind the address guard. Playwright loads on first use."""

from parkour_mcp.net.browser.job import Job, NotAPage, Rendering, Shot, Step
from parkour_mcp.net.browser.pool import Browser

__all__ = ["Browser", "Job", "NotAPage", "Rendering", "Shot", "Step"]
