"""Serves the page and carries its packets, on a thread of its own."""

import asyncio
import logging
import ssl
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from aiohttp import WSCloseCode, WSMsgType, web
from aiohttp.typedefs import Handler

from voice_games.errors import Failure
from voice_games.phone import certificate
from voice_games.phone.hub import Hub
from voice_games.phone.links import LARGEST_BATCH, Page

log = logging.getLogger(__name__)
# aiohttp reports each malformed request with a traceback, which is of use only in a bug report.
_quiet = log.getChild("aiohttp")
_quiet.addFilter(lambda _: log.isEnabledFor(logging.DEBUG))

_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_FILES = {path.name: path for path in Path(__file__).with_name("page").iterdir() if path.suffix in _TYPES}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; media-src 'self'; "
        "img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",  # Sound passes in plain responses too, and must not reach the phone's disk.
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
_COOKIE_S = 400 * 24 * 3600  # the most that browsers allow; each visit renews it
_STATUS = {"paired": 200, "unpaired": 401, "stale": 403, "wait": 429}


class Server:
    """It calls `invite` at once, and again when the address changes or the codes are spent."""

    def __init__(self, hub: Hub, certificate_file: Path, invite: Callable[[], None]) -> None:
        self._hub, self._address, self._certificate_file = hub, hub.address, certificate_file
        self._invite = invite
        self._cookie = "__Host-voice-games" if hub.address.secure else "voice-games"
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER) if hub.address.secure else None
        self._names: list[str] = []
        self._closed = False
        self._follow_address()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()), daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._hub.pages.send({"type": "bye"})
        self._closed = True
        self._thread.join(2)

    async def _serve(self) -> None:
        app = web.Application(middlewares=[self._guard], client_max_size=LARGEST_BATCH)
        app.router.add_get("/socket", self._socket)
        app.router.add_get("/{name:[^/]*}", self._file)
        app.router.add_post("/pair", self._pair)
        app.router.add_post("/open", self._open)
        app.router.add_post("/up/{id}", self._up)
        app.router.add_post("/down/{id}", self._down)
        runner = web.AppRunner(
            app, access_log=None, logger=_quiet, shutdown_timeout=0.2, auto_decompress=False
        )
        await runner.setup()
        await web.SockSite(runner, self._address.socket, ssl_context=self._tls).start()
        while not self._closed:
            await asyncio.sleep(0.5)
            with suppress(Failure, OSError):  # A page is told when it next asks for something.
                self._hub.tidy()
                self._follow_address()
        await runner.cleanup()

    def _follow_address(self) -> None:
        names, before = self._address.names(), self._names
        if names[:1] != before[:1] and self._tls:
            certificate.ensure(self._certificate_file, names, datetime.now(UTC))
            self._tls.load_cert_chain(self._certificate_file)
        self._names = names
        if names[:1] != before[:1]:
            self._invite()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Another site can make a browser call us, even under that site's own name. The headers show it."""
        try:
            own = f"{request.scheme}://{request.host}"
            reached = request.get_extra_info("sockname", [None])[0]
            if request.url.host not in (reached, *self._names) or request.headers.get("Origin", own) != own:
                raise web.HTTPForbidden(text="Open the address that Voice Games printed.")
            if (request.content_length or 0) > LARGEST_BATCH:
                raise web.HTTPRequestEntityTooLarge(LARGEST_BATCH, request.content_length or 0)
            response = await handler(request)
        except ValueError as error:
            raise web.HTTPBadRequest(text="That was malformed, too large or too soon.") from error
        except (Failure, OSError) as error:
            log.warning("A phone could not be served: %s", error)
            raise web.HTTPInternalServerError from error
        response.headers.update(_HEADERS)
        return response

    async def _file(self, request: web.Request) -> web.Response:
        if not (path := _FILES.get(request.match_info["name"] or "index.html")):
            raise web.HTTPNotFound
        return web.Response(body=path.read_bytes(), content_type=_TYPES[path.suffix], charset="utf-8")

    async def _pair(self, request: web.Request) -> web.Response:
        """Swaps a code for a cookie. A device that is paired already stays so, whatever its code."""
        code, secret = (await request.read()).decode()[:100], request.cookies.get(self._cookie, "")
        outcome = self._hub.codes.spend(code) if code else "unpaired"
        if outcome == "paired":
            if not self._hub.pairings.knows(secret):
                secret = self._hub.pairings.add(request.url.host or "")
            self._invite()
        elif not self._hub.pairings.knows(secret):
            return web.Response(text=outcome, status=_STATUS[outcome])
        response = web.Response(text="paired")
        response.set_cookie(
            self._cookie, secret, max_age=_COOKIE_S, secure=request.secure, httponly=True, samesite="Strict"
        )
        return response

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        secret, socket = (
            self._secret(request),
            web.WebSocketResponse(max_msg_size=LARGEST_BATCH, compress=False),
        )
        await socket.prepare(request)
        page = self._hub.join(secret)

        async def send() -> None:
            with suppress(ConnectionError):
                while page.id in self._hub.pages:
                    await socket.send_bytes(await page.next_batch())
            await socket.close()

        sending = asyncio.create_task(send())
        try:
            async for message in socket:
                if message.type != WSMsgType.BINARY:
                    break
                self._hub.receive(page, message.data)
        except ValueError as error:
            log.debug("a page was refused: %s", type(error).__name__)
        finally:
            self._hub.leave(page)
            sending.cancel()
        await socket.close(code=WSCloseCode.POLICY_VIOLATION)
        return socket

    # The same packets by plain requests, for a browser whose WebSocket never connects.

    async def _open(self, request: web.Request) -> web.Response:
        return web.Response(text=self._hub.join(self._secret(request)).id)

    async def _up(self, request: web.Request) -> web.Response:
        page = self._page(request)
        try:
            self._hub.receive(page, await request.read())
        except ValueError:
            self._hub.leave(page)
            raise
        return web.Response()

    async def _down(self, request: web.Request) -> web.Response:
        return web.Response(body=await self._page(request).next_batch())

    def _secret(self, request: web.Request) -> str:
        if not self._hub.pairings.knows(secret := request.cookies.get(self._cookie, "")):
            raise web.HTTPUnauthorized
        return secret

    def _page(self, request: web.Request) -> Page:
        page = self._hub.pages.get(request.match_info["id"])
        if page is None or page.secret != request.cookies.get(self._cookie):
            raise web.HTTPUnauthorized
        return page
