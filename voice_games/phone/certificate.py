"""The self-signed certificate. It is kept, because a browser warns again about each new one."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID

from voice_games.storage.disk import replacing

# Apple refuses one that lasts over 825 days, or lacks alternative names, the server's usage or SHA-2.
_LIFE = timedelta(days=820)
_MARGIN = timedelta(days=30)  # at each end, since a Raspberry Pi may not know the date
_MOST_NAMES = 20


def ensure(path: Path, names: Sequence[str], now: datetime) -> None:
    """Have a key and a certificate for the first name in `path`. Earlier names stay, as for a car's Wi-Fi."""
    earlier: list[str] = []
    with suppress(FileNotFoundError, ValueError):
        serialization.load_pem_private_key(stored := path.read_bytes(), None)
        kept = x509.load_pem_x509_certificate(stored)
        alternatives = kept.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        if _name(names[0]) in alternatives and now < kept.not_valid_after_utc - _MARGIN:
            return
        earlier = [str(name.value) for name in alternatives]
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(_new(list(dict.fromkeys([*names, *earlier]))[:_MOST_NAMES], now))


def _new(names: list[str], now: datetime) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Voice Games")])
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - _MARGIN)
        .not_valid_after(now - _MARGIN + _LIFE)
        .add_extension(x509.SubjectAlternativeName(map(_name, names)), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return private + certificate.public_bytes(pem)


def _name(name: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ip_address(name))
    except ValueError:
        return x509.DNSName(name.encode("idna").decode())
