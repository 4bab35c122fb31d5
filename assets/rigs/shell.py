"""Closed, single-material surfaces, built by joining rings of vertices."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from math import cos, pi, sin, tau

from mathutils import Vector

from skeleton import X, Y, Z, sided

Colour = tuple[float, float, float]
# A material, and the vertex colour that multiplies it.
Paint = tuple[str, Colour]
Weights = dict[str, float]
Ring = list[Vector]


@dataclass
class Shell:
    material: str
    colour: Callable[[Vector], Colour]
    weights: Callable[[Vector], Weights]
    subdivide: bool = False
    uv: Callable[[Vector], tuple[float, float]] | None = None
    points: list[Vector] = field(default_factory=list)
    faces: list[list[int]] = field(default_factory=list)

    def add(self, ring: Ring) -> list[int]:
        self.points += ring
        return list(range(len(self.points) - len(ring), len(self.points)))

    def bridge(self, a: list[int], b: list[int], skip: Sequence[int] = ()) -> None:
        """Joins two loops with quads. `skip` names the quads to leave out, as sockets for limbs."""
        n = len(a)
        self.faces += [[a[i], a[(i + 1) % n], b[(i + 1) % n], b[i]] for i in range(n) if i not in skip]

    def extend(self, loop: list[int], rings: Sequence[Ring]) -> None:
        """Grows a tube from `loop` and closes its far end."""
        for ring in rings:
            following = self.add(ring)
            self.bridge(loop, following)
            loop = following
        self.faces.append(loop)

    def loft(self, rings: Sequence[Ring]) -> "Shell":
        first = self.add(rings[0])
        self.faces.append(first)
        self.extend(first, rings[1:])
        return self

    def mirrored(self) -> "Shell":
        """The right-hand twin of a left-hand part."""
        return replace(
            self,
            points=[sided(p, -1) for p in self.points],
            colour=lambda p: self.colour(sided(p, -1)),
            weights=lambda p: {name.replace(".L", ".R"): w for name, w in self.weights(sided(p, -1)).items()},
        )


def rigid(paint: Paint, joint: str, rings: Sequence[Ring]) -> Shell:
    return Shell(paint[0], lambda _: paint[1], lambda _: {joint: 1.0}).loft(rings)


def ellipse(centre: Vector, u: Vector, v: Vector, count: int) -> Ring:
    """Starts at `centre + u` and turns towards `v`."""
    return [centre + u * cos(tau * i / count) + v * sin(tau * i / count) for i in range(count)]


def cage(centre: Vector, u: Vector, v: Vector, count: int) -> Ring:
    """A ring that Catmull-Clark subdivision shrinks to the given ellipse."""
    grow = 3 / (2 + cos(tau / count))
    return ellipse(centre, u * grow, v * grow, count)


def blob(centre: Vector, size: tuple[float, float, float], count: int = 6, rows: int = 3) -> list[Ring]:
    """The rings of an ellipsoid, stacked along Z."""
    angles = [pi * (row + 0.5) / rows for row in range(rows)]
    return [ellipse(centre + Z * size[2] * cos(a), Y * size[1] * sin(a), X * size[0] * sin(a), count) for a in angles]


def tube(side: Vector, count: int, *path: tuple[Vector, float], flatten: float = 1) -> list[Ring]:
    """Rings round a path of (point, radius) that never runs along `side`. `flatten` scales them across `side`."""
    rings = []
    for i, (point, radius) in enumerate(path):
        along = (path[min(i + 1, len(path) - 1)][0] - path[max(i - 1, 0)][0]).normalized()
        across = along.cross(side).normalized()
        rings.append(ellipse(point, across.cross(along) * radius, across * radius * flatten, count))
    return rings


def rectangle(centre: Vector, u: Vector, v: Vector, chamfer: float) -> Ring:
    """Eight points round `centre ± u ± v`, with the corners cut off."""
    short_u, short_v = u - u.normalized() * chamfer, v - v.normalized() * chamfer
    half = [u + short_v, short_u + v, -short_u + v, -u + short_v]
    return [centre + p * sign for sign in (1, -1) for p in half]


def box(centre: Vector, size: tuple[float, float, float], chamfer: float, taper: float = 1) -> list[Ring]:
    """The rings of a chamfered box of half `size`, stacked along Y. `taper` scales its top."""
    x, y, z = size
    return [
        rectangle(centre + Y * height, X * (x * scale - inset), Z * (z * scale - inset), chamfer - inset / 2)
        for height, scale, inset in (
            (-y, 1, chamfer),
            (chamfer - y, 1, 0),
            (y - chamfer, taper, 0),
            (y, taper, chamfer),
        )
    ]
