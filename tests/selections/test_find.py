import re

ROWS = "".join(f"<tr><td>Port {n}<td>{'Closed' if n % 3 else 'open'}" for n in range(300))
PAGE = f"""<h1>Ports</h1><p>Most are <b>closed</b> in winter (see a.b*).</p>
<h2>List</h2><table><tr><th>Name<th>State{ROWS}</table>
<h2>Links</h2><p>See <a href="/closed">the map</a>.</p>"""


async def test_every_match_comes_once_in_order_and_is_counted(parkour, origin):
    answers = [await parkour.read(origin.serve("/", PAGE), find="CLOSED", max_tokens=600)]
    while "next_offset" in answers[-1].front:
        answers.append(await parkour.follow(answers[-1]))
    assert len(answers) > 1 and {answer.front["total_matches"] for answer in answers} == {201}
    assert all(answer.body.count("| Name | State |") == 1 for answer in answers)
    ports = re.findall(r"Port (\d+)", "".join(answer.body for answer in answers))
    assert ports == [str(n) for n in range(300) if n % 3]
    assert "List" in answers[0].body and "in winter" in answers[0].body


async def test_the_text_is_literal_and_may_cross_markup(parkour, origin):
    url = origin.serve("/", PAGE)
    counts = {"a.b*": 1, "are closed in": 1, "See the map": 1, "P.rt": 0}
    for text, count in counts.items():
        assert (await parkour.read(url, find=text)).front["total_matches"] == count


async def test_no_match_leads_to_a_search(parkour, origin):
    answer = await parkour.read(origin.serve("/", PAGE), find="winters")
    assert answer.front["total_matches"] == 0 and "in winter" in (await parkour.follow(answer)).body


async def test_a_caption_is_text_and_its_image_s_address_is_not(parkour, origin):
    figure = "<img src=/metres.png alt=Chart><figcaption>Figure 1: Range (metres)</figcaption>"
    answer = await parkour.read(origin.serve("/", f"<figure>{figure}</figure>"), find="metres")
    assert answer.front["total_matches"] == 1 and "Range (metres)" in answer.body
