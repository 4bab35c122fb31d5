#!/usr/bin/env python3
"""Measures throng beside ozz-animation-rs, Bevy and its own release, in turns, and prints Markdown tables.

`docs/performance.md` describes the scene and the peers. Run it on an idle machine.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Report = dict[str, Any]
Row = list[str]

CROWD = 10_000
ROUNDS = 7
COMPARED = ["cpu_ms_median", "upload_bytes_per_frame", "frame_ms_median"]
WALLS_COMPARED = ["drawn", "frame_ms_median"]


@dataclass(frozen=True)
class Subject:
    name: str
    walk: int
    run: int
    # On lavapipe, the joints of 10,000 knights are more than Bevy can bind.
    against_bevy: int = CROWD


SUBJECTS = [Subject("Fox", walk=1, run=2), Subject("Knight", walk=72, run=48, against_bevy=4000)]


def output_of(*command: object) -> bytes:
    return subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE).stdout


def report_of(*command: object) -> Report:
    report: Report = json.loads(output_of(*command).splitlines()[-1])
    return report


def best_times(*measures: Callable[[], float]) -> list[float]:
    """Takes turns and keeps the least of each, since a shared machine only ever adds time."""
    rounds = [[measure() for measure in measures] for _ in range(ROUNDS)]
    return [min(column) for column in zip(*rounds, strict=True)]


@dataclass(frozen=True)
class Contest:
    """One rig, and the programs that are measured on it."""

    args: argparse.Namespace
    subject: Subject

    @property
    def rig(self) -> Path:
        return Path(self.args.rigs, f"{self.subject.name}.glb")

    def throng(self, characters: int, frames: int, *flags: object) -> Report:
        scene = ["--characters", characters, "--clip", self.subject.walk]
        return report_of(self.args.throng, "bench", self.rig, *scene, "--frames", frames, *flags)

    def pose_ns(self, characters: int, threads: int, *flags: object) -> float:
        frames = 1_000_000 // characters
        return float(
            self.throng(characters, frames, "--stage", "pose", "--threads", threads, *flags)["ns_per_character"]
        )

    def ozz_ns(self, *clips: str) -> float:
        files = [Path(self.args.ozz_data, f"{self.subject.name.lower()}.{part}.ozz") for part in ("skeleton", *clips)]
        return float(report_of(self.args.ozz, *files, "--frames", 20)["ns_per_character"])

    def cpu(self) -> Iterator[Row]:
        ozz, one, two, many, ozz_blend, blend, states = best_times(
            lambda: self.ozz_ns("walk"),
            lambda: self.pose_ns(CROWD, 1),
            lambda: self.pose_ns(CROWD, 2),
            lambda: self.pose_ns(10 * CROWD, 1),
            lambda: self.ozz_ns("walk", "run"),
            lambda: self.pose_ns(CROWD, 1, "--blend", self.subject.run),
            lambda: self.throng(CROWD, 100, "--stage", "upload", "--threads", 1)["cpu_ns_per_character"],
        )
        yield ["One clip, against ozz", f"{one:.0f} ns", f"{ozz:.0f} ns", f"{ozz / one:.1f}× faster"]
        yield ["Two clips, against ozz", f"{blend:.0f} ns", f"{ozz_blend:.0f} ns", f"{ozz_blend / blend:.1f}× faster"]
        yield ["Two threads, against one", f"{two:.0f} ns", f"{one:.0f} ns", f"{one / two:.2f}× faster"]
        yield ["100,000, against 10,000", f"{many:.0f} ns", f"{one:.0f} ns", f"{10 * many / one:.1f}× the time"]
        yield [
            "CPU share of GPU poses, against ozz",
            f"{states:.1f} ns",
            f"{ozz:.0f} ns",
            f"{ozz / states:.0f}× less CPU",
        ]

    def bevy(self) -> Iterator[Row]:
        crowd, frames = self.subject.against_bevy, self.args.slow_frames
        bevy = report_of(
            self.args.bevy, self.rig, "--characters", crowd, "--frames", frames, "--clip", self.subject.walk
        )
        for name, ours in [
            ("A frame", self.throng(crowd, 30)),
            ("A frame with `--no-lod`", self.throng(crowd, frames, "--no-lod")),
        ]:
            time, theirs = ours["frame_ms_median"], bevy["frame_ms_median"]
            yield [f"{name}, against Bevy", f"{time:,.0f} ms", f"{theirs:,.0f} ms", f"{theirs / time:.1f}× faster"]
        static = self.throng(crowd, frames, "--static")["frame_ms_median"]
        yield ["`--no-lod`, against static", f"{time:,.0f} ms", f"{static:,.0f} ms", f"{time / static:.2f}× the time"]

    def scale(self) -> Iterator[Row]:
        for camera in ["above", "street"]:
            for characters in [CROWD, 10 * CROWD, 100 * CROWD]:
                ours = self.throng(characters, max(3, 200_000 // characters), "--camera", camera)
                figures = [f"{ours['frame_ms_median']:,.0f} ms", f"{ours['triangles']:,} triangles"]
                yield [f"{characters:,}, {camera}", *figures, f"{ours['peak_rss_mib']} MiB"]

    def release(self) -> Iterator[Row]:
        def both(characters: int, frames: int, flags: list[object], new_flags: list[object]) -> list[Report]:
            """The best of three turns each: this build's, then the release's."""
            scene = ["bench", self.rig, "--characters", characters, "--clip", self.subject.walk, "--frames", frames]
            commands = [[self.args.throng, *scene, *flags, *new_flags], [self.args.release, *scene, *flags]]
            turns = [[report_of(*command) for command in commands] for _ in range(3)]
            return [{key: min(run[key] for run in runs) for key in COMPARED} for runs in zip(*turns, strict=True)]

        def row(name: str, key: str, ours: Report, other: Report) -> Row:
            return [name, f"{ours[key]:,.1f}", f"{other[key]:,.1f}", f"{other[key] / max(ours[key], 1e-3):.1f}×"]

        if self.subject.name == "Fox":
            million = both(100 * CROWD, 5, [], ["--retained", "--changing", 0.02])
            yield from (row(f"1,000,000, 2% changing: {key}", key, *million) for key in COMPARED)
            yield row("100,000", "frame_ms_median", *both(10 * CROWD, 10, [], []))
            return
        street: list[object] = ["--camera", "street"]
        yield row("10,000", "frame_ms_median", *both(CROWD, 20, [], []))
        yield row("10,000, street", "frame_ms_median", *both(CROWD, 8, street, []))
        yield row("1,000, `--no-lod`", "frame_ms_median", *both(CROWD // 10, 3, ["--no-lod"], []))
        walls = [self.throng(2 * CROWD, 8, *street, "--walls", *flag) for flag in ([], ["--no-occlusion"])]
        yield from (row(f"20,000, walls, against `--no-occlusion`: {key}", key, *walls) for key in WALLS_COMPARED)

    def coverage(self, characters: int, *flags: object) -> tuple[int, list[float]]:
        """Pixels that are not background, and their mean sRGB colour."""
        with tempfile.TemporaryDirectory() as folder:
            picture = Path(folder, "crowd.png")
            scene = ["--characters", characters, "--clip", self.subject.walk]
            output_of(self.args.throng, "render", self.rig, *scene, "--out", picture, *flags)
            data = output_of("convert", picture, "-depth", 8, "rgb:-")
        covered = [data[at : at + 3] for at in range(0, len(data), 3) if data[at : at + 3] != data[:3]]
        return len(covered), [statistics.fmean(channel) for channel in zip(*covered, strict=True)]

    def detail(self) -> Iterator[Row]:
        for characters in [CROWD // 10, CROWD, 10 * CROWD]:
            (area, color), (full_area, full_color) = self.coverage(characters), self.coverage(characters, "--no-lod")
            colors = [" ".join(f"{channel:.0f}" for channel in each) for each in (color, full_color)]
            yield [f"{characters:,}", *colors, f"{area / full_area:.3f}× the area"]


def main() -> None:
    tables = {
        table.__name__: table for table in (Contest.cpu, Contest.bevy, Contest.release, Contest.scale, Contest.detail)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=list(tables))
    parser.add_argument("--rigs", required=True, help="the folder with Fox.glb and Knight.glb")
    parser.add_argument("--only", choices=[subject.name for subject in SUBJECTS], help="measure one rig")
    parser.add_argument("--throng", default="target/release/throng")
    parser.add_argument("--release", default="throng", help="an earlier release's command line")
    parser.add_argument("--ozz", default="ozz-crowd", help="the ozz-animation-rs harness")
    parser.add_argument("--ozz-data", default="data", help="the folder with its skeletons and clips")
    parser.add_argument("--bevy", default="bevy-crowd", help="the Bevy harness")
    parser.add_argument("--slow-frames", type=int, default=3, help="frames to time at full detail")
    args = parser.parse_args()
    for table in args.tables:
        print(f"\n| Rig | {table} | | | |\n|---|---|---|---|---|")
        for subject in SUBJECTS:
            for row in tables[table](Contest(args, subject)) if args.only in (None, subject.name) else ():
                print(f"| {subject.name} | {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
