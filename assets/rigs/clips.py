"""The mannequin's looping clips, each a function from a phase in [0, 1) to a pose."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from math import acos, cos, degrees, radians, sin, tau

from mathutils import Matrix, Quaternion, Vector

from skeleton import ALONG_ARM, ANKLE, ARM_SPREAD, BALL, HEEL, JOINTS, SIDES, X, Y, Z, sided, smoothstep

FPS = 30


def turn(pitch: float = 0, yaw: float = 0, roll: float = 0) -> Quaternion:
    """Degrees. Positive pitch leans forward, yaw turns left and roll leans right."""
    return Quaternion(Y, radians(yaw)) @ Quaternion(X, radians(pitch)) @ Quaternion(Z, radians(roll))


def bone_frame(direction: Vector, hinge: Vector) -> Quaternion:
    y = direction.normalized()
    z = hinge.cross(y).normalized()
    return Matrix((y.cross(z), y, z)).transposed().to_quaternion()


class Pose:
    """The hips' offset, and each joint's rotation from rest, relative to its parent but in model axes."""

    def __init__(self, offset: Vector) -> None:
        self.offset = offset
        self.local = {name: Quaternion() for name in JOINTS}

    def world(self, name: str | None) -> Quaternion:
        return Quaternion() if name is None else self.world(JOINTS[name][0]) @ self.local[name]

    def orient(self, name: str, world: Quaternion) -> None:
        self.local[name] = self.world(JOINTS[name][0]).inverted() @ world

    def aim(self, name: str, direction: Vector, hinge: Vector, rest_hinge: Vector) -> None:
        _, head, tail = JOINTS[name]
        self.orient(name, bone_frame(direction, hinge) @ bone_frame(tail - head, rest_hinge).inverted())

    def leg(self, side: str, ankle: Vector, foot: Quaternion, toe_bend: float = 0) -> None:
        """Two-bone IK to `ankle`, given for the left side."""
        sign, pelvis = SIDES[side], JOINTS["hips"][1]
        _, rest_hip, rest_knee = JOINTS[f"thigh.{side}"]
        thigh, shin = (rest_knee - rest_hip).length, (sided(ANKLE, sign) - rest_knee).length
        reach = sided(ankle, sign) - (pelvis + self.offset + self.world("hips") @ (rest_hip - pelvis))
        if reach.length > thigh + shin:
            raise ValueError(f"foot.{side} is {reach.length - thigh - shin:.4f} m out of reach and would slide")
        axis = reach.normalized()
        hinge = turn(yaw=3 * sign) @ X
        hinge = (hinge - axis * hinge.dot(axis)).normalized()
        bend = acos((thigh**2 + reach.length_squared - shin**2) / (2 * thigh * reach.length))
        knee = Quaternion(hinge, -bend) @ axis * thigh
        self.aim(f"thigh.{side}", knee, hinge, X)
        self.aim(f"shin.{side}", reach - knee, hinge, X)
        self.orient(f"foot.{side}", foot)
        self.local[f"toe.{side}"] = turn(-toe_bend)

    def arm(self, side: str, swing: float, spread: float, elbow: float, grip: float, inward: float = 8) -> None:
        """Degrees, measured from an arm that hangs straight down."""
        sign = SIDES[side]
        lower = turn(roll=-sign * degrees(ARM_SPREAD))
        self.local[f"shoulder.{side}"] = turn(yaw=-sign * swing * 0.14, roll=-sign * 3)
        upper = turn(-swing) @ turn(roll=sign * spread) @ turn(yaw=-sign * inward) @ lower
        self.orient(f"upper_arm.{side}", self.world("chest") @ upper)
        self.local[f"forearm.{side}"] = lower.inverted() @ turn(-elbow) @ lower
        self.local[f"hand.{side}"] = turn(roll=-sign * grip * 0.08)
        self.local[f"fingers.{side}"] = turn(roll=-sign * grip)


@dataclass(frozen=True)
class Gait:
    """The path of the left foot, from heel strike at phase 0."""

    frames: int
    speed: float
    track: float  # from the centre line to the foot
    reach: float  # how far ahead of its rest position the foot lands
    strike_pitch: float
    push_pitch: float
    flat: float  # phase at which the sole is down
    heel_off: float
    toe_off: float
    swing: tuple[tuple[float, float, float, float], ...]  # phase, ankle height, ankle z, pitch

    def planted(self, phase: float) -> Vector:
        """(Ankle height, ankle z, pitch) as the foot rolls over a heel, then a ball, that moves with the ground."""
        landing = self.strike_pitch * (1 - smoothstep(-self.flat, self.flat, phase)) * 2
        pushing = self.push_pitch * (max(phase - self.heel_off, 0) / (self.toe_off - self.heel_off)) ** 2
        pitch = landing + pushing
        pivot = HEEL if pitch < 0 else BALL
        ankle = pivot + turn(pitch) @ (ANKLE - pivot)
        return Vector((ankle.y, ankle.z + self.reach - self.speed * phase * self.frames / FPS, pitch))

    def airborne(self, phase: float) -> Vector:
        """A Hermite spline through `swing` that leaves and meets the ground at the planted foot's velocity."""
        step = 1e-3
        lift, land = self.planted(self.toe_off), self.planted(0)
        knots = [(self.toe_off, lift), *((row[0], Vector(row[1:])) for row in self.swing), (1.0, land)]
        slopes = [
            (lift - self.planted(self.toe_off - step)) / step,
            *((b[1] - a[1]) / (b[0] - a[0]) for a, b in zip(knots, knots[2:], strict=False)),
            (self.planted(step) - land) / step,
        ]
        i, ((start, a), (end, b)) = next((i, pair) for i, pair in enumerate(pairwise(knots)) if phase <= pair[1][0])
        t = (phase - start) / (end - start)
        return a.lerp(b, smoothstep(0, 1, t)) + (slopes[i] * (1 - t) - slopes[i + 1] * t) * t * (1 - t) * (end - start)

    def step(self, pose: Pose, side: str, phase: float) -> None:
        y, z, pitch = self.planted(phase) if phase <= self.toe_off else self.airborne(phase)
        # The toes lie flat until they leave the ground, then straighten.
        toe_bend = max(pitch, 0) * smoothstep(self.toe_off + 0.14, self.toe_off, phase)
        pose.leg(side, Vector((self.track, y, z)), turn(pitch), toe_bend)


WALK = Gait(
    frames=30,
    speed=1.4,
    track=0.078,
    reach=0.32,
    strike_pitch=-20,
    push_pitch=62,
    flat=0.12,
    heel_off=0.23,
    toe_off=0.6,
    swing=((0.69, 0.245, -0.33, 58), (0.8, 0.16, -0.02, 14), (0.92, 0.125, 0.3, -15)),
)
RUN = Gait(
    frames=22,
    speed=3.8,
    track=0.066,
    reach=0.28,
    strike_pitch=-10,
    push_pitch=66,
    flat=0.06,
    heel_off=0.09,
    toe_off=0.28,
    swing=((0.41, 0.36, -0.56, 96), (0.56, 0.48, -0.36, 100), (0.73, 0.34, 0.08, 38), (0.89, 0.2, 0.33, -4)),
)


def leg_phases(phase: float) -> list[tuple[str, float]]:
    return [("L", phase), ("R", (phase + 0.5) % 1)]


def walk(phase: float) -> Pose:
    stride, sway = cos(tau * phase), sin(tau * phase)
    # Highest over the planted foot, lowest just after a heel strike.
    bob = cos(2 * tau * (phase - 0.255))
    pose = Pose(Vector((0.018 * sway, -0.022 + 0.015 * bob, 0)))
    pose.orient("hips", turn(2, -7 * stride, 3 * sin(tau * (phase + 0.08))))
    pose.orient("spine", turn(3, -1 * stride, 0))
    pose.orient("chest", turn(2.5 - 0.7 * bob, 6 * stride, -1.2 * sway))
    pose.orient("neck", turn(3, 3 * stride))
    pose.orient("head", turn(-0.6 * bob, stride))
    for side, own in leg_phases(phase):
        WALK.step(pose, side, own)
        # The forearm trails the upper arm, like a loose pendulum.
        pose.arm(side, -2 - 20 * cos(tau * (own - 0.02)), 9, 24 - 13 * cos(tau * (own - 0.08)), 30)
    return pose


def run(phase: float) -> Pose:
    stride, sway = cos(tau * (phase + 0.1)), sin(tau * (phase + 0.1))
    # The opposite of a walk: lowest over the planted foot, highest in flight.
    bob = -cos(2 * tau * (phase - 0.135))
    pose = Pose(Vector((0.01 * sway, -0.052 + 0.032 * bob, 0)))
    pose.orient("hips", turn(9, -8 * stride, 3.5 * sway))
    pose.orient("spine", turn(10, 2 * stride, 0))
    pose.orient("chest", turn(11 - 1.5 * bob, 13 * stride, -1.5 * sway))
    pose.orient("neck", turn(8, 6 * stride))
    pose.orient("head", turn(3 - bob, 1.5 * stride))
    for side, own in leg_phases(phase):
        RUN.step(pose, side, own)
        forward = -cos(tau * (own + 0.09))
        pose.arm(side, -8 + 38 * forward, 17, 92 - 14 * cos(tau * (own + 0.04)), 95, inward=12)
    return pose


def idle(phase: float) -> Pose:
    shift, breath = sin(tau * phase), sin(tau * phase + 1)
    pose = Pose(Vector((0.016 * shift, -0.005 - 0.001 * shift**2, 0.008)))
    pose.orient("hips", turn(0, 1.5 * shift, 1.3 * shift))
    pose.orient("spine", turn(0.5, shift, 0.3 * shift))
    pose.orient("chest", turn(-1.3 * breath, 0, -0.8 * shift))
    pose.orient("neck", turn(2, 3 * sin(tau * phase - 0.8)))
    pose.orient("head", turn(-breath, 8 * sin(tau * phase - 0.8), 0.6 * shift))
    for side, sign in SIDES.items():
        pose.leg(side, ANKLE + X * 0.018, turn(yaw=9 * sign))
        pose.arm(side, -3 + 1.5 * sin(tau * phase + sign), 10 + 0.7 * breath, 15 + 2 * breath, 28)
    return pose


def wave(phase: float) -> Pose:
    pose = idle(phase)
    beat = 5 * tau * phase
    pose.local["chest"] @= turn(roll=-3 + 0.4 * sin(beat))
    pose.orient("head", turn(-3, -4, 4 + 0.6 * sin(beat - 1)))
    pose.local["shoulder.R"] = turn(yaw=5, roll=-10)
    upper = turn(roll=-4 * sin(beat + 0.5)) @ Vector((-0.85, -0.2, 0.45))
    forearm = turn(roll=-20 * sin(beat)) @ Vector((-0.3, 1, 0.22))
    hinge, rest_hinge = upper.cross(forearm), sided(ALONG_ARM, -1).cross(Z)
    # The elbow takes part of the twist, which would otherwise pinch the shoulder.
    pose.aim("upper_arm.R", upper, hinge.normalized().lerp(Y, 0.35), rest_hinge)
    pose.aim("forearm.R", forearm, hinge, rest_hinge)
    # The palm faces forward and the hand lags behind the forearm.
    pose.aim("hand.R", turn(roll=-16 * sin(beat - 0.9)) @ forearm, -Z, rest_hinge)
    pose.local["fingers.R"] = turn(roll=-12)
    return pose


# Name to (frames in the loop, pose at a phase), in file order.
CLIPS: dict[str, tuple[int, Callable[[float], Pose]]] = {
    "idle": (90, idle),
    "walk": (WALK.frames, walk),
    "run": (RUN.frames, run),
    "wave": (90, wave),
}
