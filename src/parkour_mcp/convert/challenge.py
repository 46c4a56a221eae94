"""Recognising a bot check that stands in for the page."""

import re

_LONGEST = 1200  # a longer text is an article that mentions these words
_BRIEF = 500
_ALMOST_EMPTY = 200
_SEARCHED = 200_000  # bytes of the source
_PHRASES = re.compile(
    r"just a moment\.\.\.|checking (?:your browser|if the site connection)|attention required!"
    r"|(?:verify|verifying|confirm|prove|sure) (?:that )?you(?: are|['’]re) "
    r"(?:(?:a )?human|not a (?:ro)?bot)|are you a (?:robot|human)"
    r"|enable javascript and cookies to continue|enable js and disable any ad blocker"
    r"|unusual traffic from your|pardon our interruption|request unsuccessful"
    r"|complete the (?:security check|captcha)|hold to confirm you|^client challenge",
    re.IGNORECASE,
)
_VENDORS = re.compile(
    rb"_cf_chl_opt|captcha-delivery\.com|px-captcha|_Incapsula_Resource|awsWafCookie"
    rb"|anubis_challenge|/_fs-ch-"
)


def is_challenge(text: str, source: bytes = b"") -> bool:
    if len(text) > _LONGEST:
        return False
    scripted = bool(_VENDORS.search(source, 0, _SEARCHED))
    if _PHRASES.search(text):
        return scripted or len(text) < _BRIEF
    return scripted and len(text) < _ALMOST_EMPTY
