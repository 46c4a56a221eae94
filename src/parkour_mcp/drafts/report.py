"""A draft's assessments as an answer: the counts, then the problems before all else."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence

from parkour_mcp.drafts.draft import Assessment, Grade
from parkour_mcp.envelope import Front, say
from parkour_mcp.envelope.fence import one_line

Place = Callable[[int], str]
"""How a line of the draft is named."""
_OTHER_LINES = 5
_NEITHER = say("what is not checked is neither a pass nor a problem")
_LIMITS = say("whether a source supports a paraphrase is not judged")


def by_number(line: int) -> str:
    return f"line {line}"


def counts(assessments: Sequence[Assessment], is_partial: bool = False) -> Front:
    graded = Counter(each.grade for each in assessments)
    nothing = say("no link, reference or quotation was found")
    cautions = say("{} passed with a caution", graded[Grade.CAUTION])
    return Front(
        problems=graded[Grade.PROBLEM],
        not_checked=graded[Grade.NOT_CHECKED],
        passed=graded[Grade.PASSED] + graded[Grade.CAUTION],
        warning=cautions if graded[Grade.CAUTION] else None,
        note=_NEITHER if graded[Grade.NOT_CHECKED] else None,
        info=_LIMITS if assessments or is_partial else nothing,
    )


def rows(assessments: Sequence[Assessment], place: Place = by_number) -> list[str]:
    """One for each assessment. The first of each grade has that grade's heading."""
    written = []
    for before, assessment in zip([None, *assessments], assessments, strict=False):
        heading = "" if before and before.grade is assessment.grade else _heading(assessment.grade)
        others = ", ".join(map(place, assessment.other_lines[:_OTHER_LINES]))
        where = place(assessment.line) + (f" (also {others})" if others else "")
        written.append(
            f"{heading}- {one_line(f'{where}: {assessment.subject}: {assessment.remark}')}"
        )
    return written


def _heading(grade: Grade) -> str:
    return f"\n## {grade.value.capitalize()}\n\n"
