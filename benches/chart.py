#!/usr/bin/env python3
"""Draws docs/peers.svg from the rows of docs/performance.md that set throng against a peer."""

import html
import re
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"
ROW = re.compile(r"^\| (\w+) \| (.+), against (ozz|Bevy) \| ([\d,.]+) (\w+) \| ([\d,.]+) \w+ \|", re.MULTILINE)
WIDTH, LABELS, LONGEST, PITCH, BAR = 900, 270, 420, 42, 15


def bar(top: int, length: float, color: str, label: str) -> str:
    return (
        f'<rect x="{LABELS}" y="{top}" width="{length:.1f}" height="{BAR}" fill="{color}"/>'
        f'<text x="{LABELS + length + 6:.1f}" y="{top + 12}">{label}</text>'
    )


def pair(top: int, rig: str, measure: str, peer: str, ours: str, unit: str, theirs: str) -> str:
    ratio = float(theirs.replace(",", "")) / float(ours.replace(",", ""))
    title = html.escape(f"{rig}: {measure.replace('`', '')}")
    verdict = f'throng {ours} {unit}: <tspan font-weight="bold">{ratio:.1f}× faster</tspan>'
    return (
        f'<text x="{LABELS - 10}" y="{top + 20}" text-anchor="end">{title}</text>'
        + bar(top, LONGEST, "#b4bac4", f"{peer} {theirs} {unit}")
        + bar(top + BAR + 1, LONGEST / ratio, "#d9622b", verdict)
    )


def main() -> None:
    rows = ROW.findall((DOCS / "performance.md").read_text(encoding="utf-8"))
    height = 44 + PITCH * len(rows)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-family="sans-serif" font-size="13">',
        f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
        f'<text x="{LABELS}" y="24" font-weight="bold">Time, as a share of the peer\'s</text>',
        *(pair(38 + PITCH * index, *row) for index, row in enumerate(rows)),
        "</svg>\n",
    ]
    (DOCS / "peers.svg").write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
