import json

from parkour_mcp.convert.html import page
from parkour_mcp.document import Payload


def meta_of(html):
    return page.convert(Payload(html.encode(), "https://example.org/", "text/html")).meta


def test_a_script_shell_is_marked():
    assert meta_of('<div id="root"></div><script src="app.js"></script>')["parkour:shell"] == "1"


def test_a_page_cannot_mark_itself():
    html = '<meta name="Parkour:shell" content="1"><meta name="a" content="b"><p>Some text.</p>'
    assert meta_of(html) == {"a": "b"}


def test_a_shell_with_only_a_summary_in_its_data_is_still_marked():
    data = json.dumps({"description": "A kettle that boils quickly. " * 10})
    assert "parkour:shell" in meta_of(f'<script type="application/ld+json">{data}</script>')
