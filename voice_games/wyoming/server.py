"""The Wyoming `handle` service: the only module that imports the `wyoming` library."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, cast

import msgspec
from wyoming.error import Error
from wyoming.event import Event, async_read_event, async_write_event
from wyoming.handle import Handled
from wyoming.info import Attribution, HandleModel, HandleProgram, Info
from wyoming.ping import Ping, Pong

from voice_games.errors import Failure
from voice_games.wyoming.address import Address, uri_of
from voice_games.wyoming.speakers import Speakers

log = logging.getLogger(__name__)

LARGEST_PART = 8192  # bytes, in each of a request's header, data and payload
PATIENCE_S = 3.0  # for a whole request to arrive, and for its reply to be taken
MOST_CONNECTIONS = 64
_NAME, _ABOUT = "Voice Games", "Board games for young children"
_MAKER = Attribution(_NAME, "")
_MODEL = HandleModel(_NAME, _MAKER, True, _ABOUT, None, languages=["en"])
_INFO = Info(handle=[HandleProgram(_NAME, _MAKER, True, _ABOUT, None, models=[_MODEL])])
_Short = Annotated[str, msgspec.Meta(max_length=500)]


class _Context(msgspec.Struct):
    device_id: _Short | None = None
    satellite_id: _Short | None = None
    conversation_id: _Short | None = None


class _Transcript(msgspec.Struct):
    text: _Short
    context: _Context | None = None


class _BoundedReader:
    """The library would read as many bytes as a header says are coming."""

    def __init__(self, reader: asyncio.StreamReader) -> None:
        self._reader, self.readline = reader, reader.readline

    async def readexactly(self, size: int) -> bytes:
        if size > LARGEST_PART:
            raise ValueError("too large")
        return await self._reader.readexactly(size)


class Server:
    def __init__(self, address: Address, speakers: Speakers) -> None:
        self._address, self._speakers = address, speakers
        self._connections: list[asyncio.StreamWriter] = []
        self._refused = ""

    async def run(self, heartbeat: Callable[[], None]) -> None:
        host, port = self._address.host, self._address.port
        try:
            server = await asyncio.start_server(self._serve, host, port, limit=LARGEST_PART)
        except OSError as error:
            mend = "Stop whatever is using it, or give another --uri."
            raise Failure(f"Cannot listen on {uri_of(host, port)} ({error.strerror}). {mend}") from None
        print(f"Listening on {uri_of(host, server.sockets[0].getsockname()[1])}", flush=True)
        async with server:
            while True:
                heartbeat()
                await asyncio.sleep(1)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if not (peer := writer.get_extra_info("peername")) or not self._admits(peer[0]):
            return writer.transport.abort()
        self._connections.append(writer)
        # A real request is over in a moment, so it is the oldest that must give way.
        for stalled in self._connections[:-MOST_CONNECTIONS]:
            stalled.transport.abort()
        try:
            with suppress(OSError, UnicodeError, asyncio.CancelledError):  # a time-out is an OSError too
                while await asyncio.wait_for(self._exchange(reader, writer), PATIENCE_S):
                    await asyncio.sleep(0)  # A client with many requests waiting must take turns.
        finally:
            self._connections.remove(writer)
            writer.transport.abort()

    def _admits(self, peer: str) -> bool:
        if not (allowed := self._address.allows(peer)) and peer != self._refused:
            self._refused = peer
            log.warning("Refused %s. If that is Home Assistant, add: --allow %s", peer, peer)
        return allowed

    async def _exchange(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> bool:
        """Answers one request, and says whether another may follow."""
        try:
            if (
                request := await async_read_event(cast(asyncio.StreamReader, _BoundedReader(reader)))
            ) is None:
                return False
            reply = self._reply(request)
        # The library takes the shape of the JSON on trust.
        except (ValueError, TypeError, KeyError, AttributeError, EOFError, RecursionError) as error:
            log.debug("a request was refused: %s", type(error).__name__)
            reply = Error("That is not a request that Voice Games can take.", "bad-request").event()
        await async_write_event(reply, writer)
        return not Error.is_type(reply.type)

    def _reply(self, request: Event) -> Event:
        match request.type:
            case "describe":
                return _INFO.event()
            case "ping":
                return Pong(Ping.from_event(request).text).event()
            case "transcript":
                said = msgspec.convert(request.data, _Transcript)
                return self._handle(said.text, said.context or _Context())
        raise ValueError("an unknown type")

    def _handle(self, text: str, context: _Context) -> Event:
        device = context.device_id or context.satellite_id or ""
        try:
            reply, listens = self._speakers.reply(text, device, context.conversation_id or "")
        except Failure as failure:  # such as a pack that has been deleted since the start
            log.warning("%s", failure)
            return Error(str(failure)).event()
        return Handled(reply, continue_conversation=listens).event()
