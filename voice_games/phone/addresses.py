"""Where the server listens, and the names by which a browser may reach it."""

import errno
import re
import socket
from ipaddress import ip_address

import ifaddr

from voice_games.errors import Failure

_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "tun", "utun", "wg", "tailscale")


class Address:
    """Binds at once. Raises Failure if it cannot."""

    def __init__(self, host: str, port: int) -> None:
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            self.socket = socket.create_server((host, port), family=family)
        except (OSError, TypeError) as error:  # A host name that cannot be encoded is a TypeError.
            if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
                raise Failure(
                    f"Port {port} is in use, perhaps by another copy of Voice Games. "
                    f"Stop that, or choose another port, as in: --listen {_bracketed(host)}:{port + 1}"
                ) from None
            raise Failure(
                f"Cannot listen on {host!r}, port {port}: {error}. "
                "Give --listen one of this computer's own addresses and a port above 1023, or leave it out."
            ) from None
        bound, self.port = self.socket.getsockname()[:2]
        self.secure = not ip_address(bound).is_loopback
        self._host = None if ip_address(bound).is_unspecified else host.lower()

    def hosts(self) -> list[str]:
        """The likeliest first. They change as the computer moves between networks."""
        return [self._host] if self._host else _own_addresses() or ["localhost"]

    def names(self) -> list[str]:
        name = socket.gethostname().lower().partition(".")[0]
        return [
            *self.hosts(),
            "localhost",
            *([name, f"{name}.local"] if re.fullmatch(r"[a-z0-9-]{1,63}", name) else []),
        ]

    def url(self, host: str | None = None) -> str:
        return f"{'https' if self.secure else 'http'}://{_bracketed(host or self.hosts()[0])}:{self.port}/"


def _own_addresses() -> list[str]:
    found = [
        (adapter.nice_name.lower().startswith(_VIRTUAL), not each.ip.startswith("192.168."), each.ip)
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str) and not each.ip.startswith(("127.", "169.254."))
    ]
    return [address for _, _, address in sorted(found)]


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host
