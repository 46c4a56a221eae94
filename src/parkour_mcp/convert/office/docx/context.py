"""What all the parts of one Word document share."""

from __future__ import annotations

from parkour_mcp.convert.office.docx.margins import CommentedPassages, Notes
from parkour_mcp.convert.office.docx.numbering import Numbering
from parkour_mcp.convert.office.docx.styles import Styles
from parkour_mcp.convert.office.package import Package


class WordFile:
    def __init__(self, package: Package) -> None:
        self.package = package
        self.main = main = package.main("word/document.xml")
        self.styles = Styles(main.companion_tree("styles"))
        self.numbering = Numbering(main.companion_tree("numbering"))
        self.passages = CommentedPassages()
        settings, labels = main.companion_tree("settings"), set[str]()
        self.footnotes = Notes(main, "footnote", settings, labels)
        self.endnotes = Notes(main, "endnote", settings, labels)
