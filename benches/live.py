#!/usr/bin/python3
"""Measures `throng serve` on a recording: each watcher's traffic, and the server's CPU and memory.

Needs Linux and the `websockets` package. With several watchers, one reads nothing for a while.
"""

import argparse
import asyncio
import io
import json
import math
import os
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from websockets.legacy.client import connect


@dataclass
class Seen:
    frames: int = 0
    missed: int = 0
    bytes_by_second: Counter[int] = field(default_factory=Counter)


def uint(source: io.BytesIO) -> int:
    byte = source.read(1)[0]
    return byte if byte < 0x80 else byte & 0x7F | uint(source) << 7


async def watch(url: str, stall: float) -> Seen:
    seen = Seen()
    async with connect(url, max_size=None, max_queue=1, ping_interval=None) as socket:
        start = time.monotonic()
        await asyncio.sleep(stall)
        async for message in socket:
            seen.bytes_by_second[int(time.monotonic() - start)] += len(message)
            if message[:1] in b"SF":
                body = io.BytesIO(message[1:21])
                seen.missed = uint(body) - seen.frames
                seen.frames += uint(body)
    return seen


async def sample(pid: int, samples: list[tuple[float, float, float]]) -> None:
    """Each second: the time, the seconds of CPU so far, and the resident MiB."""
    while True:
        stat = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        cpu = (int(stat[11]) + int(stat[12])) / os.sysconf("SC_CLK_TCK")
        samples.append((time.monotonic(), cpu, int(stat[21]) * os.sysconf("SC_PAGE_SIZE") / 2**20))
        await asyncio.sleep(1)


async def measure(throng: str, file: str, count: int, stall: float) -> dict[str, object]:
    server = await asyncio.create_subprocess_exec(
        throng, "serve", file, "--listen", "127.0.0.1:0", stdout=asyncio.subprocess.PIPE
    )
    assert server.stdout
    url = (await server.stdout.readline()).decode().strip()
    samples: list[tuple[float, float, float]] = []
    sampler = asyncio.create_task(sample(server.pid, samples))
    stalls = [0.0] * (count - 1) + [stall if count > 1 else 0.0]
    seen = await asyncio.gather(*(watch(url, stall) for stall in stalls))
    sampler.cancel()
    await server.wait()

    # The last second is not a whole one.
    rates = sorted(8e-6 * size for size in list(seen[0].bytes_by_second.values())[:-1])
    return {
        "mbit_mean": round(sum(rates) / len(rates), 2),
        "mbit_p95": round(rates[math.ceil(0.95 * len(rates)) - 1], 2),
        "cores": round((samples[-1][1] - samples[0][1]) / (samples[-1][0] - samples[0][0]), 3),
        "rss_mib": [round(rss) for _, _, rss in samples if rss],
        "watchers": Counter(f"{each.frames} frames, {each.missed} missed" for each in seen),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--throng", default="target/release/throng")
    parser.add_argument("--watchers", type=int, default=1)
    parser.add_argument("--stall", type=float, default=18.0, help="seconds")
    args = parser.parse_args()
    print(json.dumps(asyncio.run(measure(args.throng, args.file, args.watchers, args.stall))))


if __name__ == "__main__":
    main()
