//! Humanoids of many builds, each of which can act out the same clip. What one of them does by itself
//! is what retargeting must make of another's clip.

use std::f32::consts::PI;
use std::fmt::Write;

use fastrand::Rng;
use throng::glam::{Affine3A, EulerRot, Quat, Vec3};
use throng::{Clip, Influences, JointId, Keys, Mesh, RigBuilder, Track, Transform};

use crate::random;

pub const FINGERS: [&str; 5] = ["thumb", "index", "middle", "ring", "little"];
pub const ANKLE_HEIGHT: f32 = 0.1;
/// The clip lasts a second, and has this many frames after its first.
const FRAMES: usize = 30;

/// Names a joint, given its part (such as `upper_arm` or `index2`) and its side (`l`, `r` or empty).
pub type Naming = fn(&str, &str) -> String;

#[derive(Clone, Copy)]
pub struct Build {
    /// Without one, names are numbers.
    pub naming: Option<Naming>,
    pub spine: usize,
    pub neck: bool,
    pub clavicles: bool,
    pub fingers: bool,
    /// A second segment in each bone of a limb.
    pub twist_joints: bool,
    /// IK targets on the root, and a prop in a hand.
    pub helpers: bool,
    pub thighs_on_spine: bool,
    pub feet_on_root: bool,
    pub thigh: f32,
    pub shin: f32,
    pub hip_width: f32,
    /// The right limbs' length, over the left ones'.
    pub lopsided: f32,
    /// In radians below the horizontal, in the bind pose.
    pub arm_drop: f32,
    pub unit: f32,
    pub facing: Quat,
    /// Gives each joint random axes.
    pub seed: Option<u64>,
    /// In radians: how far each joint's rest may be from the bind pose. It needs a `seed`.
    pub rest_noise: f32,
    /// Leaves out the mesh, and rests at this time in the clip.
    pub clip_only: Option<f32>,
    /// Metres that the clip goes forward. Without any, the left foot is planted.
    pub travel: f32,
    /// Turns once round, and stands straight only halfway, with its arms straight and turned out.
    pub spins: bool,
}

impl Default for Build {
    fn default() -> Self {
        Self {
            naming: Some(plain),
            spine: 3,
            neck: true,
            clavicles: true,
            fingers: true,
            twist_joints: false,
            helpers: false,
            thighs_on_spine: false,
            feet_on_root: false,
            thigh: 0.42,
            shin: 0.42,
            hip_width: 0.2,
            lopsided: 1.0,
            arm_drop: 0.0,
            unit: 1.0,
            facing: Quat::IDENTITY,
            seed: None,
            rest_noise: 0.0,
            clip_only: None,
            travel: 0.0,
            spins: false,
        }
    }
}

fn plain(part: &str, side: &str) -> String {
    if side.is_empty() { part.into() } else { format!("{part}.{side}") }
}

pub struct Bone {
    pub part: String,
    pub side: &'static str,
    pub name: String,
    /// The bone that carries it, and the one that it hangs on in the file.
    carrier: Option<usize>,
    parent: Option<usize>,
    /// In the T-pose.
    at: Vec3,
}

impl Bone {
    pub fn is_helper(&self) -> bool {
        self.part.starts_with("ik_") || self.part == "prop"
    }
}

impl Build {
    pub fn bones(&self) -> Vec<Bone> {
        let mut bones: Vec<Bone> = Vec::new();
        let mut add = |part: &str, side, carrier: Option<usize>, parent: Option<usize>, at| {
            let name = self.naming.map_or(format!("j{}", bones.len()), |name| name(part, side));
            let parent = parent.or(carrier);
            bones.push(Bone { part: part.into(), side, name, carrier, parent, at });
            Some(bones.len() - 1)
        };
        let waist = Vec3::Y * (ANKLE_HEIGHT + self.shin + self.thigh);
        let root = add("root", "", None, None, Vec3::ZERO);
        let hips = add("hips", "", root, None, waist + Vec3::Y * 0.02);
        let (mut chest, mut spine) = (hips, None);
        for index in 0..self.spine {
            let at = waist + Vec3::Y * (0.12 + 0.33 * index as f32 / self.spine as f32);
            chest = add(&format!("spine{}", index + 1), "", chest, None, at);
            spine = spine.or(chest);
        }
        let neck =
            if self.neck { add("neck", "", chest, None, waist + Vec3::Y * 0.55) } else { chest };
        add("head", "", neck, None, waist + Vec3::Y * 0.65);

        // A file lists a joint's whole subtree before the next.
        let sides = [("l", Vec3::X, 1.0), ("r", Vec3::NEG_X, self.lopsided)];
        let limbs = [true, false].map(|is_arm| sides.map(|side| (is_arm, side)));
        for (is_arm, (side, out, size)) in limbs.into_iter().flatten() {
            let (collar, hip) = (waist + Vec3::Y * 0.5, waist + out * self.hip_width / 2.0);
            let arm = [0.0, 0.29, 0.55].map(|x| collar + out * (0.18 + x * size));
            let leg = [0.0, self.thigh, self.thigh + self.shin].map(|y| hip - Vec3::Y * y * size);
            let (parts, points, mut end) = match is_arm {
                true => (["upper_arm", "lower_arm", "hand"], arm, chest),
                false => (["upper_leg", "lower_leg", "foot"], leg, hips),
            };
            if is_arm && self.clavicles {
                end = add("shoulder", side, chest, None, collar + out * 0.03);
            }
            for (index, part) in parts.into_iter().enumerate() {
                let parent = match part {
                    "upper_leg" if self.thighs_on_spine => spine,
                    "foot" if self.feet_on_root => root,
                    _ => None,
                };
                end = add(part, side, end, parent, points[index]);
                if self.twist_joints && index < 2 {
                    let middle = points[index].midpoint(points[index + 1]);
                    end = add(&format!("{part}_twist"), side, end, None, middle);
                }
            }
            if !is_arm {
                add("toes", side, end, None, leg[2] + Vec3::new(0.0, -0.08, 0.14));
                continue;
            }
            for (number, finger) in FINGERS.iter().enumerate().filter(|_| self.fingers) {
                let (start, along) = match number {
                    0 => (out * 0.02 + Vec3::Z * 0.03, (out + Vec3::Z).normalize()),
                    _ => (out * 0.09 + Vec3::Z * (0.05 - 0.02 * number as f32), out),
                };
                (0..3).fold(end, |above, index| {
                    let at = arm[2] + start + along * 0.03 * index as f32;
                    add(&format!("{finger}{}", index + 1), side, above, None, at)
                });
            }
            if self.helpers {
                add("prop", side, end, None, arm[2] + out * 0.05 - Vec3::Y * 0.03);
                add("ik_hand", side, root, None, arm[2]);
                let target = add("ik_foot", side, root, None, leg[2]);
                add("ik_pole", side, target, None, leg[1] + Vec3::Z);
            }
        }
        bones
    }

    /// A bone's turn on its carrier, at a time in the clip: a squat, a twist of the trunk and a reach.
    fn turn(&self, bone: &Bone, time: f32) -> Quat {
        let (phase, spin) = if self.spins { (0.5, 2.0 * PI * time) } else { (0.0, 0.0) };
        let wave = ((time + phase) * PI).sin().powi(2);
        let sign = if bone.side == "r" { -1.0 } else { 1.0 };
        // The two sides differ, so that a mix-up shows.
        let own = wave * if bone.side == "r" { 0.6 } else { 1.0 };
        let [y, z, x] = match &*bone.part {
            "hips" => [0.3 * wave + spin, 0.0, 0.0],
            "head" => [-0.5 * wave, 0.0, 0.2 * wave],
            "upper_leg" => [-0.3 * wave, 0.0, -0.7 * wave],
            "lower_leg" => [0.0, 0.0, 1.4 * wave],
            "foot" => [0.0, 0.0, -0.7 * wave],
            "upper_arm" if self.spins => [0.7 * sign, -1.5 * sign, 0.0],
            "upper_arm" => [-0.6 * own * sign, (0.9 * own - 1.2) * sign, 0.5 * own],
            "lower_arm" if self.spins => [-1.5 * own * sign, 0.0, 0.0],
            "lower_arm" => [-(0.5 + own) * sign, 0.0, 0.0],
            "hand" => [0.0, 0.4 * own * sign, -0.8 * own],
            part if part.starts_with("spine") => {
                [0.3, 0.0, 0.2].map(|a| a * wave / self.spine as f32)
            }
            part if FINGERS[1..].iter().any(|f| part.starts_with(f)) => [0.0, -own * sign, 0.0],
            _ => [0.0; 3],
        };
        Quat::from_euler(EulerRot::YZX, y, z, x)
    }

    /// Each bone's matrix in model space: at a time in the clip, or else in the bind pose.
    fn pose(&self, bones: &[Bone], time: Option<f32>) -> Vec<Affine3A> {
        let mut pose: Vec<Affine3A> = Vec::new();
        for bone in bones {
            let drop =
                if bone.part == "upper_arm" { -self.arm_drop * bone.at.x.signum() } else { 0.0 };
            let turn = time.map_or(Quat::from_rotation_z(drop), |time| self.turn(bone, time));
            let (above, from) =
                bone.carrier.map_or((Affine3A::IDENTITY, Vec3::ZERO), |c| (pose[c], bones[c].at));
            pose.push(above * Affine3A::from_rotation_translation(turn, bone.at - from));
        }
        let foot = bones.iter().position(|bone| bone.part == "foot").unwrap();
        let planted = bones[foot].at - Vec3::from(pose[foot].translation);
        let space = Affine3A::from_scale_rotation_translation(
            Vec3::splat(self.unit),
            self.facing,
            Vec3::ZERO,
        );
        let mut rng = self.seed.map(Rng::with_seed);
        let place = |(matrix, bone): (Affine3A, &Bone)| {
            let is_body = bone.part != "root" && !bone.part.starts_with("ik_");
            let ahead = Vec3::Z * self.travel * time.unwrap_or(0.0);
            let moved =
                Affine3A::from_translation(if is_body { planted + ahead } else { Vec3::ZERO });
            let axes = rng.as_mut().map_or(Quat::IDENTITY, |rng| random::rotation(rng, 3.0));
            space * moved * matrix * Affine3A::from_quat(axes)
        };
        pose.into_iter().zip(bones).map(place).collect()
    }

    fn locals(&self, bones: &[Bone], time: Option<f32>) -> Vec<Transform> {
        let pose = self.pose(bones, time);
        let local = |(bone, &matrix): (&Bone, &Affine3A)| {
            let local = bone.parent.map_or(matrix, |parent| pose[parent].inverse() * matrix);
            let (scale, rotation, translation) = local.to_scale_rotation_translation();
            Transform { translation, rotation: rotation.normalize(), scale }
        };
        bones.iter().zip(&pose).map(local).collect()
    }

    /// With the clip `act`, and a triangle on each joint of the body. A joint has its bone's index.
    pub fn builder(&self) -> RigBuilder {
        let (mut builder, bones) = (RigBuilder::new("humanoid"), self.bones());
        builder.options_mut().levels_of_detail = false;
        let mut rng = Rng::with_seed(self.seed.unwrap_or(0) + 1);
        for (bone, mut rest) in bones.iter().zip(self.locals(&bones, self.clip_only)) {
            rest.rotation *= random::rotation(&mut rng, self.rest_noise);
            builder.add_joint(&bone.name, bone.parent.map(JointId::new), rest);
        }

        let mut mesh = Mesh::new("body", Vec::new(), Vec::new());
        for (index, bind) in self.pose(&bones, None).into_iter().enumerate() {
            if self.clip_only.is_none() && !bones[index].part.starts_with("ik_") {
                let joint = builder.bind(JointId::new(index), bind.inverse());
                // A head has more detail than a neck.
                for _ in 0..if bones[index].part == "head" { 8 } else { 1 } {
                    let corner =
                        |axis| Vec3::from(bind.translation) + self.facing * axis * 0.05 * self.unit;
                    mesh.positions.extend(Vec3::AXES.map(corner));
                    mesh.influences.extend([Influences::single(joint); 3]);
                }
            }
        }
        mesh.indices = (0..mesh.positions.len() as u32).collect();
        builder.add_mesh(mesh);

        let times = (0..=FRAMES).map(|frame| frame as f32 / FRAMES as f32);
        let frames = Vec::from_iter(times.map(|time| (time, self.locals(&bones, Some(time)))));
        let tracks = (0..bones.len()).flat_map(|index| {
            let (joint, keys) =
                (JointId::new(index), frames.iter().map(move |(t, all)| (*t, all[index])));
            [
                Track::rotation(
                    joint,
                    Keys::linear(keys.clone().map(|(t, own)| (t, own.rotation))),
                ),
                Track::translation(joint, Keys::linear(keys.map(|(t, own)| (t, own.translation)))),
            ]
        });
        builder.add_clip(Clip::new("act", tracks));
        builder
    }

    /// The skeleton from its hips down and the clip, in centimetres. It needs a T-pose and plain axes.
    pub fn bvh(&self) -> String {
        let (bones, mut text) = (self.bones(), String::from("HIERARCHY\n"));
        let mut open: Vec<usize> = Vec::new();
        for (index, bone) in bones.iter().enumerate().skip(1) {
            while open.pop_if(|last| Some(*last) != bone.parent).is_some() {
                text += "}\n";
            }
            let offset = open.last().map_or(Vec3::ZERO, |&parent| bone.at - bones[parent].at);
            let [x, y, z] = (offset * 100.0).to_array();
            let (kind, moves) = if index == 1 {
                ("ROOT", "6 Xposition Yposition Zposition")
            } else {
                ("JOINT", "3")
            };
            let channels = format!("CHANNELS {moves} Zrotation Xrotation Yrotation");
            _ = writeln!(text, "{kind} {}\n{{\nOFFSET {x} {y} {z}\n{channels}", bone.name);
            open.push(index);
        }
        text += &"}\n".repeat(open.len());
        _ = writeln!(text, "MOTION\nFrames: 11\nFrame Time: 0.1");
        for frame in 0..=10 {
            let locals = self.locals(&bones, Some(frame as f32 / 10.0));
            let angles = locals[1..].iter().map(|own| own.rotation.to_euler(EulerRot::ZXY).into());
            let angles = angles.flat_map(|angles: [f32; 3]| angles.map(f32::to_degrees));
            let values = (locals[1].translation * 100.0).to_array().into_iter().chain(angles);
            _ = writeln!(text, "{}", Vec::from_iter(values.map(|v| format!("{v:.3}"))).join(" "));
        }
        text
    }
}
