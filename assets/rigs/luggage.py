"""What is carried in the left hand, since the right one waves, and on the back."""

from collections.abc import Sequence
from math import cos, pi, sin

from mathutils import Vector

from body import SHIRT, SLEEVE
from clips import idle
from clothes import Garment, both, loosened, on_trunk, top
from paints import BLACK, BRASS, CHARCOAL, CRUST, LEAF, LEATHER, OCHRE, PAPER, RED, TAN, TEAL
from shell import Paint, Ring, Shell, blob, box, ellipse, rigid, tube
from skeleton import KNUCKLES, X, Y, Z, on_arm

GRIP = on_arm(KNUCKLES + 0.025, -0.012)
UPRIGHT = idle(0).world("hand.L").inverted()


def held(paint: Paint, rings: Sequence[Ring]) -> Shell:
    """Given about the grip, as it hangs while the character stands idle."""
    return rigid(paint, "hand.L", [[GRIP + UPRIGHT @ p for p in ring] for ring in rings])


def handle(half_length: float, drop: float) -> list[Ring]:
    angles = [pi * i / 6 for i in range(7)]
    return tube(X, 4, *((Z * half_length * cos(a) + Y * drop * (sin(a) - 1), 0.008) for a in angles))


def briefcase() -> list[Shell]:
    centre = Vector((0.012, -0.205, 0))
    clasps = [held(BRASS, box(centre + Vector((0, 0.13, z)), (0.048, 0.018, 0.014), 0.004)) for z in (-0.12, 0.12)]
    return [held(LEATHER, box(centre, (0.044, 0.145, 0.2), 0.014)), held(BLACK, handle(0.06, 0.065)), *clasps]


def groceries() -> list[Shell]:
    loaf = [(Vector((0.035, y, 0.03 + (y + 0.25) * 0.55)), r) for y, r in ((-0.25, 0.028), (0.0, 0.03), (0.04, 0.012))]
    return [
        held(PAPER, box(Vector((0.025, -0.28, 0)), (0.06, 0.15, 0.135), 0.008, 1.12)),
        held(PAPER, handle(0.07, 0.14)),
        held(CRUST, tube(X, 7, *loaf)),
        held(LEAF, blob(Vector((0.03, -0.115, -0.09)), (0.052, 0.06, 0.055), 7, 4)),
        held(RED, blob(Vector((0.04, -0.125, 0.0)), (0.035, 0.035, 0.035), 6, 3)),
    ]


def umbrella() -> list[Shell]:
    def shaft(count: int, *rows: tuple[float, float]) -> list[Ring]:
        return tube(X, count, *((Vector((0, y, 0)), radius) for y, radius in rows))

    crook = [(Vector((0, 0.04 * sin(a) - 0.02, 0.04 * cos(a) - 0.04)), 0.011) for a in (pi * i / 4 for i in range(5))]
    return [
        held(TEAL, shaft(7, (-0.15, 0.012), (-0.17, 0.04), (-0.4, 0.03), (-0.63, 0.01))),
        held(BRASS, shaft(4, (-0.1, 0.006), (-0.69, 0.005))),
        held(TAN, tube(X, 5, (Vector((0, -0.11, 0)), 0.011), *crook)),
    ]


def handbag() -> list[Shell]:
    centre = Vector((0.015, -0.21, 0))
    clasp = box(centre + Y * 0.05, (0.047, 0.016, 0.016), 0.004)
    return [
        held(RED, box(centre, (0.055, 0.095, 0.145), 0.025, 0.75)),
        held(BLACK, handle(0.07, 0.125)),
        held(BRASS, clasp),
    ]


def strap(paint: Paint, *path: tuple[float, float, float]) -> Shell:
    """Over the thickest top, and deep enough to reach the thinnest."""
    trunk = [(y, max(width, 0.162) if y < 1.3 else width, depth, z) for y, width, depth, z in SHIRT]
    wearer = Garment(top(loosened(trunk, 0.008), SLEEVE))
    return wearer.strip(paint, 0.008, *((Vector(point), 0.017) for point in path), depth=0.015)


def on_back(paint: Paint, rings: Sequence[Ring]) -> Shell:
    return rigid(paint, "chest", rings)


OVER_SHOULDER = ((0.1, 1.38, -0.13), (0.11, 1.46, -0.08), (0.11, 1.5, -0.01), (0.11, 1.46, 0.07), (0.1, 1.39, 0.12))
ACROSS_CHEST = ((0.06, 1.31, 0.14), (0, 1.22, 0.13), (-0.07, 1.13, 0.12), (-0.13, 1.06, 0.09), (-0.18, 1.01, 0.02))


def backpack() -> list[Shell]:
    return [
        on_back(OCHRE, box(Vector((0, 1.235, -0.185)), (0.145, 0.19, 0.085), 0.04, 0.86)),
        on_back(TAN, box(Vector((0, 1.16, -0.272)), (0.095, 0.07, 0.025), 0.016)),
        on_back(TAN, box(Vector((0, 1.39, -0.195)), (0.125, 0.045, 0.078), 0.028, 0.9)),
        *both(
            strap(TAN, *OVER_SHOULDER, (0.105, 1.3, 0.12), (0.13, 1.21, 0.09), (0.17, 1.16, 0.02), (0.14, 1.13, -0.08))
        ),
    ]


def guitar() -> list[Shell]:
    outline = ((-0.34, 0.06), (-0.3, 0.14), (-0.2, 0.18), (-0.1, 0.16), (-0.02, 0.12), (0.07, 0.14), (0.15, 0.115))
    neck = ((0.2, 0.045), (0.52, 0.038), (0.55, 0.052), (0.66, 0.048), (0.68, 0.02))
    centre, up = Vector((-0.02, 1.17, -0.195)), Vector((0.34, 0.94, 0))
    across = up.cross(Z)
    rings = []
    for height, half_width in (*outline, *neck):
        depth = min(half_width, 0.055)
        ring = ellipse(Vector(), X, Z, 10)
        rings.append(
            [centre + up * height + across * p.x * half_width + Z * max(-1, min(p.z * 1.7, 1)) * depth for p in ring]
        )
    return [on_back(CHARCOAL, rings), strap(BLACK, *OVER_SHOULDER, *ACROSS_CHEST, (-0.13, 1.0, -0.1))]


def satchel() -> list[Shell]:
    centre = Vector((-0.075, 0.97, -0.175))
    across_back = ((-0.1, 1.06, -0.11), (-0.04, 1.16, -0.12), (0.03, 1.27, -0.13))
    return [
        on_trunk(TAN, box(centre, (0.135, 0.095, 0.042), 0.02)),
        on_trunk(LEATHER, box(centre + Vector((0, 0.045, -0.006)), (0.138, 0.056, 0.044), 0.018)),
        strap(LEATHER, *across_back, *OVER_SHOULDER, *ACROSS_CHEST, (-0.15, 1.0, -0.09)),
    ]


def parts() -> dict[str, list[Shell]]:
    return {
        "briefcase": briefcase(),
        "groceries": groceries(),
        "umbrella": umbrella(),
        "handbag": handbag(),
        "backpack": backpack(),
        "guitar": guitar(),
        "satchel": satchel(),
    }
