"""Hair, hats and what is worn on the face. Every hat clears every hair style."""

from collections.abc import Callable, Sequence
from math import cos, pi, sin, tau

from mathutils import Quaternion, Vector

from body import SKULL, chain, on_skull
from paints import BLACK, BOTTOM, BOTTOM_TRIM, CHARCOAL, HAIR, LEATHER, LINEN, RED, STRAW, TOP, TOP_TRIM
from shell import Paint, Ring, Shell, blob, ellipse, rigid, tube
from skeleton import X, Y, Z

CROWN = SKULL[-1][0]
# Sixteen heights round the head are given as nine, from the forehead to the nape.
SHORT = (1.728, 1.728, 1.722, 1.662, 1.672, 1.632, 1.596, 1.584, 1.582)
FRINGE = (1.702, 1.702, 1.698, 1.650, 1.640, 1.620, 1.596, 1.584, 1.582)
PARTED = (1.738, 1.724, 1.700, 1.668, 1.668, 1.632, 1.600, 1.590, 1.588)
HAT_LINE = tuple(1.694 + 0.022 * cos(pi * i / 8) for i in range(9))


def on_head(paint: Paint, rings: Sequence[Ring]) -> Shell:
    return rigid(paint, "head", rings)


def dome(edge: Sequence[float], *profile: tuple[float, float]) -> list[Ring]:
    """Rings from `edge` up, each given by its share of the way to the crown and its lift off the skin."""

    def point(i: int, t: float, lift: float) -> Vector:
        low = edge[min(i, 16 - i)]
        return on_skull(low + (CROWN - low) * sin(t * pi / 2), tau * i / 16, lift)

    return [[point(i, t, lift) for i in range(16)] for t, lift in profile]


def scalp(hairline: Sequence[float], lift: float = 0.014) -> Shell:
    profile = ((0, -0.004), (0.04, lift * 0.65), (0.22, lift), (0.45, lift), (0.7, lift), (1, lift))
    return on_head(HAIR, dome(hairline, *profile))


def fall(*rows: tuple[float, float, float, float]) -> list[Ring]:
    """Hair that hangs round the back of the head. A row is a height, a half width, a half depth and a start angle."""

    def arc(y: float, width: float, depth: float, start: float, count: int) -> Ring:
        angles = (start + (tau - 2 * start) * i / (count - 1) for i in range(count))
        return [Vector((width * sin(a), y, depth * cos(a))) for a in angles]

    return [arc(y, w, d, start, 11) + arc(y, w * 0.76, d * 0.76, start, 5)[::-1] for y, w, d, start in rows]


def crop() -> list[Shell]:
    return [scalp(SHORT)]


def bob() -> list[Shell]:
    rows = ((1.72, 0.092, 0.104, 0.9), (1.67, 0.112, 0.123, 0.9), (1.6, 0.117, 0.125, 0.95), (1.56, 0.11, 0.116, 0.95))
    return [scalp(FRINGE), on_head(HAIR, fall(*rows, (1.545, 0.095, 0.1, 1.0)))]


def long_hair() -> list[Shell]:
    rows = ((1.72, 0.092, 0.104, 1.0), (1.67, 0.112, 0.123, 1.0), (1.58, 0.117, 0.126, 1.1), (1.5, 0.125, 0.132, 1.5))
    shell = Shell(HAIR[0], lambda _: HAIR[1], lambda p: chain(p.y, "chest", ("head", 1.44, 1.6)))
    return [scalp(PARTED), shell.loft(fall(*rows, (1.43, 0.135, 0.152, 2.05), (1.37, 0.11, 0.158, 2.45)))]


def ponytail() -> list[Shell]:
    path = (
        (1.645, -0.1, 0.016),
        (1.64, -0.135, 0.02),
        (1.61, -0.165, 0.036),
        (1.54, -0.172, 0.032),
        (1.46, -0.16, 0.006),
    )
    tie = tube(X, 8, (Vector((0, 1.644, -0.118)), 0.024), (Vector((0, 1.641, -0.133)), 0.025))
    tail = tube(X, 8, *((Vector((0, y, z)), radius) for y, z, radius in path))
    return [scalp(PARTED, 0.011), on_head(HAIR, tail), on_head(RED, tie)]


def bun() -> list[Shell]:
    return [scalp(PARTED, 0.011), on_head(HAIR, blob(Vector((0, 1.622, -0.128)), (0.05, 0.044, 0.045), 10, 5))]


def balding() -> list[Shell]:
    def tuft(angle: float) -> Ring:
        low = 1.6 + 0.065 * max(1 - (min(angle, tau - angle) - 1.35) / 1.1, 0) ** 2
        return [
            on_skull(y, angle, lift) for y, lift in ((low, -0.003), (low + 0.012, 0.01), (1.69, 0.011), (1.71, -0.003))
        ]

    return [on_head(HAIR, [tuft(1.35 + (tau - 2.7) * i / 10) for i in range(11)])]


def brim(width: Callable[[float], float], drop: float) -> list[Ring]:
    """A flat ring on the hat line, as wide as `width` says for each angle from the nose."""
    (inner,) = dome(HAT_LINE, (0, 0.012))
    outer = []
    for i, point in enumerate(inner):
        reach = width(tau * i / 16)
        outer.append(point + Vector((point.x, 0, point.z)).normalized() * reach - Y * reach * drop)
    return [inner, outer, [p + Y * 0.006 for p in outer], [p + Y * 0.012 for p in inner]]


def cap() -> list[Shell]:
    crown = dome(HAT_LINE, (0, 0.019), (0.2, 0.023), (0.45, 0.025), (0.7, 0.024), (1, 0.022))
    peak = brim(lambda angle: 0.004 + 0.088 * max(cos(angle) - 0.3, 0) ** 0.6 / 0.7**0.6, 0.16)
    return [on_head(TOP, crown), on_head(TOP_TRIM, peak)]


def beanie() -> list[Shell]:
    crown = dome(HAT_LINE, (0.1, 0.02), (0.3, 0.026), (0.5, 0.032), (0.72, 0.04), (1, 0.046))
    cuff = dome(HAT_LINE, (-0.06, 0.012), (-0.04, 0.028), (0.2, 0.032), (0.24, 0.02))
    bobble = blob(Vector((0, 1.848, -0.004)), (0.03, 0.028, 0.03), 8, 4)
    return [on_head(TOP, crown), on_head(TOP_TRIM, cuff), on_head(LINEN, bobble)]


def beret() -> list[Shell]:
    tilt = Quaternion(Z, 0.2) @ Quaternion(X, -0.2)
    rows = ((-0.03, 0.108, 0), (-0.004, 0.136, -0.012), (0.018, 0.138, -0.016), (0.048, 0.1, -0.01), (0.064, 0.04, 0))
    disc = [ellipse(Vector((x, y, 0)), Z * radius * 1.06, X * radius, 16) for y, radius, x in rows]
    top = [[Vector((0, 1.745, 0)) + tilt @ p for p in ring] for ring in disc]
    stalk = tube(X, 4, (Vector((-0.012, 1.8, -0.012)), 0.005), (Vector((-0.018, 1.826, -0.016)), 0.003))
    return [on_head(RED, dome(HAT_LINE, (0.04, 0.019)) + top[1:]), on_head(RED, stalk)]


def tall_crown(*rows: tuple[float, float]) -> list[Ring]:
    """The hat line, raised and scaled."""
    (base,) = dome(HAT_LINE, (0, 0.021))
    return [[Vector((p.x * scale, p.y + rise, p.z * scale - rise * 0.1)) for p in base] for rise, scale in rows]


def fedora() -> list[Shell]:
    crown = tall_crown((0, 1), (0.06, 0.96), (0.115, 0.85), (0.13, 0.7), (0.118, 0.3))
    band = tall_crown((0.008, 1.025), (0.038, 1.005))
    return [on_head(BOTTOM, crown), on_head(BOTTOM, brim(lambda _: 0.062, -0.1)), on_head(BLACK, band)]


def top_hat() -> list[Shell]:
    crown = tall_crown((0, 1), (0.08, 0.95), (0.185, 1.02), (0.19, 0.97))
    band = tall_crown((0.008, 1.025), (0.042, 1.005))
    return [on_head(CHARCOAL, crown), on_head(CHARCOAL, brim(lambda _: 0.05, -0.25)), on_head(TOP, band)]


def sun_hat() -> list[Shell]:
    crown = dome(HAT_LINE, (0, 0.021), (0.25, 0.027), (0.5, 0.033), (0.75, 0.032), (1, 0.026))
    band = dome(HAT_LINE, (0.04, 0.026), (0.24, 0.031))
    return [on_head(STRAW, crown), on_head(STRAW, brim(lambda _: 0.125, 0.2)), on_head(BOTTOM_TRIM, band)]


def moustache() -> list[Shell]:
    path = ((1.584, -0.46, 0.002), (1.594, -0.24, 0.008), (1.599, 0, 0.007), (1.594, 0.24, 0.008), (1.584, 0.46, 0.002))
    return [on_head(HAIR, tube(Y, 5, *((on_skull(y, angle, 0.002), radius) for y, angle, radius in path)))]


def beard() -> list[Shell]:
    def section(angle: float) -> Ring:
        side = min(abs(angle) / 1.4, 1)
        top, low = 1.57 + 0.085 * side**2, 1.523 + 0.045 * side**3
        chin = on_skull(low, angle, 0.013) - Y * 0.018 * (1 - side)
        middle = on_skull((top + low) / 2, angle, 0.013 - 0.005 * side)
        return [
            on_skull(top, angle, -0.002),
            on_skull(top - 0.008, angle, 0.007),
            middle,
            chin,
            on_skull(low, angle, -0.02),
        ]

    return [on_head(HAIR, [section(1.4 * i / 5) for i in range(-5, 6)]), *moustache()]


def spectacles(frame: Paint, lens: Paint | None) -> list[Shell]:
    centre, across = Vector((0.038, 1.66, 0.108)), Vector((0.97, 0, -0.24))
    normal = across.cross(Y)

    def rim(radius: float, lift: float) -> Ring:
        return ellipse(centre + normal * lift, across * radius, Y * radius * 0.8, 10)

    if lens:
        eye = on_head(lens, [rim(0.029, -0.002), rim(0.029, 0.002)])
    else:
        eye = Shell(frame[0], lambda _: frame[1], lambda _: {"head": 1.0})
        loops = [eye.add(rim(radius, lift)) for radius, lift in ((0.028, -0.002), (0.026, 0.003), (0.022, -0.002))]
        for i, loop in enumerate(loops):
            eye.bridge(loops[i - 1], loop)
    hinge = centre + across * 0.027 + Y * 0.006
    arm = tube(Y, 3, *((p, 0.003) for p in (hinge, Vector((0.09, 1.668, 0.06)), Vector((0.097, 1.668, -0.005)))))
    bridge = tube(Y, 3, *((Vector((x, 1.667, 0.115)), 0.003) for x in (-0.014, 0.014)))
    left = [eye, on_head(frame, arm)]
    return [*left, *(shell.mirrored() for shell in left), on_head(frame, bridge)]


def parts() -> dict[str, list[Shell]]:
    return {
        "crop": crop(),
        "bob": bob(),
        "long_hair": long_hair(),
        "ponytail": ponytail(),
        "bun": bun(),
        "balding": balding(),
        "cap": cap(),
        "beanie": beanie(),
        "beret": beret(),
        "fedora": fedora(),
        "top_hat": top_hat(),
        "sun_hat": sun_hat(),
        "moustache": moustache(),
        "beard": beard(),
        "glasses": spectacles(LEATHER, None),
        "sunglasses": spectacles(BLACK, BLACK),
    }
