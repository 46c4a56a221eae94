"""Wikis, and what their addresses mean. Nothing here makes a request."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from urllib.parse import quote, unquote, urlencode, urlsplit

from parkour_mcp.envelope import echo, say
from parkour_mcp.errors import BadInput
from parkour_mcp.net.urls import host_of, normalise
from parkour_mcp.sources.base import Ask

_LANGUAGE = r"[a-z]{2,3}(?:-[a-z]{1,10}){0,2}|simple"
_FAMILIES = "wikipedia|wiktionary|wikibooks|wikinews|wikiquote|wikisource|wikiversity|wikivoyage"
_SHARED = "commons|meta|species|incubator|wikitech|foundation|outreach"
_SINGLE = "wikidata|mediawiki|wikifunctions"
_BY_LANGUAGE = rf"(?:(www|{_LANGUAGE})\.)?(?:m\.)?({_FAMILIES})\.org"
_VARIANT = r"/((?:zh|sr|kk|ku|uz|gan|crh)(?:-[a-z]{2,4})?)/(.+)"
# Their pages are more than wikitext, or are converted between scripts, which Parsoid may not do.
_LEGACY_PARSER = r"wikisource|wikidata|wikifunctions|commons|^(?:zh|sr|sh|kk|ku|uz|gan|crh|wuu)\."
# What matters on these pages is not in their own text, which is all that the API parses.
_GENERATED = (
    r"(?i)(?:special|media|file|image|datei|fichier|archivo|файл|ファイル"
    r"|[ck]at[eé]gor(?:y|ie|[ií]a)|категория|分类|分類):"
)


@dataclass(frozen=True)
class Wiki:
    api: str
    articles: str = ""
    """The path in front of a title, such as `/wiki/`; empty if it is not known."""
    generator: str = ""

    @property
    def host(self) -> str:
        return host_of(self.api)

    @property
    def script(self) -> str:
        return self.api.removesuffix("api.php") + "index.php"

    @property
    def is_wikimedia(self) -> bool:
        return wikimedia(self.host) is not None

    @property
    def prefers_parsoid(self) -> bool:
        """Only Parsoid keeps the TeX of formulas that are rendered as native MathML."""
        return self.is_wikimedia and not re.search(_LEGACY_PARSER, self.host)

    @property
    def shares_paths(self) -> bool:
        """Whether files can lie under the path of the articles too."""
        return not self.articles or urlsplit(self.api).path.startswith(self.articles)

    def search_url(self, terms: str, offset: int = 0) -> str:
        return f"{self.script}?{urlencode({'search': terms})}" + (
            f"&offset={offset}" if offset else ""
        )


@dataclass(frozen=True)
class WikiPage:
    """One of `title`, `oldid` and `curid` names it."""

    site: Wiki
    title: str = ""
    oldid: str = ""
    curid: str = ""
    variant: str = ""
    redirects: bool = True

    @property
    def url(self) -> str:
        site, name = self.site, self.title.replace(" ", "_")
        is_plain = self == WikiPage(site, self.title) and not {".", ".."} & set(name.split("/"))
        if is_plain and not site.shares_paths:
            root = urlsplit(site.api)._replace(path=site.articles).geturl()
            return root + quote(name, safe="/:,()!*+@$;", errors="replace")
        given = {
            "title": name,
            "oldid": self.oldid,
            "curid": self.curid,
            "variant": self.variant,
            "redirect": "" if self.redirects else "no",
        }
        query = urlencode({key: value for key, value in given.items() if value}, errors="replace")
        return f"{site.script}?{query}"


def wikimedia(host: str) -> Wiki | None:
    """Wikimedia's wikis need no probe. A mobile host is the same wiki."""
    if found := re.fullmatch(_BY_LANGUAGE, host):
        language = found[1] if found[1] not in (None, "www") else "en"
        multilingual = found[2] == "wikisource" and found[1] in (None, "www")
        host = "wikisource.org" if multilingual else f"{language}.{found[2]}.org"
    elif found := re.fullmatch(rf"({_SHARED})\.(?:m\.)?wikimedia\.org", host):
        host = f"{found[1]}.wikimedia.org"
    elif found := re.fullmatch(rf"(?:www\.|m\.)?({_SINGLE})\.org", host):
        host = f"www.{found[1]}.org"
    else:
        return None
    return Wiki(f"https://{host}/w/api.php", "/wiki/")


def address_of(wiki: str) -> str:
    """The URL that a `wiki` argument stands for."""
    name = wiki.strip().lower().replace("wikispecies", "species") or "en"
    if re.fullmatch(_LANGUAGE, name):
        return f"https://{name}.wikipedia.org/"
    if re.fullmatch(_SHARED, name):
        return f"https://{name}.wikimedia.org/"
    if re.fullmatch(_FAMILIES, name):
        return f"https://en.{name}.org/"
    if wikimedia(f"{name}.org"):
        return f"https://{name}.org/"
    if "." in name or ":" in name:
        return normalise(wiki)
    raise BadInput(
        say("{} is not a language code, a sister project or a host", echo(wiki)),
        say("give wiki as de, commons, fr.wiktionary or wiki.example.org"),
    )


def title_in(site: Wiki, ask: Ask) -> str | None:
    """The title in a wiki's URL: empty if it has none, None if the URL is not the wiki's."""
    script = urlsplit(site.script).path
    if ask.path == script:
        return _spaced(ask.query.get("title", ""))
    for prefix in filter(None, (f"{script}/", site.articles)):
        if ask.path.startswith(prefix):
            title = _spaced(unquote(ask.path.removeprefix(prefix)))
            return None if site.shares_paths and ".php" in title else title
    if site.is_wikimedia and (found := re.fullmatch(_VARIANT, ask.path)):
        return _spaced(unquote(found[2]))
    return "" if site.is_wikimedia and ask.path == "/" else None


def page_at(site: Wiki, ask: Ask) -> WikiPage | None:
    """None for what the API does not parse: histories, differences, categories, special pages."""
    title, query = title_in(site, ask), ask.query
    if title is None or query.get("action", "view") != "view" or query.keys() & {"diff", "search"}:
        return None
    in_path = re.fullmatch(_VARIANT, ask.path) if site.is_wikimedia else None
    variant = in_path[1] if in_path else query.get("variant", "")
    page = WikiPage(site, variant=variant, redirects=query.get("redirect") != "no")
    permalink = re.fullmatch(r"(?i)special:perma(?:nent)?link/([0-9]+)", title)
    if oldid := permalink[1] if permalink else query.get("oldid"):
        valid = re.fullmatch(r"[0-9]{1,18}", oldid) and "direction" not in query
        return replace(page, oldid=oldid) if valid else None
    if re.fullmatch(r"[0-9]{1,18}", query.get("curid", "")):
        return replace(page, curid=query["curid"])
    return replace(page, title=title) if title and not re.match(_GENERATED, title) else None


def _spaced(title: str) -> str:
    return " ".join(title.replace("_", " ").split())
