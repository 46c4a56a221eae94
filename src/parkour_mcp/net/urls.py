"""URLs as people type them."""

import re
from urllib.parse import urljoin, urlsplit

from parkour_mcp.envelope import echo, say
from parkour_mcp.errors import BadInput

MAX_URL = 8000
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):(?!\d+(?:[/?#]|$))", re.IGNORECASE)
_PATH = re.compile(r"[/\\~]|\.\.?[/\\]|[a-z]:[/\\]", re.IGNORECASE)
_DOI = re.compile(r"(?:doi:\s*)?(10\.\d{4,9}/\S+)", re.IGNORECASE)
_IDENTIFIERS = {
    r"arxiv:\s*(\S+)": "https://arxiv.org/abs/{}",
    r"pmid:?\s*([0-9]{1,9})": "https://pubmed.ncbi.nlm.nih.gov/{}/",
    r"(?:pmcid:\s*)?pmc([0-9]{1,9})": "https://pmc.ncbi.nlm.nih.gov/articles/PMC{}/",
    r"rfc\s*([0-9]{1,5})": "https://www.rfc-editor.org/rfc/rfc{}",
}
_CLONE = re.compile(r"(?:(?:ssh://)?git@|git://|git\+https://)([\w.-]+)[:/](\S+)")
_EXAMPLE = say("give a full web address, such as https://example.org/page")


def normalise(typed: str) -> str:
    """A valid http(s) URL. No scheme means https; a paper's identifier means its page."""
    url = re.sub(r"[\t\r\n]", "", typed).strip()
    if url.startswith("<") and url.endswith(">"):
        url = url[1:-1]
    if not url:
        raise BadInput(say("url is empty"), _EXAMPLE)
    if not url.startswith("http") and (page := _page_of_identifier(url)):
        return page
    if clone := _CLONE.fullmatch(url):
        url = f"https://{clone[1]}/{clone[2]}"
    if url.startswith("//"):
        url = "https:" + url
    scheme = _SCHEME.match(url)
    if _PATH.match(url) or (scheme and scheme[1].lower() == "file"):
        raise BadInput(say("local files cannot be read; only http and https URLs can"), _EXAMPLE)
    if scheme and scheme[1].lower() not in ("http", "https"):
        raise BadInput(say("the scheme {} is not http or https", echo(scheme[1])), _EXAMPLE)
    url = scheme[1].lower() + url[scheme.end(1) :] if scheme else "https://" + url
    if not is_web(url):
        raise BadInput(say("{} is not a valid URL", echo(typed)), _EXAMPLE)
    return url


def _page_of_identifier(typed: str) -> str | None:
    if doi := _DOI.fullmatch(typed):
        return "https://doi.org/" + doi[1].replace("?", "%3F").replace("#", "%23")
    for pattern, address in _IDENTIFIERS.items():
        if found := re.fullmatch(pattern, typed, re.IGNORECASE):
            return address.format(found[1])
    return None


def is_web(url: str) -> bool:
    try:
        parts = urlsplit(url)
        host, _ = parts.hostname, parts.port
    except ValueError:
        return False
    valid_host = bool(host) and not re.search(r'[\s<>\\^|"{}`]', parts.netloc)
    return parts.scheme in ("http", "https") and valid_host and len(url) <= MAX_URL


def resolve(base: str, reference: str) -> str | None:
    """Where a redirect leads, or None if that is no web address."""
    try:
        url = urljoin(base, reference.strip())
    except ValueError:
        return None
    return url if is_web(url) else None


def host_of(url: str) -> str:
    return (urlsplit(url).hostname or "").rstrip(".")


def port_of(url: str) -> int:
    parts = urlsplit(url)
    return parts.port or (443 if parts.scheme == "https" else 80)
