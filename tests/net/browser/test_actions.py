"""Action chains, driven by the selectors that answers list."""

import pytest
from support.origin import Response

from parkour_mcp.library.cache import TwoQueues

FORM = """<!doctype html><title>Ferries</title><nav><a href=/about>About</a></nav>
<label>Port <input id="r4821" name=port></label>
<select><option value=1>Monday<option value=2>Tuesday</select>
<button onclick="search()"><b>Find</b> sailings</button><button disabled>Book</button>
<div id=out></div>
<script>function search() {
  const [port, day] = [...document.querySelectorAll("input, select")].map(each => each.value)
  setTimeout(() => out.innerHTML = `<p>Sailing from ${port} on day ${day}.</p>
    <button id=reserve>Reserve</button>`, 300)
}</script>"""


def elements(answer):
    lines = answer.body.partition("selectors for actions ---\n")[2].splitlines()
    return [tuple(line.removeprefix("- ").split(" → ")) for line in lines]


def selector(answer, words):
    return next(selector for description, selector in elements(answer) if words in description)


def click(selector):
    return {"action": "click", "selector": selector}


async def test_a_chain_runs_on_selectors_from_the_previous_answer(parkour, origin):
    url = origin.serve("/", FORM)
    page = await parkour.read(url, requires_js=True)
    assert elements(page)[-1][0] == 'link "About"'
    steps = [
        {"action": "fill", "selector": selector(page, "Port"), "value": 'Dover "East"'},
        {"action": "select", "selector": selector(page, "Tuesday"), "value": "Tuesday"},
        click(selector(page, "Find sailings")),
    ]
    found = await parkour.read(url, actions=steps)
    wait = {"action": "wait", "selector": selector(found, "Reserve")}
    waited = await parkour.read(url, actions=[*steps, wait])
    assert 'Sailing from Dover "East" on day 2.' in waited.body and "warning" not in waited.front

    two = await parkour.read(url, requires_js=True, max_elements=2)
    assert len(elements(two)) == 2 and "2 of 5" in two.said("elements")
    assert not elements(await parkour.read(url, requires_js=True, max_elements=0))


async def test_every_listed_selector_means_its_own_element(parkour, origin):
    url = origin.serve(
        "/",
        """<div><button>Add</button><button>Add</button><button>Add all</button></div>
        <button id=twice>Say "a\\b"</button><button id=twice>Add to cart</button><button>Go</button>
        <button>Go on</button><button aria-label='It&apos;s "x"'></button><x-box></x-box><p id=log>
        <script>
        const root = document.querySelector("x-box").attachShadow({mode: "open"})
        root.innerHTML = "<button>Add</button><div><button>Add</button></div>"
        const all = [...document.querySelectorAll("button"), ...root.querySelectorAll("button")]
        all.forEach((button, n) => button.onclick = () => log.append(n))
        </script>""",
    )
    listed = elements(await parkour.read(url, requires_js=True))
    answer = await parkour.read(url, actions=[click(selector) for _, selector in listed])
    assert "0123456789" in answer.body


async def test_press_scroll_and_a_new_window(parkour, origin):
    origin.serve("/found", "<p>Found it.</p><a target=_blank href=/feed>Feed</a>")
    origin.serve(
        "/feed",
        """<p style="height: 3000px">First batch.</p>
        <script>onscroll = () => document.body.append("Second batch.")</script>""",
    )
    url = origin.serve("/", "<form action=/found><input name=q></form>")
    steps = [
        {"action": "fill", "selector": "input", "value": "a&b"},
        {"action": "press", "value": "Enter"},
        click("text=Feed"),
        {"action": "scroll"},
    ]
    answer = await parkour.read(url, actions=steps)
    assert origin.base + "/found?q=a%26b" in origin.urls
    assert "Second batch." in answer.body and answer.front["source"] == origin.base + "/feed"


async def test_a_window_that_closes_gives_way_to_its_opener(parkour, origin):
    origin.serve("/ask", "<p>Asking.</p><script>setTimeout(close, 100)</script>")
    origin.serve("/home", "<p>Home port.</p><button onclick=\"window.open('/ask')\">Ask</button>")
    url = origin.serve("/", '<meta http-equiv=refresh content="1; url=/home"><p>Moved.</p>')
    assert "Home port." in (await parkour.read(url, requires_js=True)).body
    answer = await parkour.read(origin.base + "/home", actions=[click("button")])
    assert "Home port." in answer.body and origin.base + "/ask" in origin.urls


async def test_a_failed_step_is_named_and_the_page_is_still_returned(parkour, origin):
    url = origin.serve("/", FORM)
    fill = {"action": "fill", "selector": "input", "value": "Calais"}
    for step, cause in [
        (click("#absent"), "nothing matched"),
        (click("button[["), "not valid"),
        (click("text=Book"), "disabled"),
        ({"action": "select", "selector": "select", "value": "Sunday"}, "no such option"),
        ({"action": "press", "value": "Return please"}, "no key's name"),
    ]:
        answer = await parkour.read(url, actions=[fill, step, click("text=Find")])
        assert "step 2 of 3" in answer.said("warning") and cause in answer.said("warning")
        assert '= "Calais"' in answer.body and "Sailing from" not in answer.body


@pytest.mark.parametrize(
    ("step", "said"),
    [
        ({"action": "hover", "selector": "a"}, "actions.1.action must be 'click'"),
        ({"action": "click"}, "actions.1 needs a selector"),
        ({"action": "fill", "selector": "a"}, "actions.1 needs a value"),
    ],
)
async def test_a_bad_step_is_an_error_before_anything_runs(start, origin, step, said):
    async with start() as parkour:
        answer = await parkour.read(origin.serve("/", FORM), actions=[click("a"), step])
    assert said in answer.said("error") and not origin.requests


async def test_follow_ups_never_submit_again(chromium, start, origin, clock, monkeypatch):
    receipt = "<h1>Receipt</h1>" + "<p>Your berth is confirmed for the night crossing.</p>" * 90
    origin.handle("/order", Response(receipt))
    url = origin.serve("/", "<form method=post action=/order><button name=n value=1>Buy</button>")
    chain = {"actions": [click("button")]}

    def orders():
        return [request.body for request in origin.requests if request.method == "POST"]

    monkeypatch.setattr(TwoQueues.__init__, "__defaults__", (1,))  # room for one entry
    async with start() as parkour:
        first = await parkour.read(url, **chain, max_tokens=500)
        clock.seconds += 86_400
        assert "confirmed" in (await parkour.follow(first)).body
        assert "confirmed" in (await parkour.read(url, **chain, search="berth")).body
        nothing = await parkour.read(url, **chain, search="zebra")
        assert "confirmed" in (await parkour.follow(nothing)).body

        await parkour.read(origin.serve("/other", "<p>Evicts it.</p>"))
        assert (await parkour.follow(first)).is_error
        lost = await parkour.read(url, **chain, search="berth")
        assert "not run again" in lost.said("error") and orders() == [b"n=1"]
        assert "confirmed" in (await parkour.follow(lost)).body and len(orders()) == 2
    async with start() as restarted:
        assert (await restarted.follow(first)).is_error and len(orders()) == 2
