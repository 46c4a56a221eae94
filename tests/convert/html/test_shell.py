import json

from parkour_mcp.convert.html import page
from parkour_mcp.document import Payload


def converted(html):
    return page.convert(Payload(html.encode(), "https://example.org/", "text/html"))


def test_a_script_shell_is_marked():
    assert converted('<div id="root"></div><script src="app.js"></script>').needs_scripts


def test_a_page_cannot_mark_itself():
    html = '<meta name="Parkour:shell" content="1"><meta name="a" content="b"><p>Some text.</p>'
    assert not converted(html).needs_scripts


def test_a_shell_with_only_a_summary_in_its_data_is_still_marked():
    data = json.dumps({"description": "A kettle that boils quickly. " * 10})
    assert converted(f'<script type="application/ld+json">{data}</script>').needs_scripts
