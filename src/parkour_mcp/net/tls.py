"""Which certificates are trusted."""

from __future__ import annotations

import ssl
from pathlib import Path

import httpx2

from parkour_mcp.envelope import say
from parkour_mcp.errors import NotConfigured
from parkour_mcp.settings import Settings

CERTIFICATE_SETTINGS = ("PARKOUR_CA_FILE", "SSL_CERT_FILE", "SSL_CERT_DIR")


def trusting(settings: Settings) -> ssl.SSLContext:
    extra, file, folder = map(settings.text, CERTIFICATE_SETTINGS)
    try:
        if file or folder:
            context = ssl.create_default_context(cafile=file, capath=folder)
        else:
            context = httpx2.create_ssl_context(trust_env=False)
    except OSError:
        cause = say("the certificates in SSL_CERT_FILE or SSL_CERT_DIR cannot be loaded")
        raise NotConfigured(cause, say("the user should correct or unset that variable")) from None
    if extra:
        _add(context, Path(extra).expanduser())
    return context


def _add(context: ssl.SSLContext, path: Path) -> None:
    try:
        data = path.read_bytes()
        if b"-----BEGIN" in data:
            context.load_verify_locations(path)
        else:  # DER, as Windows and macOS export a certificate
            context.load_verify_locations(cadata=data)
    except (OSError, ValueError):
        cause = say("PARKOUR_CA_FILE is not a readable file of PEM or DER certificates")
        raise NotConfigured(cause, say("the user should correct or unset that variable")) from None
    # Python 3.13's stricter rules refuse many a company's authority that browsers accept.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
