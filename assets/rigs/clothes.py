"""Tops, trousers and shoes. Each brings the skin that it leaves bare, so nothing is hidden under another part."""

from collections.abc import Sequence
from dataclasses import replace
from math import atan2

from mathutils import Vector
from mathutils.bvhtree import BVHTree

from body import (
    SHIRT,
    SLEEVE,
    TROUSER_LEG,
    Rows,
    blend,
    shirt,
    shirt_weights,
    shoe,
    trouser_weights,
    trousers,
    trunk_ring,
    trunk_weights,
)
from paints import BLACK, BOTTOM, BRASS, CHARCOAL, LEATHER, LINEN, RED, SKIN, TAN, TOP, TOP_TRIM
from scene import surface
from shell import Paint, Ring, Shell, Weights, blob, ellipse, tube
from skeleton import ALONG_ARM, ELBOW, OUT_OF_ARM, SHOULDER, X, Y, Z, on_arm, smoothstep

# The size of one repeat of a pattern.
WEAVE = 0.13


def both(*left: Shell) -> list[Shell]:
    return [*left, *(shell.mirrored() for shell in left)]


def on_trunk(paint: Paint, rings: Sequence[Ring]) -> Shell:
    return Shell(paint[0], lambda _: paint[1], top_weights).loft(rings)


def on_leg(paint: Paint, *rows: tuple[float, float, float]) -> Shell:
    """A left leg's tube. A row is a height, a centre Z and a radius."""
    rings = [ellipse(Vector((0.096, y, z)), X * radius, Z * radius * 1.1, 10) for y, z, radius in rows]
    return Shell(paint[0], lambda _: paint[1], trouser_weights).loft(rings)


def arm_tube(paint: Paint, *rows: tuple[float, float]) -> Shell:
    rings = [ellipse(on_arm(distance), OUT_OF_ARM * radius, Z * radius * 1.05, 10) for distance, radius in rows]
    return on_trunk(paint, rings)


def skirt_weights(p: Vector) -> Weights:
    legs = blend({"thigh.R": 1.0}, {"thigh.L": 1.0}, smoothstep(-0.075, 0.075, p.x))
    return blend(trunk_weights(p), legs, smoothstep(0.98, 0.79, p.y))


def top_weights(p: Vector) -> Weights:
    return skirt_weights(p) if p.y < 0.975 and abs(p.x) < 0.3 else shirt_weights(p)


def weave(p: Vector) -> tuple[float, float]:
    """Wraps a pattern round the trunk and the sleeves. Both halves mirror each other, so there is no seam."""
    offset = Vector((abs(p.x), p.y, p.z)) - SHOULDER
    along, out = offset.dot(ALONG_ARM), offset.dot(OUT_OF_ARM)
    trunk = Vector((0.14 * atan2(abs(p.x), p.z), p.y))
    sleeve = Vector((0.22 - 0.05 * atan2(offset.z, abs(out)), 1.42 - along))
    u, v = trunk.lerp(sleeve, smoothstep(-0.03, 0.08, along) * smoothstep(-0.115, -0.075, out)) / WEAVE
    return u, v


def top(trunk: Rows, arm: Rows) -> Shell:
    return replace(shirt(TOP, trunk, arm), weights=top_weights, uv=weave)


def loosened(trunk: Rows, by: float) -> Rows:
    return [(y, width + by, depth + by, z) for y, width, depth, z in trunk]


def widened(arm: Rows, by: float) -> Rows:
    return [(distance, out, radius + by) for distance, out, radius in arm]


class Garment:
    """A shell to lay details on."""

    def __init__(self, shell: Shell) -> None:
        self.shell = shell
        self.tree = BVHTree.FromBMesh(surface(shell))

    def front(self, x: float, y: float) -> Vector:
        return self.tree.ray_cast(Vector((x, y, 1)), -Z)[0]

    def strip(self, paint: Paint, lift: float, *path: tuple[Vector, float], depth: float = 0.008) -> Shell:
        """A band along a path of (point near the surface, half width), reaching `depth` below it."""
        rings = []
        for i, (point, half_width) in enumerate(path):
            centre, normal, *_ = self.tree.find_nearest(point)
            along = path[min(i + 1, len(path) - 1)][0] - path[max(i - 1, 0)][0]
            across = along.cross(normal).normalized() * half_width
            left, right = (self.tree.find_nearest(centre + side)[0] for side in (across, -across))
            rings.append(
                [left - normal * depth, *(p + normal * lift for p in (left, centre, right)), right - normal * depth]
            )
        return on_trunk(paint, rings)

    def front_strip(self, paint: Paint, lift: float, *path: tuple[float, float, float]) -> Shell:
        """A strip through (x, y, half width), as seen from the front."""
        return self.strip(paint, lift, *((self.front(x, y), half_width) for x, y, half_width in path))

    def buttons(self, paint: Paint, x: float, *heights: float) -> list[Shell]:
        return [on_trunk(paint, blob(self.front(x, y), (0.011, 0.011, 0.007), 6, 2)) for y in heights]


def collar(paint: Paint, *rows: tuple[float, float]) -> Shell:
    """Rings round the neck, each a height and a radius, lower at the front."""
    return on_trunk(paint, [ellipse(Vector((0, y, -0.008)), Z * r * 1.05 - Y * r * 0.14, X * r, 12) for y, r in rows])


def t_shirt() -> list[Shell]:
    arm = arm_tube(SKIN, (0.14, 0.043), (0.23, 0.04), (ELBOW, 0.036), (0.34, 0.04), (0.43, 0.031), (0.51, 0.024))
    return [top(SHIRT, (SLEEVE[0], (0.175, 0, 0.055), (0.185, 0, 0.055))), *both(arm)]


def hoodie() -> list[Shell]:
    trunk = [(y, max(width, 0.162), max(depth, 0.118), z) for y, width, depth, z in SHIRT[:4]] + list(SHIRT[4:])
    cloth = Garment(top(loosened(trunk, 0.005), widened(SLEEVE, 0.005)))
    path = (
        (0.02, 1.465, 0.07, 0.01),
        (0.07, 1.495, 0.025, 0.022),
        (0.078, 1.505, -0.05, 0.033),
        (0.04, 1.49, -0.105, 0.044),
    )
    half = [(Vector((x, y, z)), radius) for x, y, z, radius in path]
    hood = tube(Y, 7, *half, *((Vector((-p.x, p.y, p.z)), radius) for p, radius in reversed(half)))
    string = cloth.front_strip(LINEN, 0.005, (0.03, 1.455, 0.003), (0.033, 1.39, 0.003), (0.032, 1.32, 0.004))
    pocket = cloth.front_strip(TOP_TRIM, 0.01, (0, 1.12, 0.055), (0, 1.05, 0.085), (0, 1.0, 0.085))
    return [
        cloth.shell,
        on_trunk(TOP_TRIM, hood),
        pocket,
        *both(string, arm_tube(TOP_TRIM, (0.48, 0.04), (0.525, 0.035))),
    ]


def jacket() -> list[Shell]:
    hem = ((0.865, 0.186, 0.132, -0.008), (0.872, 0.19, 0.136, -0.008), (0.98, 0.172, 0.124, -0.004))
    cloth = Garment(top([*hem, *loosened(SHIRT[2:], 0.005)], [*widened(SLEEVE[:-1], 0.004), (0.508, 0, 0.037)]))
    vee = ((0, 1.499, 0.03), (0, 1.47, 0.04), (0, 1.43, 0.045), (0, 1.36, 0.038), (0, 1.28, 0.022), (0, 1.2, 0.003))
    tie = ((0, 1.485, 0.013), (0, 1.445, 0.007), (0, 1.37, 0.013), (0, 1.28, 0.016), (0, 1.235, 0.003))
    lapel = (
        (0.055, 1.48, 0.01),
        (0.066, 1.42, 0.023),
        (0.054, 1.35, 0.02),
        (0.032, 1.27, 0.013),
        (0.003, 1.185, 0.003),
    )
    return [
        cloth.shell,
        cloth.front_strip(LINEN, 0.004, *vee),
        cloth.front_strip(RED, 0.008, *tie),
        collar(LINEN, (1.485, 0.064), (1.525, 0.056)),
        *cloth.buttons(BLACK, 0, 1.15, 1.06),
        *both(cloth.front_strip(TOP_TRIM, 0.008, *lapel), arm_tube(LINEN, (0.49, 0.031), (0.524, 0.031))),
    ]


def coat() -> list[Shell]:
    tails = (
        (0.56, 0.232, 0.178, -0.004),
        (0.57, 0.236, 0.182, -0.004),
        (0.76, 0.212, 0.16, -0.006),
        (0.93, 0.186, 0.136, -0.008),
    )
    cloth = Garment(top([*tails, *loosened(SHIRT[2:], 0.006)], widened(SLEEVE, 0.006)))
    belt = [
        trunk_ring(y, 0.157 + flare, 0.116 + flare, 0.003)
        for y, flare in ((1.055, 0.004), (1.06, 0.005), (1.1, 0.001), (1.105, 0))
    ]
    lapel = ((0.06, 1.48, 0.014), (0.07, 1.42, 0.032), (0.04, 1.35, 0.024), (0.002, 1.29, 0.004))
    return [
        cloth.shell,
        replace(on_trunk(TOP_TRIM, belt), subdivide=True),
        collar(TOP_TRIM, (1.48, 0.078), (1.51, 0.068), (1.54, 0.078)),
        *both(cloth.front_strip(TOP_TRIM, 0.009, *lapel), *cloth.buttons(BRASS, 0.045, 1.25, 1.16, 0.99)),
    ]


def waistcoat() -> list[Shell]:
    armhole = ((0.012, 0, 0.06), (0.02, 0, 0.054))
    cloth = Garment(top(loosened(SHIRT, 0.003), armhole))
    rows = ((-0.025, 0.03), (0.01, 0.054), (0.09, 0.056), (0.2, 0.051), (ELBOW, 0.045), (0.33, 0.046))
    sleeve = arm_tube(LINEN, *rows, (0.335, 0.052), (0.375, 0.05))
    forearm = arm_tube(SKIN, (0.35, 0.039), (0.43, 0.031), (0.51, 0.024))
    vee = cloth.front_strip(
        LINEN, 0.004, (0, 1.499, 0.03), (0, 1.47, 0.045), (0, 1.43, 0.05), (0, 1.36, 0.032), (0, 1.29, 0.003)
    )
    neck = collar(LINEN, (1.485, 0.064), (1.525, 0.056))
    return [cloth.shell, vee, neck, *cloth.buttons(BRASS, 0, 1.25, 1.17, 1.09, 1.01), *both(sleeve, forearm)]


def bare_leg(paint: Paint) -> Shell:
    knee = ((0.7, 0.003, 0.066), (0.58, 0.006, 0.056), (0.51, 0.008, 0.049), (0.45, 0, 0.048))
    return on_leg(paint, *knee, (0.37, -0.012, 0.052), (0.16, -0.012, 0.032), (0.08, -0.01, 0.032))


def shorts() -> list[Shell]:
    leg = (TROUSER_LEG[0], (0.59, 0.097, 0.006, 0.076, 0.082), (0.58, 0.097, 0.006, 0.076, 0.082))
    return [trousers(BOTTOM, leg), *both(bare_leg(SKIN))]


def skirt() -> list[Shell]:
    rows = (
        (0.575, 0.212, 0.158, -0.002),
        (0.585, 0.216, 0.162, -0.002),
        (0.76, 0.196, 0.142, -0.006),
        (0.91, 0.172, 0.118, -0.008),
    )
    rings = [trunk_ring(*row) for row in (*rows, (1.03, 0.138, 0.093, -0.002))]
    return [Shell(BOTTOM[0], lambda _: BOTTOM[1], skirt_weights, subdivide=True).loft(rings), *both(bare_leg(SKIN))]


def boots() -> list[Shell]:
    shaft = on_leg(TAN, (0.36, -0.01, 0.066), (0.32, -0.01, 0.066), (0.16, -0.01, 0.056), (0.05, -0.008, 0.054))
    return both(shoe(TAN, CHARCOAL[1]), shaft)


def parts() -> dict[str, list[Shell]]:
    return {
        "t_shirt": t_shirt(),
        "hoodie": hoodie(),
        "jacket": jacket(),
        "coat": coat(),
        "waistcoat": waistcoat(),
        "trousers": [trousers(BOTTOM)],
        "shorts": shorts(),
        "skirt": skirt(),
        "trainers": both(shoe(CHARCOAL, LINEN[1])),
        "brogues": both(shoe(LEATHER, BLACK[1])),
        "boots": boots(),
    }
