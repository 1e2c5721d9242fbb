"""Codes, the list of paired devices, and the certificate."""

import shutil
import ssl
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from cryptography import x509
from hypothesis import given
from hypothesis import strategies as st

from tests.support.command import DOG, run
from voice_games.errors import Failure
from voice_games.phone import announcer, certificate
from voice_games.phone.pairing import MOST_TRIES, TRIES_S, TYPED_CODE_S, Codes, Pairings
from voice_games.storage import paths
from voice_games.understanding.language import Language

NOW = datetime(2027, 1, 1, tzinfo=UTC)


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.mark.parametrize("used", [0, 1])
def test_using_either_code_spends_both(used):
    codes = Codes()
    offered = codes.offer()
    assert codes.spend(offered[used]) == "paired"
    assert [codes.spend(code) for code in offered] == ["stale", "stale"]
    assert codes.spend(codes.offer()[used]) == "paired"


@pytest.mark.parametrize("form", ["{} {}", " {}-{} ", "{}\N{NO-BREAK SPACE}{}\n"])
def test_a_code_may_be_typed_in_groups(form):
    codes = Codes()
    typed = codes.offer()[1]
    assert codes.spend(form.format(typed[:3], typed[3:])) == "paired"


@given(st.text("0123456789 -é", max_size=8))
def test_nothing_pairs_before_a_code_is_offered(text):
    assert Codes().spend(text) == "stale"


def test_a_typed_code_grows_old_and_the_long_one_does_not():
    codes = Codes(clock := Clock())
    long, typed = codes.offer()
    clock.now += TYPED_CODE_S + 1
    assert (codes.spend(typed), codes.spend(long)) == ("stale", "paired")


def test_guessing_shuts_out_even_the_right_digits_for_a_while_but_never_the_long_code():
    codes = Codes(clock := Clock())
    for which, rest_s in ((1, TRIES_S), (0, 0)):
        clock.now += TRIES_S
        offered = codes.offer()
        assert [codes.spend("wrong") for _ in range(MOST_TRIES)] == ["stale"] * MOST_TRIES
        assert codes.spend(offered[1]) == "wait"
        clock.now += rest_s
        assert codes.spend(offered[which]) == "paired"


def test_the_first_format_opens(tmp_path):
    pairings = Pairings(shutil.copy(Path(__file__).parent / "stored/paired-1.json", tmp_path / "paired.json"))
    assert pairings.knows("an old phone") and not pairings.knows("")
    assert pairings.knows(pairings.add("localhost")) and pairings.knows("an old phone")


def test_only_its_owner_can_read_the_list_and_it_holds_no_secret():
    secret = Pairings(path := paths.pairings_file()).add("localhost")
    assert path.stat().st_mode & 0o077 == 0
    assert secret not in path.read_text()


@pytest.mark.parametrize("content", [b"", b"\xff{", b"[]", b'{"version": 2, "devices": {}}'])
def test_a_list_that_cannot_be_read_is_named_and_left(tmp_path, content):
    (path := tmp_path / "paired.json").write_bytes(content)
    with pytest.raises(Failure, match="voice-games unpair"):
        Pairings(path).add("localhost")
    assert path.read_bytes() == content


def test_forget_us_leaves_the_pairings_and_unpair_removes_them():
    pairings = Pairings(paths.pairings_file())
    secret = pairings.add("localhost")
    assert run(*DOG, "--text", typed="forget us\nyes\n").returncode == 0
    assert paths.forgotten_mark_file().exists() and pairings.knows(secret)
    assert run("unpair").returncode == 0
    assert not pairings.knows(secret)


def test_the_address_and_the_code_are_spoken_a_digit_at_a_time():
    spoken = " ".join(
        line.text for line in announcer.lines("https://10.0.0.17:8765/", "012345", Language.load())
    )
    assert "H, T, T, P, S, colon, slash, slash. 1, 0, dot, 0, dot, 0, dot, 1, 7. Colon. 8, 7, 6, 5." in spoken
    assert spoken.count("0, 1, 2, 3, 4, 5.") == 2


def ensured(path, names, now=NOW):
    certificate.ensure(path, names, now)
    ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path)
    return x509.load_pem_x509_certificate(path.read_bytes())


def names_in(made):
    alternatives = made.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    return [str(name.value) for name in alternatives]


def test_the_certificate_meets_apples_rules(tmp_path):
    made = ensured(path := tmp_path / "pem", ["192.168.1.20", "pi.local"])
    assert made.not_valid_before_utc < NOW - timedelta(days=7)
    assert made.not_valid_after_utc - made.not_valid_before_utc <= timedelta(days=825)
    assert made.signature_hash_algorithm.name == "sha256"
    usages = made.extensions.get_extension_for_class(x509.ExtendedKeyUsage).value
    assert list(usages) == [x509.ExtendedKeyUsageOID.SERVER_AUTH]
    assert names_in(made) == ["192.168.1.20", "pi.local"]
    assert path.stat().st_mode & 0o077 == 0


def test_the_certificate_is_kept_until_the_address_is_new_or_it_is_old_or_damaged(tmp_path):
    home = ensured(path := tmp_path / "pem", ["192.168.1.20"])
    assert ensured(path, ["192.168.1.20", "172.17.0.1"], NOW + timedelta(days=700)) == home
    assert ensured(path, ["192.168.1.20"], NOW - timedelta(days=9000)) == home  # a Pi with no clock
    car = ensured(path, ["10.0.0.2"])
    assert names_in(car) == ["10.0.0.2", "192.168.1.20"]
    assert ensured(path, ["192.168.1.20"]) == car
    later = NOW + timedelta(days=780)
    assert ensured(path, ["10.0.0.2"], later).not_valid_after_utc > later + timedelta(days=700)
    path.write_bytes(path.read_bytes()[100:])
    assert names_in(ensured(path, ["10.0.0.2"])) == ["10.0.0.2"]
