"""A count as a list, a clause or a note shows it, by Word's names for the formats."""

from __future__ import annotations

from string import ascii_lowercase

_LARGEST = 3999  # beyond it, digits are written
_ROMAN = (
    ("", "m", "mm", "mmm"),
    ("", "c", "cc", "ccc", "cd", "d", "dc", "dcc", "dccc", "cm"),
    ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"),
    ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"),
)
# After the last letter, Word doubles them: z, aa, bb.
_ALPHABETS = {
    "lowerLetter": ascii_lowercase,
    "upperLetter": ascii_lowercase.upper(),
    "russianLower": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "russianUpper": "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ",
    "chicago": "*†‡§",
    "hebrew2": "אבגדהוזחטיכלמנסעפצקרשת",
    "arabicAlpha": "أبتثجحخدذرزسشصضطظعغفقكلمنهوي",
    "arabicAbjad": "أبجدهوزحطيكلمنسعفصقرشتثخذضظغ",
}
_SERIES = {
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    "ideographLegalTraditional": "壹貳參肆伍陸柒捌玖拾",
    "chineseLegalSimplified": "壹贰叁肆伍陆柒捌玖拾",
    "aiueoFullWidth": "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモ",
    "aiueo": "ｱｲｳｴｵｶｷｸｹｺｻｼｽｾｿﾀﾁﾂﾃﾄﾅﾆﾇﾈﾉﾊﾋﾌﾍﾎﾏﾐﾑﾒﾓ",
    "irohaFullWidth": "イロハニホヘトチリヌルヲワカヨタレソツネナラム",
    "iroha": "ｲﾛﾊﾆﾎﾍﾄﾁﾘﾇﾙｦﾜｶﾖﾀﾚｿﾂﾈﾅﾗﾑ",
    "ganada": "가나다라마바사아자차카타파하",
    "chosung": "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
    "hebrew1": "אבגדהוזחטי",
}
_DIGITS = {
    "decimalFullWidth": "０１２３４５６７８９",
    "ideographDigital": "〇一二三四五六七八九",
    "thaiNumbers": "๐๑๒๓๔๕๖๗๘๙",
    "hindiNumbers": "०१२३४५६७८९",
}
_FRAMES = {
    "none": "",
    "decimalZero": "{:02}",
    "decimalEnclosedParen": "({})",
    "decimalEnclosedFullstop": "{}.",
    "numberInDash": "- {} -",
    "hex": "{:X}",
}
_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_IRREGULAR = {"one": "first", "two": "second", "three": "third", "five": "fifth"}
_IRREGULAR |= {"eight": "eighth", "nine": "ninth", "twelve": "twelfth"}


def numeral(count: int, kind: str) -> str:
    if kind in _FRAMES:
        return _FRAMES[kind].format(count)
    if not 0 < count <= _LARGEST:
        return str(count)
    if letters := _ALPHABETS.get(kind):
        rounds, place = divmod(count - 1, len(letters))
        return letters[place] * (rounds + 1)
    if count <= len(_SERIES.get(kind, "")):
        return _SERIES[kind][count - 1]
    if kind in _DIGITS:
        return "".join(_DIGITS[kind][int(digit)] for digit in str(count))
    if kind.endswith("Roman"):
        roman = "".join(_ROMAN[place][int(digit)] for place, digit in enumerate(f"{count:04}"))
        return roman.upper() if kind == "upperRoman" else roman
    if kind.startswith(("chineseCounting", "japaneseCounting", "taiwaneseCounting")):
        return _chinese(count)
    if kind == "ordinal":
        suffixes = {} if count % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
        return f"{count}{suffixes.get(count % 10, 'th')}"
    if kind in ("cardinalText", "ordinalText") and count < 100:
        return _english(count, is_ordinal=kind == "ordinalText").capitalize()
    return str(count)


def _chinese(count: int) -> str:
    places = zip(f"{count:04}", ("千", "百", "十", ""), strict=True)
    text = "".join(
        "零" if digit == "0" else _DIGITS["ideographDigital"][int(digit)] + unit
        for digit, unit in places
    )
    text = text.strip("零").replace("零零", "零")
    return text.removeprefix("一") if 10 <= count < 20 else text


def _english(count: int, is_ordinal: bool) -> str:
    units, (tens, rest) = _UNITS.split(), divmod(count, 10)
    words = [units[count]] if count < len(units) else [_TENS.split()[tens - 2], units[rest]]
    *first, last = (word for word in words if word != "zero")
    if is_ordinal:
        last = _IRREGULAR.get(last) or (f"{last[:-1]}ieth" if last[-1] == "y" else f"{last}th")
    return "-".join([*first, last])
