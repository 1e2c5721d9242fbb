"""Fetching one file. This is the only module that uses the network."""

import contextlib
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO
from urllib.parse import urlsplit

import requests
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn

from voice_games.storage.manifest import File

ROUNDS = 3
PAUSE_SECONDS = 1.0
CONNECT_SECONDS = 4.0
STALL_SECONDS = 20.0
_LARGEST_INDEX = 10_000_000


class Unavailable(Exception):
    """No source gave the file. The message says what each of them did."""


class _Refused(Exception):
    """Asking this source again would not help."""


class _Broken(Exception):
    """Asking this source again might help."""


@contextlib.contextmanager
def fetch(file: File, folder: Path) -> Iterator[BinaryIO]:
    """The checked content, in a nameless file in `folder`, so that even a kill leaves no half file."""
    with tempfile.TemporaryFile(dir=folder) as content:
        _try_sources(file.sources, content, file)
        content.seek(0)
        yield content


def fetch_index(sources: Sequence[str]) -> bytes:
    """A small file whose hash is not known beforehand."""
    with tempfile.TemporaryFile() as content:
        _try_sources(sources, content, None)
        content.seek(0)
        return content.read()


def _try_sources(sources: Sequence[str], content: BinaryIO, file: File | None) -> None:
    hopeful = list(sources)
    reasons: dict[str, str] = {}
    for attempt in range(ROUNDS):
        if hopeful:
            time.sleep(PAUSE_SECONDS * attempt)
        for url in list(hopeful):
            try:
                return _transfer(url, content, file)
            except (_Refused, _Broken) as error:
                reasons[url] = f"{urlsplit(url).netloc} {error}"
                if isinstance(error, _Refused):
                    hopeful.remove(url)
    raise Unavailable("; ".join(dict.fromkeys(reasons.values())))


def _transfer(url: str, content: BinaryIO, file: File | None) -> None:
    content.seek(0)
    content.truncate()
    with _request(url) as response, _progress(file) as progress:
        bar = progress.add_task(f"Downloading {file.path}" if file else "", total=file.size if file else None)
        try:
            for block in response.iter_content(1 << 16):
                content.write(block)
                progress.advance(bar, len(block))
                if content.tell() > (file.size if file else _LARGEST_INDEX):
                    raise _Refused("sent a file that is too long")
        except requests.RequestException:
            raise _Broken("broke off") from None
    if file and not file.matches(content):
        raise _Broken("sent a file with the wrong checksum")


def _request(url: str) -> requests.Response:
    try:
        response = requests.get(url, stream=True, timeout=(CONNECT_SECONDS, STALL_SECONDS))
    except requests.exceptions.SSLError:
        raise _Refused("could not prove who it is (is the clock right?)") from None
    except requests.RequestException as error:
        # A connection that was made and then dropped is worth another try. Having no network is not.
        if "Connection aborted" in str(error):
            raise _Broken("broke off") from None
        raise _Refused("could not be reached") from None
    if response.status_code != 200:
        response.close()
        passing = response.status_code >= 500 or response.status_code in (408, 429)
        raise (_Broken if passing else _Refused)(f"answered HTTP {response.status_code}")
    return response


def _progress(file: File | None) -> Progress:
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        DownloadColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        redirect_stdout=False,
        redirect_stderr=False,
        disable=file is None,
    )
