"""Every source, in the order in which they are offered a URL."""

from parkour_mcp.sources.arxiv.source import Arxiv
from parkour_mcp.sources.base import Source
from parkour_mcp.sources.discourse.source import Discourse
from parkour_mcp.sources.doi.source import Doi
from parkour_mcp.sources.github.source import GitHub
from parkour_mcp.sources.hackernews.source import HackerNews
from parkour_mcp.sources.ietf.source import Ietf
from parkour_mcp.sources.kagi.source import Kagi
from parkour_mcp.sources.mediawiki.source import MediaWiki
from parkour_mcp.sources.packages.source import Packages
from parkour_mcp.sources.pubmed.source import PubMed
from parkour_mcp.sources.reddit.source import Reddit
from parkour_mcp.sources.semantic_scholar.source import SemanticScholar
from parkour_mcp.sources.stackexchange.source import StackExchange

SOURCES: tuple[type[Source], ...] = (
    Arxiv,
    Ietf,
    Doi,
    PubMed,
    SemanticScholar,
    GitHub,
    Packages,
    Reddit,
    HackerNews,
    StackExchange,
    Discourse,
    MediaWiki,
    Kagi,
)
