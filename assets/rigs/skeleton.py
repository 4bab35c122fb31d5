"""The mannequin's joints, in glTF axes: +X is its left, +Y up, +Z forward, in metres."""

from math import cos, radians, sin

from mathutils import Vector

X, Y, Z = Vector((1, 0, 0)), Vector((0, 1, 0)), Vector((0, 0, 1))
SIDES = {"L": 1, "R": -1}

# An A-pose lies midway between hanging and raised arms, so neither distorts the shoulder much.
ARM_SPREAD = radians(35)
ALONG_ARM = Vector((sin(ARM_SPREAD), -cos(ARM_SPREAD), 0))
OUT_OF_ARM = Vector((cos(ARM_SPREAD), sin(ARM_SPREAD), 0))
SHOULDER = Vector((0.178, 1.405, -0.01))
# Distances from the shoulder.
ELBOW, WRIST, KNUCKLES, FINGERTIPS = 0.28, 0.525, 0.62, 0.71

ANKLE = Vector((0.098, 0.09, -0.01))
BALL = Vector((0.098, 0.02, 0.12))
HEEL = Vector((0.098, 0, -0.08))


def sided(point: Vector, sign: int) -> Vector:
    """Mirrors a point of the left half when `sign` is -1."""
    return Vector((point.x * sign, point.y, point.z))


def on_arm(distance: float, out: float = 0, forward: float = 0) -> Vector:
    return SHOULDER + ALONG_ARM * distance + OUT_OF_ARM * out + Z * forward


def _joints() -> dict[str, tuple[str | None, Vector, Vector]]:
    joints: dict[str, tuple[str | None, Vector, Vector]] = {"root": (None, Vector(), Y * 0.2)}
    parent = "root"
    # Off the root's axis, or Blender's FBX importer welds the hips to it and drops their motion.
    behind = Z * -0.005
    for name, low, high in (
        ("hips", 0.96, 1.07),
        ("spine", 1.07, 1.23),
        ("chest", 1.23, 1.48),
        ("neck", 1.48, 1.57),
        ("head", 1.57, 1.8),
    ):
        joints[name] = (parent, behind + Y * low, behind + Y * high)
        parent = name

    arm = [Vector((0.03, 1.42, -0.01)), *(on_arm(d) for d in (0, ELBOW, WRIST, KNUCKLES, FINGERTIPS))]
    leg = [Vector((0.092, 0.93, 0)), Vector((0.095, 0.51, 0.005)), ANKLE, BALL, BALL + Z * 0.08]
    for side, sign in SIDES.items():
        for parent, names, points in (
            ("chest", ("shoulder", "upper_arm", "forearm", "hand", "fingers"), arm),
            ("hips", ("thigh", "shin", "foot", "toe"), leg),
        ):
            for i, name in enumerate(names):
                joints[f"{name}.{side}"] = (parent, sided(points[i], sign), sided(points[i + 1], sign))
                parent = f"{name}.{side}"
    return joints


# Name to (parent, head, tail), parents first.
JOINTS = _joints()


def smoothstep(start: float, end: float, value: float) -> float:
    t = min(max((value - start) / (end - start), 0.0), 1.0)
    return t * t * (3 - 2 * t)
