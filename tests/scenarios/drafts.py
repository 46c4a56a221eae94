from support import Response
from support.scenario import Scenario
from support.scholar import DOI, TITLE, indexes, record, registered

URL = "https://example.org/guide"
PAGE = {URL: Response("<title>Guide</title><p>The tides turn twice a day.</p>")}
QUOTING = f'It says that "the tides turn twice a day" ([guide]({URL})).'
BY_TITLE = f"van der Meer, A. (2025). {TITLE}. Coastal Letters, 12(3), 45-67."
SEARCHED = registered() | indexes([record()])

SCENARIOS = [
    Scenario("quotation", "check_draft", {"text": QUOTING}, PAGE, "exact in"),
    Scenario("doi", "check_draft", {"text": f"It moves (doi:{DOI})."}, registered(), TITLE),
    Scenario("title", "research_shelf", {"action": "verify", "query": BY_TITLE}, SEARCHED, DOI),
]
