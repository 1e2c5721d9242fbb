"""Where the service listens, and to whom. Wyoming has no passwords, so only addresses can be checked."""

from collections.abc import Sequence
from contextlib import suppress
from ipaddress import ip_address, ip_network
from urllib.parse import urlsplit

from voice_games.errors import UsageError

USUAL_URI = "tcp://127.0.0.1:10500"


class Address:
    def __init__(self, uri: str = USUAL_URI, allow: Sequence[str] = ()) -> None:
        self.host, self.port = _split(uri)
        try:
            self._allowed = [ip_network(each.strip(), strict=False) for each in allow]
        except ValueError as error:
            raise UsageError(f"{error}. Give --allow an IP address, such as 192.168.1.20.") from None
        if not (allow or _is_loopback(self.host)):
            raise UsageError(
                f"Anybody on the network could use {uri!r}. Add --allow and Home Assistant's IP address."
            )

    @property
    def arguments(self) -> list[str]:
        return [f"--uri={uri_of(self.host, self.port)}", *(f"--allow={each}" for each in self._allowed)]

    def allows(self, peer: str) -> bool:
        listed = any(ip_address(peer) in network for network in self._allowed)
        return listed or (_is_loopback(self.host) and not self._allowed)


def uri_of(host: str, port: int) -> str:
    return f"tcp://[{host}]:{port}" if ":" in host else f"tcp://{host}:{port}"


def _split(uri: str) -> tuple[str, int]:
    with suppress(ValueError):
        parts = urlsplit(uri.strip())
        if parts.scheme == "tcp" and parts.hostname and parts.port is not None:
            return parts.hostname.encode("idna").decode(), parts.port
    raise UsageError(f"--uri {uri!r} should be a host and a port, such as {USUAL_URI}.")


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"
