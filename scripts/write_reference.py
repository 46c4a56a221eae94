"""Write docs/reference.md and the README's transcripts from the running code.

With --check, change nothing and fail if any is out of date.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from parkour_mcp.app import KEYS, SETTINGS, App
from parkour_mcp.cli import build_parser
from parkour_mcp.settings import Settings

ROOT = Path(__file__).resolve().parent.parent
OPENING = """# Reference

Written by `scripts/write_reference.py` from the code. Tools have their `desktop` names here, with
the `code` profile's in brackets."""
KEY_FILES = """A key is read from its variable, else from a file of the same name in lower case in
`~/.config/parkour/`. An empty value or an unexpanded `${...}` is no key. A key file that others
can read has its mode tightened."""
TRANSCRIPT = re.compile(r"(?<=```console\n\$ parkour-mcp )(.*?)\n.*?(?=```\n)", re.DOTALL)


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines
    )


def kind(schema: dict) -> str:
    if "enum" in schema:
        return ", ".join(f"`{choice}`" for choice in schema["enum"])
    if "anyOf" in schema:
        return " or ".join(map(kind, schema["anyOf"]))
    if schema.get("type") == "array":
        return f"list of {kind(schema['items'])}"
    fields = ", ".join(f"`{name}`" for name in schema.get("properties", ()))
    return f"objects with {fields}" if fields else schema.get("type", "any")


def argument_rows(schema: dict) -> list[list[str]]:
    rows = []
    for name, each in schema["properties"].items():
        default = f"`{json.dumps(each['default'])}`" if "default" in each else ""
        required = name in schema.get("required", ())
        meaning = each["description"].replace("<", "\\<")
        rows.append([f"`{name}`", kind(each), "required" if required else default, meaning])
    return rows


def commands(parser: argparse.ArgumentParser) -> list[str]:
    """One line for each command. argparse's own help differs between Python versions."""
    lines, words = [], [parser.prog]
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            lines += [line for child in action.choices.values() for line in commands(child)]
        elif not isinstance(action, argparse._HelpAction):
            value = "|".join(action.choices or ()) or action.metavar or action.dest.upper()
            flag = " ".join([*action.option_strings[-1:], *([value] if action.nargs != 0 else [])])
            flag += " ..." if action.nargs in ("*", "+") else ""
            words.append(flag if action.required and action.nargs != "*" else f"[{flag}]")
    return [" ".join(words), *lines] if len(words) > 1 or not lines else lines


def every_tool_on() -> App:
    return App(Settings({"S2_ACCEPT_TOS": "1"}, ROOT / "no-config", ROOT))


def reference() -> str:
    app = every_tool_on()
    parts = [OPENING, "## Tools"]
    for tool in app.toolbox.catalogue.tools:
        rows = argument_rows(tool.arguments.input_schema())
        parts += [
            f"### `{tool.name}` (`{tool.title}`)",
            app.toolbox.catalogue.describe(tool.description),
            table(["Argument", "Type", "Default", "Meaning"], rows),
        ]
    resources = [[f"`{each.uri}`", each.description] for each in app.resources]
    parts += ["## Resources", table(["URI", "Content"], resources)]
    parts += [
        "## Keys",
        KEY_FILES,
        table(["Variable", "Effect"], [[f"`{k}`", v] for k, v in KEYS.items()]),
    ]
    variables = [[f"`{each.name}`", each.meaning] for each in SETTINGS if not each.secret]
    parts += ["## Settings", "A switch is on for `1`, `true`, `yes` or `on`, in any case."]
    parts += [table(["Variable", "Effect"], variables)]
    parts += ["## Commands", "Each explains its options with `--help`."]
    return "\n\n".join([*parts, "\n".join(["```text", *commands(build_parser()), "```"])]) + "\n"


class ExampleSite(SimpleHTTPRequestHandler):
    """A proxy that plays the example site under any name, so that nothing leaves this machine."""

    def translate_path(self, path: str) -> str:
        return super().translate_path(urlsplit(path).path)

    def log_message(self, *_: object) -> None:
        pass


def rerun(proxy: str, transcript: re.Match[str]) -> str:
    command = [sys.executable, "-m", "parkour_mcp", *shlex.split(transcript[1])]
    env = os.environ | {"PARKOUR_SHELF": ":memory:", "MCP_ALLOW_PRIVATE_IPS": "1"}
    env |= {"http_proxy": proxy, "https_proxy": proxy, "no_proxy": "localhost"}
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, encoding="utf-8")
    return f"{transcript[1]}\n{done.stdout or sys.exit(done.stderr)}"


def with_transcripts(page: Path) -> str:
    handler = partial(ExampleSite, directory=ROOT / "docs" / "examples" / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        proxy = f"http://127.0.0.1:{site.server_port}"
        text = TRANSCRIPT.sub(partial(rerun, proxy), page.read_text("utf-8"))
        site.shutdown()
    return text


def main() -> None:
    readme = ROOT / "README.md"
    writers = {
        ROOT / "docs" / "reference.md": reference,
        readme: partial(with_transcripts, readme),
    }
    for path, write in writers.items():
        text = write()
        if "--check" not in sys.argv:
            path.write_text(text, "utf-8", newline="\n")
        elif path.read_text("utf-8") != text:
            sys.exit(f"{path.name} is out of date: run .venv/bin/python scripts/write_reference.py")


main()
