"""C and C++ as a grammar can read them: the usual macros are blanked out, and no offset moves."""

from __future__ import annotations

import re

_MACRO = rb"(?:_{0,2}[A-Z][A-Z0-9]*_[A-Z0-9_]*|_{1,2}[A-Z][A-Z0-9_]+)\b"
_ARGUMENTS = rb"(?: ?\((?:[^()\n]|\((?:[^()\n]|\([^()\n]{0,80}\)){0,80}\)){0,120}\))?+"
_ANNOTATION = rb"(?:%b|__[a-z_]{1,40}\b)%b" % (_MACRO, _ARGUMENTS)
# In each pattern the groups are what to blank.
_NOISE = (
    # Q_OBJECT or BEGIN_NAMESPACE, alone on its line
    rb"^[ \t]*+(%b%b)[ \t]*+$(?!\n[ \t]*+\{)" % (_MACRO, _ARGUMENTS),
    # class DLL_EXPORT Name
    rb"\b(?:class|struct)[ \t]++([A-Z_][A-Z0-9_]++%b)(?=\s++(?!final\b)\w++\s*+(?:[:{]|final\b))"
    % _ARGUMENTS,
    # namespace std VISIBILITY(default)
    rb"\bnamespace[ \t]++\w++[ \t]++(%b%b)" % (_MACRO, _ARGUMENTS),
    # f(void) __THROW __nonnull((1));
    rb"(?:\)|\bconst|\bnoexcept)((?:\s++%b){1,6}+)(?=\s*+(?:[;{]|:\s|= 0;))" % _ANNOTATION,
    # int WINAPI f(void);
    rb"[a-z0-9*][ \t]++([A-Z][A-Z_]{3,}+)[ \t]++(?=[a-z]\w*+[ \t]*+(?:\(|[A-Z_]++ ?\(\())",
    # int f OF((int a));
    rb"\w[ \t]++([A-Z_]{1,8}+ ?\()\([^()]{0,600}+\)(\));",
    # API_EXPORT int f(void);
    rb"^[ \t]*+(?:(?:static|inline|extern|friend|virtual|explicit)[ \t]++){0,3}"
    rb"((?:(?:%b|[A-Z]{3,}+)[ \t]++){1,4})(?=[a-zA-Z_]\w*+(?:[ \t*&]++\w|::|<))" % _MACRO,
)
_DIRECTIVE = re.compile(rb"^[ \t]*+#[ \t]*+(if|el|endif)(?:[^\n\\]|\\.)*+", re.M | re.S)
_NOT_LINE_BREAK = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def without_macros(source: bytes) -> bytes:
    plain = bytearray(source)
    for start, end in _conditionals(source):
        plain[start:end] = source[start:end].translate(_NOT_LINE_BREAK)
    for pattern in _NOISE:
        matches = re.finditer(pattern, plain, re.MULTILINE)
        spans = [found.span(group + 1) for found in matches for group in range(found.re.groups)]
        for start, end in spans:
            plain[start:end] = source[start:end].translate(_NOT_LINE_BREAK)
    return bytes(plain)


def _conditionals(source: bytes) -> list[tuple[int, int]]:
    """Each `#if` line, and each `#else` branch that is not whole statements and would clash."""
    spans = []
    opened: re.Match[bytes] | None = None
    for directive in _DIRECTIVE.finditer(source):
        spans.append(directive.span())
        branch = (opened.end(), directive.start()) if opened and directive[1] != b"if" else None
        if branch and _is_partial(source[slice(*branch)]):
            spans.append(branch)
        opened = directive if directive[1] == b"el" else None
    return spans


def _is_partial(branch: bytes) -> bool:
    if b"#" in branch and b"define" in branch:
        return False
    unbalanced = any(branch.count(pair[:1]) != branch.count(pair[1:]) for pair in (b"{}", b"()"))
    return unbalanced or (b";" not in branch and b"}" not in branch)
