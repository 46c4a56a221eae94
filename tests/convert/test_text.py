import pytest

RFC = """\
Network Working Group                                          A. Keeper
Request for Comments: 99999                                    June 2026

Abstract

   Tides are reported.

Table of Contents

   1. Introduction ....................................................1

   2. Messages . . . . . . . . . . . . . . . . . . . . . . . . . . .   2

1.  Introduction

   The steps are these:

   1.  Open the valve

   2.  Read the gauge

Keeper                       Informational                      [Page 1]
\f
RFC 99999                    Tide Reports                      June 2026

1.1.  A Title That Is Long Enough to Be Carried Over onto Its
      Second Line

   Text about barnacles.

404 Not Found

2.  Messages

   Text.

Appendix A.  Examples

A.1.  A Report

   Text.

Author's Address

   The Harbour
"""
RST = """\
=====
Tides
=====

.. _getting_started:

Using ``gauge``
---------------

Run it::

    Not a title
    -----------

=====  =====
Port   Level
=====  =====

Options
~~~~~~~

Text.

----

Limits
------

None.
"""


async def test_an_rfc_has_its_numbered_outline_and_is_unaltered(parkour, titles, origin):
    url = origin.serve("/rfc.txt", RFC, content_type="text/plain")
    assert await titles(url) == [
        "Abstract",
        "Table of Contents",
        "1. Introduction",
        "  1.1. A Title That Is Long Enough to Be Carried Over onto Its Second Line",
        "2. Messages",
        "Appendix A. Examples",
        "  A.1. A Report",
        "Author's Address",
    ]
    assert (await parkour.read(url)).body.split() == RFC.split()
    assert "barnacles" in (await parkour.read(url + "#section-1.1")).body
    assert "p. 2" in (await parkour.read(url, section="2")).body


@pytest.mark.parametrize(
    "text",
    [
        "Shopping\n\n1. Milk\n\n2. Eggs\n\n3. Flour\n",
        "1. Open the valve\n2. Wait\n3. Close it\n\nThat is all.\n",
        "12 apples\n\nwere sold\n\n7 pears\n\nwere not\n",
        "# a comment\nkey=value\n\n# another\nother=value\n",
    ],
)
async def test_lists_and_comments_are_no_outline(titles, origin, text):
    assert await titles(origin.serve("/a.txt", text, content_type="text/plain")) == []


async def test_restructuredtext_has_levels_and_labels(parkour, titles, origin):
    url = origin.serve("/guide.rst", RST, content_type="text/plain")
    assert await titles(url) == ["Tides", "  Using gauge", "    Options", "  Limits"]
    assert "Run it::" in (await parkour.read(url + "#getting-started")).body
    assert (await parkour.read(url)).body == RST.strip()


ASCIIDOC = """= Knots

[[loop]]
== The `bowline` ==

[source,sh]
----
== No title
no::
----

-t::
--[no-]tight::
\tPulls it.
+
----
tie

--tight
----
+
Hard.

Prose.

[discrete]
=== Unlisted

Reef knot
~~~~~~~~~
It may slip.
"""


@pytest.mark.parametrize("name", ["k.adoc", "k.txt"])
async def test_asciidoc_has_titles_and_definitions(parkour, titles, origin, name):
    url = origin.serve(f"/{name}", ASCIIDOC, content_type="text/plain")
    assert await titles(url) == ["Knots", "  The bowline", "    Reef knot"]
    assert "[[loop]]\n== The" in (await parkour.read(f"{url}#loop")).body
    assert (await parkour.read(f"{url}#_reef_knot")).body.endswith("It may slip.")
    option = (await parkour.read(url, section="--no-tight")).body
    assert "---\n-t::" in option and option.endswith("Hard.")


async def test_a_directive_of_restructuredtext_is_found_by_its_name(parkour, origin):
    source = (
        ".. class:: Rope\n\n   Hemp.\n\n   .. method:: Rope.cut(at)\n\n      Cuts.\n\n   More.\n"
    )
    url = origin.serve("/a.rst", source, content_type="text/plain")
    assert (await parkour.read(url, section="Rope.cut")).body.endswith("(at)\n\n      Cuts.")
