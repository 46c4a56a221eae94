"""How each engine is launched: with no way round the proxy, and nothing that calls home."""

from __future__ import annotations

import os
from typing import Any

from parkour_mcp.net.browser.engines import Engine, Installation
from parkour_mcp.net.client import USER_AGENT

_DISABLED = (
    # It describes every form to Google, and does so through the page's own proxy.
    "AutofillServerCommunication",
    # Each of these starts a process for every context, for a window that nobody sees.
    *("InitialWebUI", "PreloadTopChromeWebUI", "SpareRendererForSitePerProcess"),
    *("WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "WebUIOmniboxPopup", "WebUIReloadButton"),
)
# Chromium reads only the last such flag, so ours repeats Playwright's. A test compares the two.
_PLAYWRIGHT_DISABLES = (
    *("AimEnabled", "AvoidCorsURLLoaderRestartOnRedirect", "AvoidUnnecessaryBeforeUnloadCheckSync"),
    *("DestroyProfileOnBrowserClose", "HttpsFirstBalancedModeAutoEnable", "HttpsUpgrades"),
    *("LensOverlay", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints"),
    *("PaintHolding", "PreconnectToSearch", "SuppressFullscreenFromUnfocusedView"),
    *("TcpPortRandomizationWin", "ThirdPartyStoragePartitioning"),
    *("msEdgeUpdateLaunchServicesPreferredVersion", "msForceBrowserSignIn"),
)
_CHROMIUM_FLAGS = (
    # Nothing may go round the proxy: no look-ups of its own, and no UDP.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    f"--disable-features={','.join(_PLAYWRIGHT_DISABLES + _DISABLED)}",
    "--disable-domain-reliability",
    "--no-pings",
    "--disable-gpu",
    "--js-flags=--max-old-space-size=1024",
    f"--user-agent={USER_AGENT}",
)
_FIREFOX_PREFERENCES = {
    "media.peerconnection.enabled": False,
    "network.dns.disablePrefetch": True,
    "network.http.http3.enable": False,
    "network.proxy.allow_hijacking_localhost": True,
    "network.proxy.failover_direct": False,
    "network.webtransport.enabled": False,
}


def launch_options(installation: Installation) -> dict[str, Any]:
    if installation.engine is not Engine.CHROMIUM:
        is_firefox = installation.engine is Engine.FIREFOX
        return {"firefox_user_prefs": _FIREFOX_PREFERENCES} if is_firefox else {}
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium has no sandbox for root
    options: dict[str, Any] = {"args": _CHROMIUM_FLAGS, "chromium_sandbox": not is_root}
    if not installation.is_playwrights:
        return options | {"executable_path": installation.path}
    return options if "headless" in installation.path.name else options | {"channel": "chromium"}
