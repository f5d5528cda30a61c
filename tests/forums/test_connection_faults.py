"""Each way of failing to reach a forum is named for what it is. Every server and proxy here is started by the test."""

import os
import socket
import ssl
import subprocess
import sys
import threading
from contextlib import contextmanager
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from threadmod.clock import FastClock
from threadmod.forums import session as sessions
from threadmod.forums.errors import Forbidden, NeedsModerator, Unavailable
from threadmod.forums.session import Session
from threadmod.forums.smf import SOFTWARE
from threadmod.sites import Site

SCRIPT = '<script src="/recaptcha/api.js"></script><script>grecaptcha.ready(function () {})</script>'
WIDGET = '<div class="g-recaptcha" data-sitekey="k"></div>'


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


def session(url):
    return Session(Site(name="test", software="smf", url=url), FastClock(datetime(2027, 1, 5, tzinfo=UTC)))


@contextmanager
def server(status=200, tls=None):
    """Yields its address, and the targets of the requests that it gets."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(status)
            self.end_headers()

        do_POST = do_CONNECT = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as listening:
        if tls:
            listening.socket = tls.wrap_socket(listening.socket, server_side=True)
        threading.Thread(target=listening.serve_forever, args=(0.01,)).start()
        try:
            yield f"127.0.0.1:{listening.server_port}", asked
        finally:
            listening.shutdown()


@pytest.fixture
def port():
    """It refuses connections until it is told to listen, and never answers."""
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield bound


def address(port):
    return f"127.0.0.1:{port.getsockname()[1]}"


def fails_before_sending(url, words):
    """A form that never left is no lost reply."""
    line = session(url)
    with pytest.raises(Unavailable, match=words):
        line.get("index.php")
    with pytest.raises(Unavailable, match=words) as fault:
        line.post("index.php", [])
    return str(fault.value)


def test_a_bad_certificate_is_named_and_the_advice_works(tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext"
    words = [*make.split(), "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run(words, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with server(tls=tls) as (host, asked):
        fails_before_sending(f"https://{host}/", r"certificate .* not trusted \(self.signed.*SSL_CERT_FILE")
        assert not asked
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert session(f"https://{host}/").get("index.php").status == 200
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing"))
        with pytest.raises(NeedsModerator, match="SSL_CERT_FILE"):
            session(f"https://{host}/").get("index.php")


def test_an_unknown_name(monkeypatch):
    def unknown(*_):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    fails_before_sending("http://forum.test/", r"forum.test was not found \(DNS\).*`url`")


def test_a_refused_connection(port):
    fails_before_sending(f"http://{address(port)}/", "127.0.0.1 refused the connection")


def test_a_time_out(port, monkeypatch):
    monkeypatch.setattr(sessions, "TIMEOUT_SECONDS", 0.02)
    port.listen()
    with pytest.raises(Unavailable, match="timed out"):
        session(f"http://{address(port)}/").get("index.php")


@pytest.mark.parametrize(
    ("status", "body", "error", "words"),
    [
        (403, "<h1>Forbidden</h1>", Forbidden, "HTTP 403.*staff"),
        (403, f"<h1>Forbidden</h1>{SCRIPT}", Forbidden, "HTTP 403"),
        (401, "", Forbidden, "password of its own"),
        (404, "<h1>Not Found</h1>", Unavailable, "HTTP 404.*`url`"),
        (503, f"{SCRIPT}<p>Back in just a moment...</p><p>Protected by reCAPTCHA</p>", Unavailable, "down.*503"),
        (503, f"{SCRIPT}Down. <form><textarea name='note'></textarea>{WIDGET}</form>", Unavailable, "down.*503"),
        (503, f"{SCRIPT}<form>{WIDGET}<input type='submit'></form>", NeedsModerator, "bot challenge"),
        (503, "<script>window._cf_chl_opt = {}</script>", NeedsModerator, "bot challenge"),
        (429, "<h1>Please type the CAPTCHA</h1>", NeedsModerator, "bot challenge"),
        (403, "<p>Verify that you are <b>human</b></p>", NeedsModerator, "bot challenge"),
        (200, "<h1>Making sure you&#39;re not a bot!</h1>", NeedsModerator, "bot challenge"),
    ],
)
def test_a_page_from_in_front_of_the_forum(respx_mock, status, body, error, words):
    respx_mock.route(host="forum.test").respond(status, html=f"<html><body>{body}</body></html>")
    with pytest.raises(error, match=words):
        next(SOFTWARE.connect(session("http://forum.test/"), None).read_thread(1))


@pytest.mark.parametrize(("name", "scheme"), [("HTTP_PROXY", "http"), ("all_proxy", "socks5"), ("ALL_PROXY", "socks")])
def test_this_machine_is_never_reached_through_a_proxy(monkeypatch, port, name, scheme):
    monkeypatch.setenv(name, f"{scheme}://{address(port)}")
    with server() as (host, asked):
        session(f"http://{host}/").get("index.php")
    assert asked == ["/index.php"]


def test_a_site_is_reached_through_its_own_proxy_whatever_the_others_are(monkeypatch, port):
    with server() as (host, asked):
        monkeypatch.setenv("HTTP_PROXY", host)
        monkeypatch.setenv("ALL_PROXY", f"socks5://{address(port)}")
        session("http://forum.test/").get("index.php")
    assert asked == ["http://forum.test/index.php"]


def test_a_failing_proxy_is_blamed_and_its_password_is_not_shown(monkeypatch, port):
    monkeypatch.setenv("HTTP_PROXY", f"http://ann:secret@{address(port)}")
    assert "secret" not in fails_before_sending("http://forum.test/", "proxy in HTTP_PROXY refused.*NO_PROXY")
    with server(407) as (host, _):
        monkeypatch.setenv("HTTPS_PROXY", f"http://{host}")
        fails_before_sending("https://forum.test/", "proxy in HTTPS_PROXY would not connect to forum.test .407")


@pytest.mark.parametrize(("scheme", "words"), [("socks5", "SOCKS proxy.*socksio"), ("socks4", "ALL_PROXY is not")])
def test_a_proxy_that_cannot_be_used_is_not_gone_round_unasked(respx_mock, monkeypatch, port, scheme, words):
    monkeypatch.setitem(sys.modules, "socksio", None)
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://{address(port)}")
    route = respx_mock.route(host="forum.test").respond(200)
    with pytest.raises(NeedsModerator, match=words):
        session("http://forum.test/").get("index.php")
    assert not route.called
    monkeypatch.setenv("NO_PROXY", "forum.test")
    assert session("http://forum.test/").get("index.php").status == 200
