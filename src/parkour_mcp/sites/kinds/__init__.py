"""The kinds of index, the most telling first. A new kind is its module and a line here."""

from parkour_mcp.sites.kinds import (
    book,
    doxygen,
    front_page,
    javadoc,
    llms,
    mdbook,
    mkdocs,
    rustdoc,
    sitemap,
    sphinx,
)

KINDS = (
    sphinx.SEARCH_INDEX,
    sphinx.INVENTORY,
    mkdocs.KIND,
    mdbook.KIND,
    javadoc.KIND,
    doxygen.KIND,
    rustdoc.KIND,
    book.GENERATED,
    llms.KIND,
    book.ANY,
    sitemap.KIND,
    front_page.KIND,
)
