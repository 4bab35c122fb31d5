"""The mannequin's shape, colours and skin weights.

Each garment is its own closed shell, so colour edges stay crisp without splitting any vertex.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import cos, pi, sin, tau

from mathutils import Vector

from shell import Colour, Paint, Ring, Shell, Weights, blob, cage, ellipse, rigid
from skeleton import (
    ALONG_ARM,
    ANKLE,
    BALL,
    ELBOW,
    HEEL,
    KNUCKLES,
    OUT_OF_ARM,
    SHOULDER,
    SIDES,
    WRIST,
    X,
    Y,
    Z,
    on_arm,
    sided,
    smoothstep,
)

# Linear colours, multiplied into the material's.
WHITE: Colour = (1.0, 1.0, 1.0)
TROUSERS: Colour = (0.15, 0.17, 0.22)
SHOE: Colour = (0.045, 0.045, 0.05)
SOLE: Colour = (0.8, 0.8, 0.8)
HAIR: Colour = (0.075, 0.042, 0.025)
EYE: Colour = (0.015, 0.012, 0.012)
LIPS: Colour = (0.55, 0.33, 0.33)

# Height, half width, front and back of the head, from the chin up.
SKULL = (
    (1.522, 0.022, 0.078, 0.035),
    (1.535, 0.047, 0.094, -0.005),
    (1.565, 0.072, 0.102, -0.050),
    (1.605, 0.086, 0.106, -0.082),
    (1.650, 0.092, 0.106, -0.100),
    (1.695, 0.093, 0.105, -0.104),
    (1.735, 0.083, 0.094, -0.094),
    (1.765, 0.060, 0.068, -0.070),
    (1.778, 0.038, 0.043, -0.045),
    (1.7835, 0.014, 0.015, -0.017),
)
# Height, half width, half depth and centre Z, from the hem up.
SHIRT = (
    (0.940, 0.176, 0.124, -0.006),
    (0.946, 0.181, 0.128, -0.006),
    (1.090, 0.142, 0.102, 0.004),
    (1.210, 0.158, 0.114, 0.008),
    (1.305, 0.166, 0.126, 0.008),
    (1.432, 0.172, 0.104, -0.006),
    (1.488, 0.082, 0.068, -0.012),
    (1.510, 0.060, 0.064, -0.008),
)
# Distance from the shoulder, offset from the arm's axis, and radius.
SLEEVE = (
    (0.068, 0.003, 0.059),
    (0.200, 0.0, 0.051),
    (ELBOW, 0.0, 0.043),
    (0.345, 0.0, 0.048),
    (0.505, 0.0, 0.032),
    (0.520, 0.0, 0.034),
)
# Height, centre X and Z, half width and half depth, from the top down.
TROUSER_LEG = (
    (0.750, 0.094, 0.002, 0.080, 0.092),
    (0.600, 0.095, 0.006, 0.066, 0.072),
    (0.510, 0.095, 0.008, 0.056, 0.060),
    (0.400, 0.097, -0.010, 0.060, 0.068),
    (0.130, 0.098, -0.010, 0.046, 0.052),
    (0.075, 0.098, -0.008, 0.052, 0.066),
)
Rows = Sequence[Sequence[float]]


def blend(a: Weights, b: Weights, t: float) -> Weights:
    return {name: a.get(name, 0) * (1 - t) + b.get(name, 0) * t for name in a | b}


def chain(at: float, first: str, *links: tuple[str, float, float]) -> Weights:
    """Weights along a limb: each link takes over between its two values of `at`."""
    weights = {first: 1.0}
    for name, start, end in links:
        weights = blend(weights, {name: 1.0}, smoothstep(start, end, at))
    return weights


def trunk_weights(p: Vector) -> Weights:
    return chain(p.y, "hips", ("spine", 1.0, 1.15), ("chest", 1.13, 1.32))


def shirt_weights(p: Vector) -> Weights:
    side = "L" if p.x > 0 else "R"
    offset = sided(p, SIDES[side]) - SHOULDER
    along = offset.dot(ALONG_ARM)
    collarbone = smoothstep(0.04, 0.17, abs(p.x)) * smoothstep(1.25, 1.42, p.y)
    trunk = blend(trunk_weights(p), {f"shoulder.{side}": 1.0}, collarbone)
    arm = chain(along, f"upper_arm.{side}", (f"forearm.{side}", ELBOW - 0.055, ELBOW + 0.055))
    # The second factor keeps the arm from dragging the ribs below the armpit.
    share = smoothstep(-0.07, 0.10, along) * smoothstep(-0.115, -0.055, offset.dot(OUT_OF_ARM))
    return blend(trunk, arm, share)


def trouser_weights(p: Vector) -> Weights:
    left, right = (chain(p.y, f"thigh.{s}", (f"shin.{s}", 0.58, 0.44), (f"foot.{s}", 0.14, 0.04)) for s in SIDES)
    legs = blend(right, left, smoothstep(-0.025, 0.025, p.x))
    return blend(trunk_weights(p), legs, smoothstep(0.98, 0.79, p.y))


def trunk_ring(y: float, half_width: float, half_depth: float, z: float) -> Ring:
    """Eight points from the front towards the left, squarer than an ellipse."""
    centre = Vector((0, y, z))
    ring = cage(centre, Z * half_depth, X * half_width, 8)
    return [centre + (p - centre) * (1.06 if i % 2 else 0.985) for i, p in enumerate(ring)]


def shirt(paint: Paint, trunk: Rows = SHIRT, arm: Rows = SLEEVE) -> Shell:
    """The sleeves join `trunk` between its fourth and third rows from the top."""
    shell = Shell(paint[0], lambda _: paint[1], shirt_weights, subdivide=True)
    rings = [trunk_ring(*row) for row in trunk]
    armpit = len(rings) - 4
    for i in (2, 6):
        rings[armpit + 1][i].y += 0.044
    loops = [shell.add(ring) for ring in rings]
    shell.faces += [loops[0], loops[-1]]
    for row, (low, high) in enumerate(pairwise(loops)):
        shell.bridge(low, high, skip=(1, 2, 5, 6) if row == armpit else ())

    sleeve = [cage(on_arm(distance, out), OUT_OF_ARM * radius, Z * radius * 1.05, 6) for distance, out, radius in arm]
    low, high = loops[armpit], loops[armpit + 1]
    for sign, (front, middle, back) in ((1, (1, 2, 3)), (-1, (7, 6, 5))):
        socket = [high[middle], high[front], low[front], low[middle], low[back], high[back]]
        shell.extend(socket, [[sided(p, sign) for p in ring] for ring in sleeve])
    return shell


def trousers(paint: Paint, rows: Rows = TROUSER_LEG) -> Shell:
    shell = Shell(paint[0], lambda _: paint[1], trouser_weights, subdivide=True)
    waist = shell.add(trunk_ring(1.03, 0.140, 0.095, -0.002))
    seat = shell.add(trunk_ring(0.90, 0.172, 0.116, -0.010))
    (crotch,) = shell.add([Vector((0, 0.80, -0.004))])
    shell.faces.append(waist)
    shell.bridge(waist, seat)
    leg = [cage(Vector((x, y, z)), X * -half_width, Z * half_depth, 6) for y, x, z, half_width, half_depth in rows]
    for sign in SIDES.values():
        socket = [crotch, *(seat[sign * i] for i in range(5))]
        shell.extend(socket, [[sided(p, sign) for p in ring] for ring in leg])
    return shell


def shoe(upper: Paint, sole: Colour) -> Shell:
    shell = Shell(
        upper[0],
        lambda p: sole if p.y < 0.022 else upper[1],
        lambda p: chain(p.z, "foot.L", ("toe.L", BALL.z - 0.035, BALL.z + 0.015)),
    )
    # (Fraction of the width, fraction of the length), with points at the ball so that the sole bends there.
    half = ((0.66, 0.07), (0.86, 0.3), (0.98, 0.57), (1.0, 0.74), (0.68, 0.93))
    outline = [(0.0, 0.0), *half, (0.0, 1.0), *((-u, v) for u, v in reversed(half))]
    return shell.loft(
        [
            [Vector((ANKLE.x + u * half_width, y, back + v * (front - back))) for u, v in outline]
            for y, half_width, back, front in (
                (0.000, 0.054, HEEL.z, 0.200),
                (0.020, 0.057, -0.084, 0.205),
                (0.024, 0.055, -0.082, 0.202),
                (0.054, 0.050, -0.080, 0.180),
                (0.078, 0.041, -0.068, 0.100),
                (0.112, 0.028, -0.040, 0.030),
            )
        ]
    )


def hand() -> list[Shell]:
    """A mitten, palm towards the thigh, and its thumb."""

    def weights(p: Vector) -> Weights:
        return chain(
            (p - SHOULDER).dot(ALONG_ARM),
            "forearm.L",
            ("hand.L", WRIST - 0.025, WRIST + 0.025),
            ("fingers.L", KNUCKLES - 0.025, KNUCKLES + 0.045),
        )

    palm = [
        ellipse(on_arm(WRIST + distance, out), OUT_OF_ARM * half_thickness, Z * half_width, 8)
        for distance, out, half_thickness, half_width in (
            (-0.030, 0.0, 0.022, 0.025),
            (0.008, 0.0, 0.021, 0.027),
            (0.045, 0.0, 0.024, 0.043),
            (0.090, 0.002, 0.021, 0.048),
            (0.125, -0.003, 0.018, 0.046),
            (0.160, -0.012, 0.015, 0.037),
            (0.177, -0.018, 0.008, 0.021),
        )
    ]
    across = (Z * 0.85 - ALONG_ARM * 0.5).normalized()
    thumb = [
        ellipse(on_arm(WRIST + distance, out, forward), OUT_OF_ARM * radius, across * radius, 6)
        for distance, out, forward, radius in (
            (0.022, -0.004, 0.012, 0.017),
            (0.058, -0.014, 0.046, 0.017),
            (0.094, -0.024, 0.061, 0.014),
            (0.107, -0.028, 0.063, 0.007),
        )
    ]
    return [
        Shell("skin", lambda _: WHITE, weights).loft(palm),
        Shell("skin", lambda _: WHITE, lambda _: {"hand.L": 1.0}).loft(thumb),
    ]


def on_skull(y: float, angle: float, lift: float = 0) -> Vector:
    """The point at height `y`, `angle` round from the nose, `lift` off the skin."""
    low, high = next((a, b) for a, b in pairwise(SKULL) if y <= b[0] + 1e-6)
    t = (y - low[0]) / (high[0] - low[0])
    _, half_width, front, back = (a + (b - a) * t for a, b in zip(low, high, strict=True))
    point = Vector((half_width * sin(angle), y, (front + back + (front - back) * cos(angle)) / 2))
    return point + (point - Y * min(y, 1.68)).normalized() * lift


def hair() -> list[Ring]:
    # From the forehead round to the nape.
    hairline = (1.728, 1.728, 1.722, 1.662, 1.672, 1.632, 1.596, 1.584, 1.582)
    crown = SKULL[-1][0]
    rings = []
    for t, lift in zip(
        (0, 0.03, 0.16, 0.32, 0.48, 0.64, 0.8, 1),
        (-0.004, 0.007, 0.012, 0.014, 0.015, 0.016, 0.0156, 0.0158),
        strict=True,
    ):
        ring = []
        for i in range(16):
            edge, angle = hairline[min(i, 16 - i)], tau * i / 16
            # A side-swept quiff shows which way the head faces when the eyes are too small to see.
            quiff = 0.015 * max(cos(angle - 0.3), 0) ** 2 * sin(pi * t**0.5)
            ring.append(on_skull(edge + (crown - edge) * sin(t * pi / 2), angle, lift + quiff))
        rings.append(ring)
    return rings


def head(eye: Paint, brow: Paint, *scalp: Shell) -> list[Shell]:
    def part(material: str, colour: Colour, rings: list[Ring]) -> Shell:
        return rigid((material, colour), "head", rings)

    def stroke(radius: float, *path: tuple[float, float]) -> list[Ring]:
        return [ellipse(on_skull(y, angle, -0.0005), Z * 0.004, Y * radius, 3) for y, angle in path]

    neck = Shell("skin", lambda _: WHITE, lambda p: chain(p.y, "chest", ("neck", 1.46, 1.52), ("head", 1.52, 1.59)))
    neck.loft(
        [ellipse(Vector((0, y, z)), Z * 0.05, X * 0.048, 10) for y, z in ((1.46, -0.01), (1.53, -0.004), (1.6, 0))]
    )
    nose = [
        ellipse(Vector((0, y, 0.102)), Z * depth, X * half_width, 6)
        for y, half_width, depth in ((1.606, 0.009, 0.012), (1.617, 0.017, 0.025), (1.660, 0.007, 0.005))
    ]
    paired = [
        part(*eye, blob(on_skull(1.660, 0.42, -0.001), (0.009, 0.012, 0.005), count=8)),
        part(*brow, stroke(0.004, (1.688, 0.22), (1.692, 0.42), (1.686, 0.64))),
        part("skin", WHITE, blob(Vector((0.093, 1.642, -0.004)), (0.012, 0.026, 0.017))),
    ]
    return [
        neck,
        part("skin", WHITE, [[on_skull(row[0], tau * i / 16) for i in range(16)] for row in SKULL]),
        part("skin", WHITE, nose),
        part("skin", LIPS, stroke(0.003, (1.584, -0.33), (1.578, -0.13), (1.578, 0.13), (1.584, 0.33))),
        *scalp,
        *paired,
        *(shell.mirrored() for shell in paired),
    ]


def shells() -> list[Shell]:
    paired = [shoe(("suit", SHOE), SOLE), *hand()]
    face = head(("suit", EYE), ("suit", HAIR), rigid(("suit", HAIR), "head", hair()))
    return [
        shirt(("suit", WHITE)),
        trousers(("suit", TROUSERS)),
        *face,
        *paired,
        *(shell.mirrored() for shell in paired),
    ]
