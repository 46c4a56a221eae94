import shutil
import ssl
import subprocess

import pytest
from support import Origin


@pytest.fixture
def give_headers(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "config").mkdir(exist_ok=True)
        (tmp_path / "config" / "headers.ini").write_bytes(text.encode(encoding))

    return write


@pytest.fixture
def secure(tmp_path):
    """An https server on loopback whose `certificate` nobody trusts."""
    if not shutil.which("openssl"):
        pytest.skip("needs the openssl command")
    key, certificate = tmp_path / "key.pem", tmp_path / "cert.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2"
    names = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    files = ["-keyout", key, "-out", certificate]
    subprocess.run([*command.split(), *names, *files], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with Origin(tls=tls) as origin:
        origin.tls, origin.certificate = tls, certificate
        yield origin
