"""Fetching one file. This is the only module that uses the network."""

import contextlib
import re
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import BinaryIO
from urllib.parse import urlsplit

import requests
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from voice_games.models.manifest import File

ROUNDS = 3
PAUSE_SECONDS = 1.0
CONNECT_SECONDS = 4.0
STALL_SECONDS = 20.0
LONGEST_WAIT_SECONDS = 60.0  # that a busy server may ask for
_PROGRESS = 0.01  # a try that gains this share of the file is not held against the source
_LARGEST_INDEX = 10_000_000
_BLOCK = 1 << 14
_WEB_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*<(!|\?xml|html|head|meta|script|body)", re.IGNORECASE)
_SIGN_IN = "sent a web page instead (does this wifi need you to sign in, in a browser?)"


class Unavailable(Exception):
    """No source gave the file. The message says what each of them did."""


class _Refused(Exception):
    """Asking this source again would not help."""


class _Broken(Exception):
    """Asking this source again might help."""

    def __init__(self, reason: str, wait: float = 0) -> None:
        super().__init__(reason)
        self.wait = wait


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
    waits = dict.fromkeys(sources, 0.0)  # the sources still worth asking, and how long each asked for
    reasons: dict[str, str] = {}
    fruitless = furthest = 0
    with _progress(file) as progress:
        bar = progress.add_task(f"Downloading {file.path}" if file else "", total=file.size if file else None)
        while waits and fruitless < ROUNDS:
            time.sleep(max(PAUSE_SECONDS * fruitless, *waits.values()))
            for url in list(waits):
                try:
                    return _transfer(url, content, file, lambda size: progress.update(bar, completed=size))
                except _Broken as error:
                    reasons[url], waits[url] = f"{urlsplit(url).netloc} {error}", error.wait
                except _Refused as error:
                    reasons[url] = f"{urlsplit(url).netloc} {error}"
                    del waits[url]
            gained = file is not None and content.tell() > furthest + file.size * _PROGRESS
            fruitless, furthest = 0 if gained else fruitless + 1, max(furthest, content.tell())
    raise Unavailable("; ".join(dict.fromkeys(reasons.values())))


def _transfer(url: str, content: BinaryIO, file: File | None, show: Callable[[int], None]) -> None:
    """Carry on from the end of `content`. Only a file with a checksum can be pieced together safely."""
    with _request(url, content.tell() if file else 0) as response:
        try:
            blocks = response.iter_content(_BLOCK)
            first = next(blocks, b"")
            if response.status_code == 200:
                if _WEB_PAGE.match(first):
                    raise _Refused(_SIGN_IN)
                _empty(content)
            for block in chain([first], blocks):
                content.write(block)
                show(content.tell())
                if content.tell() > (file.size if file else _LARGEST_INDEX):
                    _empty(content)
                    raise _Refused("sent a file that is too long")
        except requests.RequestException:
            raise _Broken("broke off") from None
    if file and content.tell() < file.size:
        raise _Broken("broke off")
    if file and not file.matches(content):
        _empty(content)
        raise _Broken("sent a file with the wrong checksum")


def _empty(content: BinaryIO) -> None:
    content.seek(0)
    content.truncate()


def _request(url: str, start: int) -> requests.Response:
    headers = {"Range": f"bytes={start}-", "Accept-Encoding": "identity"} if start else {}
    try:
        response = requests.get(url, headers=headers, stream=True, timeout=(CONNECT_SECONDS, STALL_SECONDS))
    except requests.exceptions.SSLError:
        raise _Refused(
            "could not prove who it is (is the clock wrong, or must you sign in to the wifi?)"
        ) from None
    except requests.ReadTimeout:
        raise _Broken("was too slow to answer") from None
    except requests.RequestException as error:
        # A connection that was made and then dropped is worth another try. Having no network is not.
        if "Connection aborted" in str(error):
            raise _Broken("broke off") from None
        raise _Refused("could not be reached") from None
    status = response.status_code
    if status in (200, 206):
        return response
    response.close()
    if status == 416 and start:
        return _request(url, 0)
    if status == 511:
        raise _Refused(_SIGN_IN)
    if status < 500 and status not in (408, 429):
        raise _Refused(f"answered HTTP {status}")
    if (wait := _asked_wait(response)) > LONGEST_WAIT_SECONDS:
        raise _Refused(f"is busy, and asked for {wait / 60:.0f} minutes' wait")
    raise _Broken(f"answered HTTP {status}", wait)


def _asked_wait(response: requests.Response) -> float:
    try:
        return Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except InvalidHeader:
        return 0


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
