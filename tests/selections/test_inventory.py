import re

PAGE = """<title>Tides</title><nav><a href="/">Home</a></nav><main><h1>Tides</h1>
<p>The sun and the moon pull in one line twice a month, and the range is then at its greatest.</p>
<h2>Neap</h2><p>See <a href="/moon">the moon</a>, and again <a href="/moon">the moon</a>.</p>
<figure><img src="/range.png" alt="Range by day"></figure>
<h2>Heights</h2><table><tr><th>Day<th>Metres<tr><td>Monday<td>4.1</table></main>"""


async def test_links_are_listed_by_section_with_the_navigation(parkour, origin):
    answer = await parkour.outline(origin.serve("/", PAGE), show="links")
    assert answer.front["total_links"] == 2 and f"- [Home]({origin.base}/)" in answer.body
    assert answer.body.endswith(f"--- Neap ---\n- [the moon]({origin.base}/moon)")


async def test_each_figure_and_table_is_listed_with_the_way_to_it(parkour, origin):
    url = origin.serve("/", PAGE)
    names = re.findall(r'section="([^"]+)"', (await parkour.outline(url, show="figures")).body)
    figure, table = [(await parkour.read(url, section=name)).body for name in names]
    assert "Range by day" in figure and "Monday" not in figure and "| Monday | 4.1 |" in table


async def test_many_links_come_in_windows(parkour, origin):
    url = origin.serve("/", "".join(f'<p><a href="/{n}">Port {n}</a>' for n in range(150)))
    first = await parkour.outline(url, show="links")
    both = first.body + (await parkour.follow(first)).body
    assert re.findall(r"\[Port (\d+)", both) == [str(n) for n in range(150)]


async def test_a_missed_table_leads_to_the_list_which_names_it_by_its_caption(parkour, origin):
    url = origin.serve("/", PAGE.replace("<table>", "<table><caption>Tab. 4: Heights</caption>"))
    listed = await parkour.follow(await parkour.read(url, section="Table 1"))
    assert '(section="Table 4")' in listed.body
    assert "no pages" in (await parkour.read(url, section="page=2")).said("note")
