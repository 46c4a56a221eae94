import json

import pytest
from support.files import pdf, text

PAGE = """<h1>Trial</h1><p>Intro.</p><h2>Results</h2>
<p>The drug did <b>not</b> reduce deaths in the 1,204 patients, and it’s “safe” — in
<a href="/a_(b)">most eﬀective doses</a><sup><a href="#n">3</a></sup> of 13.5 mg.</p>
<p>Nurses can't give it alone. The mean change was -5 points over 2<sup>53</sup> runs.</p>
<p>Set <code>max_size</code> first. 入冬以后请给水管套上防冻棉套。</p>
<p>The gel is non-toxic and sugar-free. It holds .5 g of H<sub>2</sub>O per 1 000 000 cells.</p>
<p>Wait 10-20 days—then stop. Deaths fell by 7% overall. <del>Double the dose at night.</del></p>
<p>Compute <code>a * b</code> or <code>c | d</code>, then push with <code>--force</code> set.</p>
<p>In 2019 500 people came at time t to No. 5 today.<sup>2</sup> It is 4 m<sup>2</sup> wide.</p>
<p>Take it without any food. Das Mittel ist nicht sehr wirksam.</p>
<table><tr><th>Arm<th>Deaths<tr><td>Placebo<td>41</table>"""


@pytest.mark.parametrize(
    ("quotation", "verdict"),
    [
        ("The drug did not reduce deaths in the 1,204 patients", "exact"),
        ('"The drug  did **not**\nreduce deaths"', "exact"),
        ('it\'s "safe" - in most effective doses of 13.5 mg.', "exact"),
        ("The drug did not reduce deaths ... in most effective doses", "exact"),
        ("… reduce deaths […] patients …", "exact"),
        ("Set max_size first.", "exact"),
        ("请给水管套上防冻棉套", "exact"),
        ("The drug did reduce deaths in the 1,204 patients", "close"),
        ("The drug did ... reduce deaths in the 1,204 patients", "close"),
        ("The drug did not reduce deaths in the 1,240 patients", "close"),
        ("The drug did not reduce deaths in the 1.204 patients", "close"),
        ("in most effective doses of 3.5 mg", "close"),
        ("in most effective doses of 13", "close"),
        ("Nurses can", "close"),
        ("The mean change was 5 points", "close"),
        ("5 points over", "close"),
        ("change was -5 points over 253 runs", "close"),
        ("the drug did not reduce deaths", "close"),
        ("toxic and sugar-free", "close"),
        ("The gel is non-toxic and sugar", "close"),
        ("It holds 5 g", "close"),
        ("It holds .5 g of H2O per 1 000 000 cells", "exact"),
        ("g of H₂O per 1 000", "close"),
        ("000 cells", "close"),
        ("Wait 10", "close"),
        ("20 days", "close"),
        ("Wait 10–20 days", "exact"),
        ("then stop.", "exact"),
        ("Deaths fell by 7", "close"),
        ("points over 2⁵³ runs", "exact"),
        ("53 runs", "close"),
        ("The mean change was ... 5 points", "close"),
        ("Double the dose at night.", "close"),
        ("Compute a * b or c | d, then push with --force set.", "exact"),
        ("Compute a b or", "close"),
        ("Compute a | b or", "close"),
        ("or c d, then push", "close"),
        ("then push with -force set", "close"),
        ("500 people came ... today.", "exact"),
        ("It is 4 m", "close"),
        ("Nurses ... give it alone", "close"),
        ("Take it ... any food", "close"),
        ("Das Mittel ist ... sehr wirksam", "close"),
        ("| Placebo | 41 |", "exact"),
        ("Placebo | 41", "exact"),
        ("Placebo 41", "exact"),
        ("Surgery cured every one of the patients within a week", "not_found"),
        ("zeppelins", "not_found"),
    ],
)
async def test_verdicts(parkour, origin, quotation, verdict):
    answer = await parkour.read(origin.serve("/", PAGE), quote=quotation)
    assert answer.front["quote"] == verdict


async def test_the_answer_has_the_real_wording_its_place_and_a_link(parkour, origin):
    url = origin.serve("/", PAGE)
    answer = await parkour.read(url, quote="The drug did reduce deaths in the 1,204 patients")
    assert "--- source (Results) ---" in answer.body and "did **not** reduce" in answer.body
    assert 'the quotation has nothing, the source has "not"' in answer.body
    assert f"{url}#:~:text=The%20drug%20did%20not,in%20the%201%2C204%20patients" in answer.body


async def test_a_quotation_is_found_across_slices_and_wrapped_lines(parkour, origin):
    lines = [f"Line {n} of the log says that the level" for n in range(300)]
    url = origin.serve("/log.txt", "\n".join(lines), content_type="text/plain")
    answer = await parkour.read(url, quote=" ".join(lines[140:175]))
    assert answer.front["quote"] == "exact"


async def test_an_invented_quotation_leads_to_a_search(parkour, origin):
    answer = await parkour.read(origin.serve("/", PAGE), quote="Surgery cured all of our patients")
    assert "matched_slices" in (await parkour.follow(answer)).front


async def test_words_that_follow_a_negation_come_with_a_warning(parkour, origin):
    answer = await parkour.read(origin.serve("/", PAGE), quote="reduce deaths in the 1,204")
    assert answer.front["quote"] == "exact" and "negation" in answer.front["warning"]


async def test_a_long_and_repetitive_quotation_stays_in_the_budget(parkour, origin):
    url = origin.serve("/", "<p>" + " ".join(f"ho ho ho w{n}" for n in range(3000)))
    quotation = " ".join(f"ho ho ho {'w' if n % 4 else 'x'}{n}" for n in range(280))
    answer = await parkour.read(url, quote=quotation, max_tokens=400)
    assert answer.front["quote"] == "close" and len(answer.text) < 400 * 4


@pytest.mark.parametrize(
    ("markup", "copied"),
    [
        ('<p>It is rare.<sup><a href="#n">[14]</a></sup> It heals.', "It is rare.[14] It heals."),
        ("<p>It is rare.<sup>14</sup> It heals.", "It is rare.14 It heals."),
        ("<p>It is rare.<sup>14</sup> It heals.", "It is rare. It heals."),
        ("<ol><li>Wash it<li>Dry it</ol>", "Wash it\nDry it"),
        ("<ol><li>Wash it<li>Dry it</ol>", "1. Wash it\n2. Dry it"),
        ("<ul><li>Wash it<li>Dry it</ul>", "• Wash it\n• Dry it"),
        ("<p>If <i>Y</i><sub><i>i</i></sub> has variance σ<sup>2</sup>.", "If Yi has variance σ2."),
        ("<p>Here <code>*</code> is not allowed.", "Here * is not allowed."),
        ("<p>Run:</p><pre class=language-sh>make all</pre>", "Run:\nmake all"),
        ('<p>Press <img src="k.png" alt="the key"> twice now.', "Press twice now."),
        ("<p>Five annotators agreed.", "Five anno-\ntators agreed."),
        ("<p>Five annotators agreed.", "Five anno- tators agreed."),
        ("<p>A well-known effect.", "A well-\nknown effect."),
    ],
)
async def test_what_a_person_copies_is_exact(parkour, origin, markup, copied):
    answer = await parkour.read(origin.serve("/", markup), quote=copied)
    assert answer.front["quote"] == "exact" and "warning" not in answer.front


async def test_a_hyphen_may_be_dropped_only_from_a_pdf(parkour, origin):
    words = "Earlier work on short-form answers."
    copies = {"/a.pdf": (pdf([text(words, 72)]), "exact"), "/a.html": (f"<p>{words}", "close")}
    for path, (body, verdict) in copies.items():
        answer = await parkour.read(origin.serve(path, body), quote=words.replace("-", ""))
        assert answer.front["quote"] == verdict


@pytest.mark.parametrize(
    ("markup", "quotation"),
    [
        ('<p>The flood killed<sup><a href="#n">14</a></sup> people.', "The flood killed 14 people"),
        ("<p>Those with an index<br>&gt; 30 at entry.", "Those with an index 30 at entry."),
        ("<p>The therapist was kind.", "The the rapist was kind."),
        ("<p>Set max_size to nine.", "Set maxsize to nine."),
        ("<p>Here <code>*</code> is not allowed.", "Here is not allowed."),
    ],
)
async def test_a_mark_is_not_taken_for_a_word_or_the_reverse(parkour, origin, markup, quotation):
    assert (await parkour.read(origin.serve("/", markup), quote=quotation)).front[
        "quote"
    ] != "exact"


@pytest.mark.parametrize(
    ("source", "quotation", "left_out"),
    [
        ("It hit &lt;5% of them.", "5% of them.", "<"),
        ("It hit ≥ <b>5%</b> of them.", "5% of them.", "≥"),
        ("It holds if n &gt;= 30 at entry.", "30 at entry.", ">="),
        ("It hit fewer than 5% of them.", "5% of them.", "fewer than"),
        ("It cost up to $40 each.", "$40 each.", "up to"),
        ("A dose of 5 mg/kg daily.", "A dose of 5 mg", "/kg"),
        ("A dose of 5 mg per kilogram.", "A dose of 5 mg", "per kilogram"),
        ("The loss was 5 million.", "The loss was 5", "million"),
        ("The drug failed to cut deaths.", "The drug ... cut deaths.", "failed to"),
        ("The drug failed to cut deaths.", "cut deaths.", "failed to"),
        ("Das Mittel wirkt nicht.", "Das Mittel wirkt", "nicht"),
        (
            "Tea is fine.<h2>Smoke</h2>It harms lungs.",
            "Tea ... harms lungs.",
            "is fine. ## Smoke It",
        ),
    ],
)
async def test_a_cut_that_may_mislead_shows_what_it_left_out(
    parkour, origin, source, quotation, left_out
):
    answer = await parkour.read(origin.serve("/", f"<p>{source}"), quote=quotation)
    assert answer.front["warning"] and f"left out by the quotation ---\n{left_out}\n" in answer.body


@pytest.mark.parametrize(
    ("quotation", "verdict"),
    [
        ('Müller said "stop" 🛑 at once.\nIt is not safe', "exact"),
        (r"M\u00fcller said \"stop\"", "exact"),
        ("It is ... safe to go", "close"),
        ('Möller said "stop" 🛑 at once', "close"),
    ],
)
async def test_json_is_quoted_as_it_reads_or_as_it_is_written(parkour, origin, quotation, verdict):
    body = json.dumps({"log": '🌊 Müller said "stop" 🛑 at once.\nIt is\nnot safe to go.'})
    url = origin.serve("/a.json", body, content_type="application/json")
    answer = await parkour.read(url, quote=quotation)
    assert answer.front["quote"] == verdict and r"M\u00fcller" in answer.body
