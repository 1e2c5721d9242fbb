"""Downloading a model. huggingface_hub retries, waits out rate limits and shows progress; pooch checks."""

import io
import json
import logging
import os
import sys
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO, TypeVar
from urllib.parse import urlsplit

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # The library reads this when it is imported.

import httpx2
import pooch
from filelock import FileLock
from huggingface_hub import constants
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.file_download import http_get

from voice_games.errors import Failure, UsageError
from voice_games.models.licence import CARD, card_name
from voice_games.models.manifest import File, Model

T = TypeVar("T")

# A break in the network costs the unfinished chunk, which would otherwise be up to 10 MB.
constants.DOWNLOAD_CHUNK_SIZE = 1 << 14
logging.getLogger("huggingface_hub.file_download").setLevel(logging.ERROR)
pooch.get_logger().setLevel(logging.ERROR)


class _Unavailable(Exception):
    """No source gave the file. The message says what each of them did."""


def install(model: Model, faulty: Callable[[], list[File]], folder: Path) -> None:
    """Fetch the missing or damaged files of a model. Raises Failure, saying how to do it by hand."""
    downloads = [model.archive] if model.archive else faulty()
    places = (f"{file.sources[0]} by hand into {(folder / file.path).parent}" for file in downloads)
    by_hand = f"Run `voice-games models` when online, or fetch {' and '.join(places)}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # A second copy of the program waits here, and then finds the work done.
        with FileLock(folder / ".download.lock"):
            wanted = faulty()
            if wanted and model.archive:
                _unpack(model.archive, wanted, folder)
            else:
                for file in wanted:
                    _fetch(file, folder)
    except _Unavailable as error:
        raise Failure(f"Could not download {model.name}: {error}. {by_hand}") from None
    except OSError as error:
        raise Failure(
            f"Could not put {model.name} in {folder}: {error.strerror or error}. Make room there, or set "
            f"VOICE_GAMES_MODELS to a folder that can be written. {by_hand}"
        ) from None


def look_up_voice(name: str, roots: Sequence[str], folder: Path) -> Model:
    """A Piper voice that the manifest does not list, as the publisher's index describes it."""
    try:
        index = _from_any([f"{root}/voices.json" for root in roots], _read_json)
    except _Unavailable as error:
        raise Failure(
            f"Could not look up the voice {name}: {error}. Try again when online, or put {name}.onnx and "
            f"{name}.onnx.json from Hugging Face's rhasspy/piper-voices in {folder}"
        ) from None
    names = {key.casefold(): key for key in index}
    if name.casefold() not in names:
        near = get_close_matches(name.casefold(), names, n=1)
        mend = f"Did you mean {names[near[0]]}?" if near else "See `voice-games models list`."
        raise UsageError(f"There is no Piper voice called {name}. {mend}")
    name = names[name.casefold()]
    published = {PurePosixPath(path).name: (path, entry) for path, entry in index[name]["files"].items()}
    # The weights come last, so that a voice never looks whole before it is.
    kept_as = {CARD: card_name(name)} | {name + end: name + end for end in (".onnx.json", ".onnx")}
    files = []
    for each in filter(published.__contains__, kept_as):
        path, entry = published[each]
        sources = tuple(f"{root}/{path}" for root in roots)
        files.append(File(kept_as[each], entry["size_bytes"], entry["md5_digest"], sources, "md5"))
    return Model(name, tuple(files))


def _unpack(archive: File, wanted: Sequence[File], folder: Path) -> None:
    path = folder / archive.path
    put_there_by_hand = path.exists()
    _fetch(archive, folder)
    pooch.Unzip([file.path for file in wanted], extract_dir=".")(str(path), "update", None)
    if not put_there_by_hand:
        path.unlink()


def _fetch(file: File, folder: Path) -> None:
    """A file that is there with the right checksum is kept. An unfinished one outlasts a restart."""
    path = folder / file.path
    part = path.with_name(f".{path.name}.part")

    def download(url: str, output: str, _: object) -> None:
        Path(output).unlink()  # pooch's empty file would be left behind by a kill.
        with part.open("ab") as content:
            if content.tell() < file.size:
                print(f"Downloading {file.path} from {urlsplit(url).netloc}", file=sys.stderr)
                _get(url, content, path.name)
            os.fsync(content.fileno())
        part.replace(output)

    checksum = f"{file.algorithm}:{file.digest}"
    try:
        _from_any(
            file.sources, lambda url: pooch.retrieve(url, checksum, path.name, path.parent, None, download)
        )
    except _Unavailable as error:
        if part.exists() and not part.stat().st_size:
            part.unlink()
        damaged = f"; and the {path.name} already there is damaged" if path.exists() else ""
        raise _Unavailable(f"{error}{damaged}") from None


def _read_json(url: str) -> Any:
    content = io.BytesIO()
    _get(url, content, "The list of voices")
    return json.loads(content.getvalue())


def _get(url: str, content: BinaryIO, label: str) -> None:
    http_get(url, content, resume_size=content.tell(), displayed_filename=label)
    content.flush()


def _from_any(sources: Sequence[str], fetch: Callable[[str], T]) -> T:
    sign_in = "(does this wifi need you to sign in, in a browser?)"
    reasons = []
    for url in sources:
        try:
            return fetch(url)
        except HfHubHTTPError as error:
            status = error.response.status_code
            reason = f"answered HTTP {status} {sign_in if status == 511 else ''}".strip()
        except (httpx2.HTTPError, ConnectionError) as error:
            is_certificate = "certificate" in str(error).lower()
            reason = f"has no valid certificate {sign_in}" if is_certificate else "could not be reached"
        except ValueError:
            reason = f"sent something else {sign_in}"
        reasons.append(f"{urlsplit(url).netloc} {reason}")
    raise _Unavailable("; ".join(dict.fromkeys(reasons)))
