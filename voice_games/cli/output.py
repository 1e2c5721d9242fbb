"""Standard output and error that may be closed, or on a full disk: the command carries on without them."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO, cast


class Guarded:
    """After its first failure the stream leads nowhere. Only a pipe whose reader has left still raises."""

    def __init__(self, stream: TextIO, is_output: bool) -> None:
        self.lost = False
        self._stream, self._is_output = stream, is_output
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._guard():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._guard():
            self._stream.flush()

    @contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.lost = True
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
            if self._is_output:
                if isinstance(error, BrokenPipeError):
                    raise
                print(f"The output cannot be written ({error.strerror}). Send it elsewhere.", file=sys.stderr)


@contextmanager
def guarded_output() -> Iterator[Guarded]:
    # Left closed, a standard stream's number would go to the next file opened, such as a save.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    with os.fdopen(descriptor, "w") as nowhere:
        output = Guarded(sys.stdout or nowhere, is_output=True)
        errors = Guarded(sys.stderr or nowhere, is_output=False)
        with redirect_stdout(cast(TextIO, output)), redirect_stderr(cast(TextIO, errors)):
            try:
                yield output
            finally:
                with suppress(BrokenPipeError):
                    output.flush()
