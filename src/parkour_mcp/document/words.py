"""How text is prepared for the search index, and which words of a question carry nothing."""

import re
import unicodedata

# Han, kana, Hangul, Thai, Lao, Myanmar and Khmer: indexed character by character.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
    "\uac00-\ud7af\uf900-\ufaff\U00020000-\U0002ffff"
)
UNSPACED_RUN = re.compile(f"([{UNSPACED}]+)")
LINK_TARGET = re.compile(r"\]\([^ \n()]*+(?:\([^ \n()]*+\)[^ \n()]*+)*+\)")
_ASCII = bytes(range(128))
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_CAMEL_CASE = re.compile(r"\b\w*?[a-zA-Z0-9][A-Z][a-z]\w*")

_ENGLISH = """a about am an and any are as at be been being by can could did do does for from had
has have how i if in into is it its many me much my of on or our should so some than that the their
them then there these they this those to was we were what when where which who whom whose why will
with would you your"""
_OTHER_LANGUAGES = """das dem den der des die ein eine einem einen einer für im ist mit sind und von
wann warum welche welchem welchen welcher welches wer werden wie wird wo wurde wurden zu
comment dans de du est et la le les pourquoi quand que quel quelle qui un une
cuál cuándo cómo dónde el en es las los por qué quién"""
STOP_WORDS = frozenset(f"{_ENGLISH} {_OTHER_LANGUAGES}".split())


def indexable(text: str) -> str:
    """As SQLite should see it: no NUL or half surrogate pair, and unspaced scripts spaced."""
    text = text.replace("\0", " ")
    if text.isascii():
        return text
    # Most texts have a few characters beyond ASCII; looking at those alone saves two slow scans.
    encoded = text.encode("utf-8", "replace")
    rare = encoded.translate(None, _ASCII).decode("utf-8")
    text = encoded.decode("utf-8")
    if "\xad" in rare or not unicodedata.is_normalized("NFKC", rare):
        text = unicodedata.normalize("NFKC", text.replace("\xad", ""))
        rare = unicodedata.normalize("NFKC", rare)
    if UNSPACED_RUN.search(rare):
        text = UNSPACED_RUN.sub(lambda run: f" {' '.join(run[0])} ", text)
    return text


def split_humps(name: str) -> str:
    return _HUMP.sub(" ", name)


def camel_case_parts(text: str) -> str:
    return " ".join(map(split_humps, _CAMEL_CASE.findall(text)))
