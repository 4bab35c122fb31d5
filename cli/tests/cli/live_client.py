"""Watches a stream with the `websockets` package, as docs/live.md describes, and reports as JSON.

Usage: live_client.py URL TOKEN
"""

import asyncio
import io
import json
import struct
import sys

from websockets.exceptions import InvalidStatusCode
from websockets.legacy.client import connect
from websockets.typing import Origin


def uint(source: io.BytesIO) -> int:
    byte = source.read(1)[0]
    return byte if byte < 0x80 else byte & 0x7F | uint(source) << 7


async def refusal(url: str, origin: Origin | None = None) -> int:
    try:
        async with connect(url, origin=origin):
            return 101
    except InvalidStatusCode as error:
        return error.status_code


async def first_file(url: str) -> str:
    async with connect(url) as socket:
        files = io.BytesIO(await socket.recv())
    uint(files)
    return files.read(uint(files)).decode()


async def join_late_and_babble(url: str) -> dict[str, object]:
    async with connect(url, max_queue=None) as socket:
        while (kind := (await socket.recv())[:1]) in b"HR":
            pass
        await socket.send("nonsense")
        await socket.wait_closed()
        return {"late_start": kind.decode(), "garbage": socket.close_code}


async def watch(base: str, token: str) -> dict[str, object]:
    url = f"{base}/?token={token}"
    report: dict[str, object] = {
        "wrong_token": await refusal(f"{base}/?token=wrong"),
        "other_origin": await refusal(url, Origin("https://elsewhere.test")),
    }
    expected = 0
    # It hangs up after the first batch, and resumes.
    for is_resuming in (False, True):
        async with connect(f"{url}&from={expected}", max_queue=None) as socket:
            async for message in socket:
                kind, body = message[:1], io.BytesIO(message[1:])
                if kind == b"H":
                    assert body.read(6) == b"throng"
                    report["version"], _stream = uint(body), uint(body)
                    _max_rollback, report["fps"] = struct.unpack("<dd", body.read(16))
                elif kind == b"R" and not is_resuming:
                    assert uint(body) == 0 and body.read(1) == b"\x01"
                    digest = body.read(32).hex()
                    report["rig_file"] = await first_file(f"{base}/rigs/{digest}?token={token}")
                elif kind in b"SF":
                    assert uint(body) == expected
                    expected += uint(body)
                    if not is_resuming:
                        report |= await join_late_and_babble(url)
                        break
    assert kind == b"E"
    return report | {"frames": expected, "close": socket.close_code}


if __name__ == "__main__":
    print(json.dumps(asyncio.run(watch(*sys.argv[1:]))))
