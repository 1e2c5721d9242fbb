"""The Wyoming service, and a client that calls it as Home Assistant does."""

import asyncio
import subprocess
from contextlib import contextmanager

from wyoming.asr import Transcript
from wyoming.client import AsyncTcpClient
from wyoming.handle import Handled

from tests.support.command import COMMAND, REPOSITORY


@contextmanager
def service(*arguments, **options):
    """The real command on a free port of the loopback address, and that port."""
    command = [*COMMAND, *arguments] if "wyoming" in arguments else [*COMMAND, "wyoming", *arguments]
    with subprocess.Popen(
        [*command, "--uri=tcp://127.0.0.1:0"], stdout=subprocess.PIPE, cwd=REPOSITORY, **options
    ) as process:
        try:
            yield int(process.stdout.readline().rpartition(b":")[2])
        finally:
            process.terminate()
    assert process.returncode == 0


async def ask(port, event):
    async with AsyncTcpClient("127.0.0.1", port) as client:
        await client.write_event(event)
        return await client.read_event()


async def tell(port, text, device="kitchen", conversation="first"):
    said = Transcript(text, context={"conversation_id": conversation, "device_id": device}, language="en")
    reply = await ask(port, said.event())
    assert Handled.is_type(reply.type), reply
    return Handled.from_event(reply)


def say(*arguments, **options):
    return asyncio.run(tell(*arguments, **options))
