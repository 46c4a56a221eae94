from support import Response
from support import pubmed as sample
from support.scenario import Scenario

ROUTES = {
    sample.CITATIONS: Response(sample.citations(sample.citation(ids=sample.IN_PMC))),
    sample.ARTICLES: Response(sample.article_set(sample.article())),
}
EMPTY = {
    sample.CITATIONS: Response(sample.citations()),
    sample.ARTICLES: Response(sample.article_set()),
}

SCENARIOS = [
    Scenario("record", "web_fetch_incisive", {"url": sample.PUBMED}, ROUTES, "turn", empty=EMPTY),
    Scenario("outline", "web_fetch_sections", {"url": sample.PUBMED}, ROUTES, "Methods"),
    Scenario("pmc", "web_fetch_incisive", {"url": sample.PMC}, ROUTES, "We waited", empty=EMPTY),
]
