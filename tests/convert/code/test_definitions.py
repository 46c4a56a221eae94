"""Source files are outlined by their definitions, in every language of the table."""

import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parkour_mcp.convert.code import convert, parsing
from parkour_mcp.convert.code.languages import LANGUAGES, is_source
from parkour_mcp.document import Format, Payload

# A file, then after the rule its outline.
SAMPLES = {
    "gauge.py": '''\
class Gauge:
    """Reads the level, in °.

    More."""

    # Cached.
    @property
    def read(self):
        return 4.2

async def ebb_tide(level): ...
---
- class Gauge (L1-9) — Reads the level, in °.
  - method read (L8-9) — Cached.
- function ebb_tide (L11)''',
    "gauge.jsx": """\
/**
 * Shows the level.
 * @param props what to show
 */
export const Gauge = (props) => <b>{props.level}</b>;
class Dial { turn = () => 1; get angle() { return 2 } }
Dial.prototype.reset = function () {
  const local = {
  };
};
export default function () {}
---
- function Gauge (L5) — Shows the level.
- class Dial (L6)
  - method turn (L6)
  - method angle (L6)
- function Dial.reset (L7-10)
- function default (L11)""",
    "gauge.ts": """\
/** A reading. */
export interface Reading { read(): number }
type Metres = number;
namespace Port {
  export abstract class Gauge {
    /** Reads it. */
    @logged()
    read() { return <Metres>4 }
  }
}
---
- interface Reading (L2) — A reading.
  - method read (L2)
- type Metres (L3)
- namespace Port (L4-10)
  - class Gauge (L5-9)
    - method read (L8) — Reads it.""",
    "gauge.tsx": """\
export const Gauge = memo(({ level }: Props) => {
  return <b>{level}</b>;
});
---
- constant Gauge (L1-3)""",
    "gauge.go": """\
package tides

// Gauge reads the level.
type Gauge[T any] struct{}

var depth = 1 // not a doc
func (g *Gauge[T]) Read() int { return 4 }
---
- struct Gauge (L4) — Gauge reads the level.
- method Gauge.Read (L7)""",
    "gauge.rs": """\
//! The module's own doc.
/// Reads the level.
#[derive(Debug)]
pub struct Gauge<T>(T);
trait Read { fn read(&self); }
impl<T> Read for Gauge<T> {
    /// In metres.
    fn read(&self) {}
}
---
- struct Gauge (L4) — Reads the level.
- trait Read (L5)
  - method read (L5)
- impl Read for Gauge (L6-9)
  - method read (L8) — In metres.""",
    "gauge.c": """\
/* A gauge. */
typedef struct { int (*read)(void); } gauge;
#define TWICE(x) (2 * (x))
TIDE_API int WINAPI ebb(int level) __THROW;
static char *name(void)
{
#ifdef METRIC
    if (metric) {
#else
    if (feet) {
#endif
    }
}
---
- type gauge (L2) — A gauge.
- macro TWICE (L3)
- function ebb (L4)
- function name (L5-13)""",
    "gauge.h": """\
namespace tides {
/// \\brief Reads the level.
template <class T>
class TIDE_EXPORT Gauge : public Base {
  Q_OBJECT
 public:
  ~Gauge();
  operator bool() const { return true; }
  int level;
};
int& Dial::turn() { Lock guard(mutex); }
}
---
- namespace tides (L1-12)
  - class Gauge (L4-10) — Reads the level.
    - method ~Gauge (L7)
    - method operator bool (L8)
  - function Dial::turn (L11)""",
    "Gauge.java": """\
/** Reads the level. */
public class Gauge {
    Gauge() {}
    record Reading(int level) {}
    /** @return nothing */
    void read() {}
}
---
- class Gauge (L2-7) — Reads the level.
  - constructor Gauge (L3)
  - record Reading (L4)
  - method read (L6)""",
    "Gauge.kt": """\
package tides

import port.Base

/** Reads the level. */
class Gauge(val id: Int) {
    companion object {
        fun make() = Gauge(1)
    }
}

/** In metres. */
fun Gauge.read(): Int = 4
---
- class Gauge (L6-10) — Reads the level.
  - object companion (L7-9)
    - method make (L8)
- function Gauge.read (L13) — In metres.""",
    "Gauge.scala": """\
/** Reads the level. */
trait Gauge:
  /** In metres. */
  def read: Int

/** Makes them. */
object Gauge {
  def apply() = ???
}
---
- trait Gauge (L2-4) — Reads the level.
  - method read (L4) — In metres.
- object Gauge (L7-9) — Makes them.
  - method apply (L8)""",
}
SOURCES = {name: sample.partition("---\n")[0] for name, sample in SAMPLES.items()}


def converted(name, text):
    return convert(Payload(text.encode(), f"https://example.org/{name}"), Format.CODE)


def said(document, key):
    return str(dict(document.front.entries).get(key, ""))


def serve(origin, name, text=None):
    return origin.serve(f"/{name}", text or SOURCES[name], content_type="text/plain; charset=utf-8")


async def test_each_language_has_its_outline(parkour, origin):
    languages = set()
    for name, sample in SAMPLES.items():
        answer = await parkour.outline(serve(origin, name))
        assert answer.body == sample.partition("---\n")[2]
        assert answer.front["definitions"] == len(answer.body.splitlines())
        assert "info" not in answer.front, name
        languages.add(answer.front["language"])
    assert languages == {language.name for language in LANGUAGES if language.grammar}


async def test_a_definition_is_read_by_name_with_its_doc_and_line_numbers(parkour, origin):
    for name, section, first, last in [
        ("gauge.py", "Gauge.read", "6:     # Cached.", "9:         return 4.2"),
        ("gauge.rs", "Gauge::read", "7:     /// In metres.", "8:     fn read(&self) {}"),
        ("gauge.go", "Read", *["7: func (g *Gauge[T]) Read() int { return 4 }"] * 2),
        ("gauge.h", "Dial.turn", *["11: int& Dial::turn() { Lock guard(mutex); }"] * 2),
    ]:
        body = (await parkour.read(serve(origin, name), section=section)).body
        lines = [line for line in body.splitlines() if not line.startswith("---")]
        assert (lines[0], lines[-1]) == (first, last)


async def test_search_finds_a_definition_by_a_part_of_its_name(parkour, origin):
    url = serve(origin, "tides.js", "function highWater() {}\nfunction slack_time() {}\n")
    for query, found, other in [("water", "highWater", "slack"), ("slack", "slack_time", "high")]:
        body = (await parkour.read(url, search=query)).body
        assert found in body and other not in body


async def test_without_a_tree_a_file_is_still_read_by_lines(parkour, origin):
    for name, text, why in [
        ("tides.rb", "def ebb\n  4\nend\n", "no grammar"),
        ("tides.py", "def ebb(:\n  class ]] if (\n", "syntax errors"),
    ]:
        url = serve(origin, name, text)
        assert why in (await parkour.outline(url)).said("info")
        assert "1: def ebb" in (await parkour.read(url, search="ebb")).body


def test_a_local_error_is_reported_and_the_rest_is_kept():
    document = converted("tides.c", "int ebb(void) { return 1; }\n" * 9 + "int flood(void) { @ }\n")
    assert len(document.headings) == 10 and "L10 did not parse" in said(document, "info")


def test_a_missing_grammar_and_the_limits_are_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "tree_sitter_go", None)
    assert "grammar is missing" in said(converted("a.go", "package a"), "info")
    monkeypatch.setattr(parsing, "_SECONDS", 0)
    assert "took over" in said(converted("a.py", "x = 1"), "info")
    assert "over 10 MiB" in said(converted("a.py", "#" * (11 << 20)), "info")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("A.PY", True),
        ("Makefile", True),
        ("x.rb", True),
        ("py", False),
        ("", False),
        ("a.md", False),
    ],
)
def test_source_files_are_known_by_name(name, expected):
    assert is_source(name) is expected


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(
    st.sampled_from(list(SOURCES)),
    st.lists(
        st.tuples(st.integers(0, 250), st.integers(0, 9), st.text('{}()\n"é潮/*#; ', max_size=3))
    ),
)
def test_a_damaged_file_keeps_its_text_and_an_orderly_outline(name, edits):
    text = SOURCES[name]
    for at, length, insert in edits:
        text = text[:at] + insert + text[at + length :]
    document = converted(name, text)
    starts = [heading.start for heading in document.headings]
    assert document.text == text and starts == sorted(starts)
    assert all(heading.start < heading.end <= len(text) for heading in document.headings)


@pytest.mark.parametrize(
    ("name", "mark", "definition"), [("a.py", "#", "def g(): pass"), ("a.rs", "//", "fn g() {}")]
)
def test_a_long_run_of_comments_moves_no_line(name, mark, definition):
    source = f"{mark} old()\n" * 500 + f"\n{mark} Goes.\n{definition}\n"
    document = convert(Payload(source.encode(), f"https://example.org/{name}"), Format.CODE)
    (heading,) = document.headings
    assert heading.entry == "function g (L503) — Goes." and document.text == source
    assert source[heading.start : heading.end] == f"{mark} Goes.\n{definition}\n"
