"""Build dist/parkour-mcp-VERSION.mcpb, the Claude Desktop extension. Needs Node's npx.

The bundle holds the source; Claude Desktop installs its dependencies with uv.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from parkour_mcp import __version__
from parkour_mcp.app import SETTINGS, App
from parkour_mcp.server import NAME
from parkour_mcp.settings import Settings

ROOT = Path(__file__).resolve().parent.parent
MCPB = "@anthropic-ai/mcpb@2"
OPTIONS = {
    setting.name: {
        "type": setting.kind,
        "title": setting.label,
        "description": setting.meaning.replace("`1`", "This").replace("`", ""),
        "sensitive": setting.secret,
        # Without a default, one that is not set would arrive as the literal ${user_config.NAME}.
        "default": False if setting.kind == "boolean" else "",
    }
    for setting in SETTINGS
    if setting.label
}
PRIVACY_POLICIES = [
    "https://docs.github.com/site-policy/privacy-policies/github-general-privacy-statement",
    "https://kagi.com/privacy",
    "https://allenai.org/privacy-policy",
    "https://www.reddit.com/policies/privacy-policy",
    "https://www.crossref.org/operations-and-sustainability/privacy/",
    "https://foundation.wikimedia.org/wiki/Policy:Privacy_policy",
]


def manifest() -> dict[str, object]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    catalogue = App(Settings({}, ROOT / "no-config", ROOT)).toolbox.catalogue
    return {
        "manifest_version": "0.4",
        "name": NAME,
        "display_name": "Parkour",
        "version": __version__,
        "description": project["description"],
        "author": {"name": "The Parkour authors"},
        "license": project["license"],
        "server": {
            "type": "uv",
            "entry_point": "src/parkour_mcp/__main__.py",
            "mcp_config": {
                "command": "uv",
                "args": ["run", "--project", "${__dirname}", "parkour-mcp"],
                "env": {name: f"${{user_config.{name}}}" for name in OPTIONS},
            },
        },
        "tools": [
            {
                "name": tool.name,
                "description": catalogue.describe(tool.description).partition(". ")[0],
            }
            for tool in catalogue.tools
        ],
        "tools_generated": True,
        "user_config": OPTIONS,
        "privacy_policies": PRIVACY_POLICIES,
        # No `runtimes.python`: Claude Desktop would demand a system Python, which uv does not need.
        "compatibility": {"platforms": ["darwin", "win32", "linux"]},
    }


def main() -> None:
    npx = shutil.which("npx") or sys.exit("Building the extension needs Node.js, for npx.")
    bundle = ROOT / "dist" / f"{NAME}-{__version__}.mcpb"
    bundle.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        stage = Path(folder)
        shutil.copytree(ROOT / "src", stage / "src", ignore=shutil.ignore_patterns("__pycache__"))
        for name in ("pyproject.toml", "README.md", "LICENSE"):
            shutil.copy(ROOT / name, stage)
        (stage / "manifest.json").write_text(json.dumps(manifest(), indent=2), "utf-8")
        subprocess.run([npx, "--yes", MCPB, "validate", stage / "manifest.json"], check=True)
        subprocess.run(
            [npx, "--yes", MCPB, "pack", stage, bundle], check=True, stdout=subprocess.DEVNULL
        )
    print(bundle)


main()
