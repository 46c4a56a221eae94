"""Text to TeX, and back."""

from __future__ import annotations

import re
import unicodedata

_ESCAPES = {
    **{char: "\\" + char for char in "&%$#_"},
    # BibTeX counts `\{` as a brace, so a lone one would swallow the rest of the file.
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
}
_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328"
_ACCENTS = dict(zip("`'^~=u.\"rHvdck", _MARKS, strict=True))
_NAMED = (
    "o=ø O=Ø l=ł L=Ł ss=ß ae=æ AE=Æ oe=œ OE=Œ aa=å AA=Å i=ı j=ȷ dj=đ DJ=Đ dh=ð DH=Ð th=þ TH=Þ"
    " ng=ŋ NG=Ŋ underscore=_ endash=– emdash=— quotesingle=' quoteleft=‘ quoteright=’"
    " quotedblleft=“ quotedblright=” ell=l hbar=ħ dots=… ldots=… cdots=… ellipsis=… cdot=· times=×"
    " pm=± mp=∓ div=÷ ne=≠ neq=≠ le=≤ leq=≤ ge=≥ geq=≥ ll=≪ gg=≫ lesssim=≲ gtrsim=≳ sim=∼ simeq=≃"
    " approx=≈ equiv=≡ propto=∝ to=→ rightarrow=→ leftarrow=← leftrightarrow=↔ infty=∞ sqrt=√"
    " partial=∂ nabla=∇ sum=∑ prod=∏ int=∫ in=∈ subset=⊂ cup=∪ cap=∩ circ=∘ star=⋆ ast=* prime=′"
    " otimes=⊗ oplus=⊕ odot=⊙ degree=° registered=® trademark=™ copyright=© S=§ pounds=£ euro=€"
)
_SYMBOLS = {
    **{escape[1:-2]: char for char, escape in _ESCAPES.items() if escape.endswith("{}")},
    **dict(pair.split("=") for pair in _NAMED.split()),
    **{name: name for name in ("TeX", "LaTeX", "log", "ln", "exp", "sin", "cos", "max", "min")},
}
_MOST_ACCENTS = 3  # on one letter
_BARE = r"[^\W\d_][\u0300-\u036f]*"
_ACCENTED = (
    r"""\\(?:([`'^~=."])|([urHvdck])(?![a-zA-Z]) ?)"""
    rf"(?:\{{\\([ij])\}}|\{{({_BARE})\}}|\\([ij])\b ?|({_BARE}))"
)
MATHS = r"(?<!\\)\$(?=[^\s$])[^$]{1,300}(?<=[^\s\\])\$(?![0-9])"
"""Not `$5 and $10`."""
_MATHS_COMMANDS = (
    r"(?:math|text)(?:rm|bf|it|sf|tt|cal|bb|frak|scr)?|rm|bf|it|cal|operatorname|boldsymbol"
    r"|frac|sqrt|(?:wide)?(?:hat|tilde)|bar|overline|vec|c?dots?|ldots|left|right|[lr]angle"
    r"|times|pm|mp|sim(?:eq)?|approx|equiv|propto|[lgn]eq?|ll|gg|lesssim|gtrsim|to|mapsto"
    r"|(?:left|right|leftright|longright)arrow|infty|partial|nabla|sum|prod|int|in|subset|cup|cap"
    r"|circ|star|ast|prime|dagger|o(?:dot|plus|times)|perp|ell|hbar|log|ln|exp|sin|cos|max|min"
)


def escaped(text: str) -> str:
    return "".join(_ESCAPES.get(char, char) for char in text)


def is_plain_maths(formula: str) -> bool:
    """Whether `$...$` only typesets. A title must not make LaTeX read files or break off."""
    depth = 0
    for char in formula:
        depth += {"{": 1, "}": -1}.get(char, 0)
        if depth < 0:
            return False
    commands = re.findall(r"\\([a-zA-Z]+|.)", formula)
    known = (re.fullmatch(_MATHS_COMMANDS + "|[,;! ]", name) or _greek(name) for name in commands)
    return not depth and all(known) and not re.search(r"[%#&]|\^\^", formula)


def with_accents(text: str) -> str:
    r"""`Schr\"odinger` and `Schr{\"o}dinger` as `Schrödinger`."""

    def letter(found: re.Match[str]) -> str:
        mark, base = filter(None, found.groups())
        return unicodedata.normalize("NFC", base + _ACCENTS[mark])

    for _ in range(_MOST_ACCENTS if "\\" in text else 0):  # the innermost comes first
        text = re.sub(_ACCENTED, letter, re.sub(rf"\{{{_ACCENTED}\}}", letter, text))
    return text


def untexed(text: str) -> str:
    """What a BibTeX field says, near enough to show it and to compare it."""
    return " ".join(unescaped(text).split())


def unescaped(text: str) -> str:
    def piece(found: re.Match[str]) -> str:
        name, char = found[1], found[2]
        if name:
            bare = name.removeprefix("text")
            symbol = _SYMBOLS.get(name) or _SYMBOLS.get(bare) or _greek(bare)
            is_relation = len(symbol) == 1 and unicodedata.category(symbol) == "Sm"
            return symbol + " " * (is_relation and found[0].endswith(" "))
        if char:
            return " " if char in "\\ ,;" else "" if char in "-/()!" else char
        return " " if found[0] == "~" else ""

    return re.sub(r"\\([a-zA-Z]+) ?|\\(.)|[{}$~]", piece, with_accents(text))


def _greek(name: str) -> str:
    case = "CAPITAL" if name[:1].isupper() else "SMALL"
    letter = re.sub("^(?:var|up(?!silon))", "", name).upper().replace("LAMBDA", "LAMDA")
    try:
        return unicodedata.lookup(f"GREEK {case} LETTER {letter}")
    except (KeyError, ValueError):
        return ""
