"""The checks that `doctor` makes. None prints a key."""

from __future__ import annotations

import asyncio
import os
import platform
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from parkour_mcp import __version__
from parkour_mcp.app import KEYS, App
from parkour_mcp.convert import ocr
from parkour_mcp.convert.code.languages import LANGUAGES
from parkour_mcp.envelope import link
from parkour_mcp.errors import ParkourError
from parkour_mcp.net.browser import engines
from parkour_mcp.net.host_headers import FILE, parse_headers
from parkour_mcp.net.hosts import host_list
from parkour_mcp.net.tls import CERTIFICATE_SETTINGS, trusting
from parkour_mcp.scholar.shelf.shelves import summary
from parkour_mcp.scholar.shelf.store import Nowhere
from parkour_mcp.settings import UNDECRYPTED, Settings, read_config, readable_by_others


class Diagnosis(NamedTuple):
    subject: str
    text: str
    is_problem: bool = False


async def report(app: App, online: bool) -> int:
    settings = app.context.settings
    print(f"Parkour {__version__} on Python {platform.python_version()}, {platform.platform()}")
    async with app:
        problems = _print("Keys", _keys(settings))
        problems += _print("Tools", _tools(app))
        problems += _print("Browsers", _browsers(settings))
        problems += _print("OCR", await _ocr(settings))
        problems += _print("Grammars", _grammars())
        problems += _print("Network", _network(settings))
        problems += _print("Private sites", _private_sites(settings))
        problems += _print("Shelf", await _shelf(app))
        if online:
            problems += _print("Services", await _services(app))
    print(f"\nProblems found: {problems or 'none'}")
    return int(problems > 0)


def _print(title: str, findings: Iterable[Diagnosis]) -> int:
    print(f"\n{title}")
    problems = 0
    for subject, text, is_problem in findings:
        print(f"{'!' if is_problem else ' '} {subject:<22}{text}", flush=True)
        problems += is_problem
    return problems


def _keys(settings: Settings) -> Iterator[Diagnosis]:
    for name in KEYS:
        path, variable = settings.key_file(name), settings.text(name) or ""
        places = ["set in the environment"] if variable else []
        problem = variable.startswith(UNDECRYPTED)
        if problem:
            places = ["passed by the client still encrypted, and so ignored"]
        if os.path.isfile(path):
            file = _secret_file(name, path)
            places.append(file.text)
            problem = problem or file.is_problem
        yield Diagnosis(name, "; ".join(places) or "not set", problem)


def _tools(app: App) -> Iterator[Diagnosis]:
    yield Diagnosis("on", ", ".join(app.toolbox.catalogue.names))
    for tool in app.toolbox.tools.values():
        if tool.why_off:
            yield Diagnosis(tool.name, f"off; {tool.why_off.hint}")


def _browsers(settings: Settings) -> Iterator[Diagnosis]:
    found = engines.installed(settings)
    chosen, _ = engines.choose(settings)
    for engine in engines.Engine:
        if engine in found:
            yield Diagnosis(engine.value, f"{found[engine].path}{' (used)' * (engine is chosen)}")
        elif engine is chosen:
            # Only a browser that the user asked for by name is missed.
            named = (settings.text("PLAYWRIGHT_BROWSER") or "auto").lower() != "auto"
            advice = f"not installed; for requires_js, run {engines.install_command(engine)}"
            yield Diagnosis(engine.value, advice, named)
        else:
            yield Diagnosis(engine.value, "not installed")


async def _ocr(settings: Settings) -> list[Diagnosis]:
    try:
        tesseract = await ocr.Tesseract.find(settings)
    except ParkourError as error:
        is_wanted = (settings.text(ocr.SETTING) or "off").lower() != "off"
        return [Diagnosis("tesseract", str(error.told), is_wanted)]
    return [
        Diagnosis("tesseract", tesseract.path),
        Diagnosis("languages", ", ".join(tesseract.installed)),
        Diagnosis("used", "+".join(tesseract.languages)),
    ]


def _grammars() -> Iterator[Diagnosis]:
    from parkour_mcp.convert.code.parsing import Unparsed, load_grammar  # loads tree-sitter

    working = []
    for language in LANGUAGES:
        try:
            if language.grammar and load_grammar(language):
                working.append(language.name)
        except Unparsed:
            yield Diagnosis(language.name, "missing; reinstall Parkour", is_problem=True)
    yield Diagnosis("loaded", ", ".join(working) or "none")


def _network(settings: Settings) -> Iterator[Diagnosis]:
    for scheme, value in settings.proxies.items():
        address = value if "://" in value else f"http://{value}"
        yield Diagnosis(f"{scheme.upper()}_PROXY", value if scheme == "no" else str(link(address)))
    if not settings.proxies:
        yield Diagnosis("proxy", "none")
    for name in CERTIFICATE_SETTINGS:
        if path := settings.text(name):
            missing = not os.path.exists(os.path.expanduser(path))
            yield Diagnosis(name, f"{path}{' does not exist' * missing}", missing)
    try:
        trusting(settings)
    except ParkourError as error:
        yield Diagnosis("certificates", str(error.cause), is_problem=True)


def _private_sites(settings: Settings) -> Iterator[Diagnosis]:
    listed = host_list(settings.text("PARKOUR_PRIVATE_HOSTS"))
    named = ", ".join(str(host) for host in listed.values() if host)
    limited = f"refused, but for {named}" if named else "refused"
    yield Diagnosis("private addresses", "allowed" if settings.allow_private else limited)
    for typed in (typed for typed, host in listed.items() if host is None):
        yield Diagnosis("PARKOUR_PRIVATE_HOSTS", f"{typed} is not a host or host:port", True)
    path = settings.config_dir / FILE
    if not os.path.isfile(path):
        yield Diagnosis("headers", f"none; they go in {path}")
        return
    yield _secret_file("headers", path)
    entries, faults = parse_headers(read_config(path))
    yield from (
        Diagnosis("headers", f"{each.host} gets {', '.join(each.headers)}") for each in entries
    )
    yield from (Diagnosis("headers", str(fault), is_problem=True) for fault in faults)


def _secret_file(subject: str, path: Path) -> Diagnosis:
    fault = ", readable by others" if readable_by_others(path) else ""
    fault += "" if os.access(path, os.R_OK) else ", not readable by you"
    mode = stat.filemode(path.stat().st_mode)
    return Diagnosis(subject, f"file {path} ({mode}{fault})", bool(fault))


async def _shelf(app: App) -> list[Diagnosis]:
    shelf = app.context.shelves.open()
    path, place = shelf.store.path, "none" if isinstance(shelf.store, Nowhere) else "in memory only"
    findings = [Diagnosis("store", str(path or place)), Diagnosis("name", shelf.name)]
    try:
        findings.append(Diagnosis("entries", str(summary(await shelf.read(lambda r: r.counts())))))
    except ParkourError as error:
        findings.append(Diagnosis("entries", str(error.told), is_problem=True))
    nearest = next(filter(os.path.exists, (path, *path.parents)), None) if path else None
    if nearest and not os.access(nearest, os.W_OK):
        findings.append(Diagnosis("access", f"{nearest} cannot be written", is_problem=True))
    return findings


async def _services(app: App) -> list[Diagnosis]:
    chosen = [probe for source in app.sources for probe in source.probes()]
    faults = await asyncio.gather(*(probe.fault(app.context.http) for probe in chosen))
    return [
        Diagnosis(probe.service, fault or "answered as expected", fault is not None)
        for probe, fault in zip(chosen, faults, strict=True)
    ]
