"""Every source, in the order in which they are offered a URL."""

from parkour_mcp.sources.arxiv import Arxiv
from parkour_mcp.sources.base import Source
from parkour_mcp.sources.discourse import Discourse
from parkour_mcp.sources.doi import Doi
from parkour_mcp.sources.github import GitHub
from parkour_mcp.sources.hackernews import HackerNews
from parkour_mcp.sources.ietf import Ietf
from parkour_mcp.sources.kagi import Kagi
from parkour_mcp.sources.mediawiki import MediaWiki
from parkour_mcp.sources.packages import Packages
from parkour_mcp.sources.papers import Papers
from parkour_mcp.sources.pubmed import PubMed
from parkour_mcp.sources.reddit import Reddit
from parkour_mcp.sources.semantic_scholar import SemanticScholar
from parkour_mcp.sources.stackexchange import StackExchange

SOURCES: tuple[type[Source], ...] = (
    Arxiv,
    Ietf,
    Doi,
    PubMed,
    SemanticScholar,
    Papers,
    GitHub,
    Packages,
    Reddit,
    HackerNews,
    StackExchange,
    Discourse,
    MediaWiki,
    Kagi,
)
