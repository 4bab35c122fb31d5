"""Writes pedestrian.glb and its patterns next to this file: `blender -b -t 1 -P make_pedestrian.py`."""

import sys
from collections.abc import Callable
from math import hypot
from pathlib import Path

import bpy

# Blender leaves the script's folder off the module path.
sys.path.insert(0, str(Path(__file__).resolve().parent))

import clothes
import headwear
import luggage
from body import hand, head
from paints import BLACK, MATERIALS, shade
from scene import make_material, make_mesh, make_rig

FOLDER = Path(__file__).resolve().parent
PATTERN_SIZE = 64
# Name to the sRGB grey at each point of the unit square. Trims sample the corner, so each is light there.
PATTERNS: dict[str, Callable[[float, float], float]] = {
    "stripes": lambda _, v: 0.52 if 0.3 < v * 2 % 1 < 0.7 else 1,
    "check": lambda u, v: 1 - 0.27 * (0.25 < u < 0.75) - 0.27 * (0.25 < v < 0.75),
    "dots": lambda u, v: 0.5 if min(hypot(u - c, v - c) for c in (0.25, 0.75)) < 0.14 else 1,
}


def write_pattern(name: str, grey: Callable[[float, float], float]) -> None:
    centres = [(i + 0.5) / PATTERN_SIZE for i in range(PATTERN_SIZE)]
    image = bpy.data.images.new(name, PATTERN_SIZE, PATTERN_SIZE)
    image.pixels = [channel for v in centres for u in centres for channel in (*[grey(u, v)] * 3, 1)]
    image.filepath_raw, image.file_format = str(FOLDER / f"pedestrian_{name}.png"), "PNG"
    image.save()


def main() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    rig = make_rig()
    for name, roughness in MATERIALS.items():
        make_material(name, (1, 1, 1, 1), roughness)
    body = [*head(BLACK, shade("hair", 0.6)), *clothes.both(*hand())]
    for name, shells in {"body": body, **headwear.parts(), **clothes.parts(), **luggage.parts()}.items():
        make_mesh(name, shells, rig)
    bpy.ops.export_scene.gltf(filepath=str(FOLDER / "pedestrian.glb"), export_format="GLB", export_animations=False)
    for name, grey in PATTERNS.items():
        write_pattern(name, grey)


if __name__ == "__main__":
    main()
