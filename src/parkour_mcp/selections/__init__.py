"""The ways of taking a part from documents. Each works on every format and source.

A selection is a value. Its `take` gives what it found as data, and `write` makes that a Reply.
"""

from parkour_mcp.selections.find import Find
from parkour_mcp.selections.inventory import Figures, Links
from parkour_mcp.selections.outline import Outline
from parkour_mcp.selections.quote import Quote
from parkour_mcp.selections.search import Search, Slices
from parkour_mcp.selections.sections import Sections, Whole
from parkour_mcp.selections.view import Pool, View
from parkour_mcp.selections.writer import write

OfSeveral = Search | Find | Quote
"""These take a Pool as well as a View."""
Selection = Whole | Sections | Slices | Outline | Links | Figures | OfSeveral

__all__ = [
    "Figures",
    "Find",
    "Links",
    "OfSeveral",
    "Outline",
    "Pool",
    "Quote",
    "Search",
    "Sections",
    "Selection",
    "Slices",
    "View",
    "Whole",
    "write",
]
