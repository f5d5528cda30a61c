"""The way to a site, direct or through the environment's proxy, and what to call each failure to get there."""

import ipaddress
import socket
import ssl
from collections.abc import Iterator
from urllib.request import getproxies, proxy_bypass

import httpx

from threadmod.forums.errors import NeedsModerator

TIMEOUT_SECONDS = 30


class Transport(httpx.BaseTransport):
    """Only the proxy that applies to the site is set up, so a setting meant for something else does no harm."""

    def __init__(self, site: httpx.URL) -> None:
        self._host = site.host
        self._variable, self._proxy = _proxy_for(site)
        self._inner: httpx.HTTPTransport | None = None
        self._unusable = ""  # Raised at the first request, where callers expect a site's faults.
        try:
            # Plain HTTP is spared loading the certificates.
            self._inner = httpx.HTTPTransport(verify=site.scheme == "https", proxy=self._proxy)
        except ImportError:
            self._unusable = f"{self._variable} names a SOCKS proxy, which needs the package `socksio`. "
            self._unusable += f"Install it beside threadmod, or {self._go_direct}."
        except (ValueError, httpx.InvalidURL):
            self._unusable = f"{self._variable} is not an http://, https:// or socks5:// address. "
            self._unusable += f"Correct it, or {self._go_direct}."
        except OSError:
            self._unusable = "the trusted certificates cannot be read. Correct or unset SSL_CERT_FILE."

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        if self._inner is None:
            raise NeedsModerator(self._unusable)
        return self._inner.handle_request(request)

    def close(self) -> None:
        if self._inner:
            self._inner.close()

    def explain(self, error: httpx.HTTPError) -> str:
        """What happened and what to do. A proxy's address is never quoted, since it can hold a password."""
        peer = f"the proxy in {self._variable}" if self._proxy else self._host
        check = f"Check it, or {self._go_direct}." if self._proxy else "If it lasts, try the forum in a browser."
        for cause in _causes(error):
            match cause:
                case ssl.SSLCertVerificationError():
                    return (
                        f"the certificate of {self._host} is not trusted ({cause.verify_message.rstrip('.')}), so "
                        "nothing was sent. Check this machine's clock, and tell the forum's staff if a browser warns "
                        "too. If your network has certificates of its own, name them in SSL_CERT_FILE."
                    )
                case ssl.SSLError() if isinstance(error, httpx.ConnectError):
                    return f"no secure connection could be made to {peer}. Check that it offers https."
                case socket.gaierror():
                    advice = check if self._proxy else "Check this machine's network, and `url` in the site's profile."
                    return f"the name of {peer} was not found (DNS). {advice}"
                case ConnectionRefusedError():
                    return f"{peer} refused the connection, so it is down or not at that address. {check}"
        match error:
            case httpx.ProxyError():
                return f"{peer} would not connect to {self._host} ({str(error)[:80]}). {check}"
            case httpx.TimeoutException():
                return f"{peer} timed out, with no answer in {TIMEOUT_SECONDS} seconds. {check}"
            case httpx.ConnectError():
                return f"{peer} cannot be reached ({str(error)[:80]}). Check this machine's network."
        return f"{peer} broke off its answer ({type(error).__name__}). {check}"

    @property
    def _go_direct(self) -> str:
        return f"add {self._host} to NO_PROXY"


def _proxy_for(site: httpx.URL) -> tuple[str, str | None]:
    """The variable that names it, and its address. No proxy can reach the practice forum on this machine."""
    proxies = getproxies()
    scheme = next((scheme for scheme in (site.scheme, "all") if scheme in proxies), None)
    if scheme is None or _is_loopback(site.host) or proxy_bypass(site.netloc.decode()):
        return "", None
    address = proxies[scheme]
    return f"{scheme.upper()}_PROXY", address if "://" in address else f"http://{address}"


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """httpx's error, httpcore's and the system's. Anything further back was being handled for another reason."""
    for _ in range(3):
        if error is not None:
            yield error
            error = error.__cause__ or error.__context__
