import pytest

from parkour_mcp.convert.numerals import numeral
from parkour_mcp.convert.office.display import BUILT_IN, displayed

ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'


@pytest.mark.parametrize(
    ("stored", "code", "shown"),
    [
        ("0.30000000000000004", "General", "0.3"),
        ("1.5E-5", "", "0.000015"),
        ("-12", "@", "-12"),
        ("0.256", "0.0%", "25.6%"),
        ("2.675", "0.00", "2.68"),
        ("-0.001", "0.00", "0.00"),
        ("0.5", "#.##", ".5"),
        ("-1234567.5", "#,##0", "-1,234,568"),
        ("1234567", '0.0,,"m"', "1.2m"),
        ("42", "00000", "00042"),
        ("5551234567", "[<=9999999]###-####;(###) ###-####", "(555) 123-4567"),
        ("-1234.5", ACCOUNTING, "$(1,234.50)"),
        ("0", ACCOUNTING, "$-"),
        ("-5", "0;[Red]0", "-5"),
        ("1234.5", "#,##0.00\\ [$€-407]", "1,234.50 €"),
        ("99999", "0.00E+00", "1.00E+05"),
        ("0.012", "##0.0E+0", "12.0E-3"),
        ("1.75", "# ?/?", "1 3/4"),
        ("0.5", "?/16", "8/16"),
        ("3", 'General" kg"', "3 kg"),
        ("46082", BUILT_IN[14], "2026-03-01"),
        ("46082.5625", "[$-409]dddd, mmmm d, yyyy h:mm AM/PM;@", "Sunday, March 1, 2026 1:30 PM"),
        ("46082.9999999", "dd/mm/yy hh:mm:ss", "02/03/26 00:00:00"),
        ("59", "d-mmm-yy", "28-Feb-00"),
        ("1.5", "[h]:mm", "36:00"),
        ("0.00071", "mm:ss.0", "01:01.3"),
        ("1", "y[ſ]", "00"),
        ("7", "//0", "//7"),
        ("-1", "yyyy", "-1"),
        ("1e300", "yyyy", "1E+300"),
    ],
)
def test_a_number_is_shown_in_its_format(stored, code, shown):
    assert displayed(stored, code) == shown


def test_some_workbooks_count_from_1904():
    assert displayed("44620", "yyyy-mm-dd", from_1904=True) == "2026-03-01"


@pytest.mark.parametrize(
    ("count", "kind", "shown"),
    [
        (28, "lowerLetter", "bb"),
        (1994, "upperRoman", "MCMXCIV"),
        (12, "ordinal", "12th"),
        (21, "ordinalText", "Twenty-first"),
        (40, "cardinalText", "Forty"),
        (12, "chineseCounting", "十二"),
        (105, "chineseCountingThousand", "一百零五"),
        (10**9, "lowerLetter", "1000000000"),
    ],
)
def test_numerals(count, kind, shown):
    assert numeral(count, kind) == shown
