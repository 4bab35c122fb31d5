//! Rigs made of boxes, in code: a horse, a bow, a banner, and the mannequin's kit.

use std::f32::consts::TAU;

use anyhow::Result;
use throng::glam::{Affine3A, Quat, Vec3, vec3};
use throng::{
    Clip, Influences, JointId, Keys, Material, MaterialId, Mesh, Rig, RigBuilder, Tinting, Track,
    Transform,
};

/// The speed of the horse's clip "trot", in metres a second.
pub const TROT: f32 = 2.0;
const LEG: f32 = 0.95;

const WOOD: Vec3 = vec3(0.16, 0.07, 0.025);
const COAT: Vec3 = vec3(0.22, 0.1, 0.045);
const HAIR: Vec3 = Vec3::splat(0.02);
const STEEL: Vec3 = vec3(0.42, 0.44, 0.47);

/// The mannequin, with a slot each for its head, its back and its hands. By default all are empty.
pub fn soldier() -> Result<Rig> {
    let mut model = Model::on(RigBuilder::mannequin());
    let [head, chest, left, right] =
        ["head", "chest", "hand.L", "hand.R"].map(|name| model.builder.joint(name));
    let (head, chest, left, right) = (head?, chest?, left?, right?);
    for (slot, empty) in [("head", 1.0), ("back", 3.0), ("left hand", 1.0), ("right hand", 0.0)] {
        model.builder.add_empty_choice(slot, empty);
    }
    let up = |from: f32, to: f32, z: f32| [vec3(0.0, from, z), vec3(0.0, to, z)];
    let cap = (up(1.72, 1.83, 0.0), [0.2, 0.24], Some(STEEL));
    model.part("head", "cap", head, &[cap, (up(1.71, 1.73, 0.0), [0.32, 0.34], Some(STEEL))]);
    model.part("head", "crest", head, &[cap, (up(1.83, 1.95, -0.02), [0.04, 0.28], None)]);
    model.part("head", "helm", head, &[(up(1.57, 1.84, 0.01), [0.21, 0.25], Some(STEEL))]);
    let cloak = [vec3(0.0, 1.48, -0.12), vec3(0.0, 0.7, -0.26)];
    model.part("back", "cloak", chest, &[(cloak, [0.44, 0.03], None)]);
    model.part("back", "pack", chest, &[(up(1.08, 1.42, -0.2), [0.3, 0.16], Some(Vec3::ONE))]);

    let shield = |half: f32| [vec3(0.58, 1.0 - half, 0.0), vec3(0.58, 1.0 + half, 0.0)];
    model.part("left hand", "buckler", left, &[(shield(0.18), [0.04, 0.36], Some(Vec3::ONE))]);
    model.part("left hand", "shield", left, &[(shield(0.38), [0.04, 0.46], None)]);
    let held = |from: f32, to: f32| [vec3(-0.505, 0.905, from), vec3(-0.505, 0.905, to)];
    let haft = |length: f32| (held(-0.3 * length, 0.7 * length), [0.03; 2], Some(WOOD));
    model.part(
        "right hand",
        "sword",
        right,
        &[haft(0.2), (held(0.1, 0.8), [0.015, 0.06], Some(STEEL))],
    );
    model.part(
        "right hand",
        "axe",
        right,
        &[haft(0.8), (held(0.42, 0.56), [0.02, 0.22], Some(STEEL))],
    );
    model.part(
        "right hand",
        "spear",
        right,
        &[haft(1.9), (held(1.3, 1.5), [0.015, 0.06], Some(STEEL))],
    );

    let mut builder = model.builder;
    let skin = builder.add_color("skin", [(Vec3::ONE, vec3(0.25, 0.2, 0.18))]);
    builder.color_material("skin", skin);
    let leather = builder.add_color("leather", [(WOOD, vec3(0.5, 0.33, 0.14))]);
    ["pack", "buckler"].into_iter().for_each(|mesh| builder.color_mesh(mesh, leather));
    builder.add_mask("upper body", [(builder.joint("spine")?, 1.0)]);
    Ok(builder.build()?)
}

/// Its joint "back" is where a rider sits. The blanket there takes the tint.
pub fn horse() -> Result<Rig> {
    const STRIDE_SECONDS: f32 = 0.7;
    let mut model = Model::new("horse");
    let back = model.joint("back", None, Vec3::Y * 1.4);
    model.bar(back, [vec3(0.0, -0.26, -0.75), vec3(0.0, -0.26, 0.7)], [0.42, 0.5], Some(COAT));
    model.bar(back, [vec3(0.0, -0.17, -0.35), vec3(0.0, -0.17, 0.3)], [0.45, 0.36], None);
    model.bar(back, [vec3(0.0, -0.22, 0.55), vec3(0.0, 0.42, 0.98)], [0.2, 0.3], Some(COAT));
    model.bar(back, [vec3(0.0, 0.45, 0.88), vec3(0.0, 0.2, 1.36)], [0.18, 0.2], Some(COAT));
    model.bar(back, [vec3(0.0, -0.02, 0.48), vec3(0.0, 0.56, 0.87)], [0.06, 0.12], Some(HAIR));
    model.bar(back, [vec3(0.0, -0.08, -0.76), vec3(0.0, -0.75, -0.95)], [0.08, 0.1], Some(HAIR));

    // A hoof goes back at the horse's speed as it passes under its hip.
    let swing = TROT * STRIDE_SECONDS / (TAU * LEG);
    let beats = || (0..=16).map(|beat| beat as f32 / 16.0);
    let bob = |at: f32| Vec3::Y * (1.4 - LEG * (1.0 - (swing * (TAU * at).sin()).cos()));
    let bobbing = Keys::linear(beats().map(|at| (at * STRIDE_SECONDS, bob(at))));
    let mut trot = vec![Track::translation(back, bobbing)];
    for (index, (x, z)) in
        [(1.0, 1.0), (-1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)].into_iter().enumerate()
    {
        let leg =
            model.joint(&format!("leg {index}"), Some(back), vec3(0.14 * x, LEG - 1.4, 0.58 * z));
        model.bar(leg, [Vec3::Y * 0.1, Vec3::Y * (0.1 - LEG)], [0.11, 0.13], Some(COAT));
        model.bar(leg, [Vec3::Y * (0.1 - LEG), Vec3::Y * -LEG], [0.13, 0.15], Some(HAIR));
        let turn = |at: f32| Quat::from_rotation_x(x * z * swing * (TAU * at).sin());
        let keys = Keys::linear(beats().map(|at| (at * STRIDE_SECONDS, turn(at))));
        trot.push(Track::rotation(leg, keys));
    }
    let still = Track::translation(back, Keys::linear([(1.0, bob(0.0))]));
    model.builder.add_clip(Clip::new("stand", vec![still]));
    model.builder.add_clip(Clip::new("trot", trot));
    Ok(model.builder.build()?)
}

/// Held at its origin, with its limbs along Z. It is drawn towards Y.
pub fn bow() -> Result<Rig> {
    let mut model = Model::new("bow");
    let grip = model.joint("grip", None, Vec3::ZERO);
    for side in [-1.0, 1.0] {
        let (bend, tip) = (vec3(0.0, 0.04, 0.35 * side), vec3(0.0, 0.22, 0.65 * side));
        model.bar(grip, [Vec3::ZERO, bend], [0.035; 2], Some(WOOD));
        model.bar(grip, [bend, tip], [0.025; 2], Some(WOOD));
        model.bar(grip, [tip, Vec3::Y * 0.45], [0.008; 2], Some(Vec3::ONE));
    }
    model.bar(grip, [Vec3::Y * 0.45, Vec3::Y * -0.3], [0.012; 2], Some(Vec3::splat(0.7)));
    Ok(model.builder.build()?)
}

/// Held at its origin, with its pole along Z. Its flag takes the tint, and flutters in "fly".
pub fn banner() -> Result<Rig> {
    let mut model = Model::new("banner");
    let pole = model.joint("pole", None, Vec3::ZERO);
    let flag = model.joint("flag", Some(pole), Vec3::Z * 1.6);
    model.bar(pole, [Vec3::Z * -0.4, Vec3::Z * 1.9], [0.035; 2], Some(WOOD));
    model.bar(flag, [Vec3::ZERO, Vec3::Y * 0.8], [0.015, 0.5], None);
    let flutter = [(0.0, -0.4), (0.5, 0.4), (1.0, -0.4)];
    let keys = Keys::linear(flutter.map(|(time, angle)| (time, Quat::from_rotation_z(angle))));
    model.builder.add_clip(Clip::new("fly", vec![Track::rotation(flag, keys)]));
    Ok(model.builder.build()?)
}

/// Two points of a YZ plane, a width and a depth, and a colour. Without a colour it takes the tint.
type Bar = ([Vec3; 2], [f32; 2], Option<Vec3>);

struct Model {
    builder: RigBuilder,
    /// Without and with the tint. Colours are in the vertices.
    materials: [MaterialId; 2],
}

impl Model {
    fn new(name: &str) -> Self {
        Self::on(RigBuilder::new(name))
    }

    fn on(mut builder: RigBuilder) -> Self {
        let materials = [Tinting::None, Tinting::All].map(|tinting| {
            let mut material = Material::default();
            material.tinting = tinting;
            builder.add_material(material)
        });
        Self { builder, materials }
    }

    fn joint(&mut self, name: &str, parent: Option<JointId>, place: Vec3) -> JointId {
        self.builder.add_joint(name, parent, Transform::from_translation(place))
    }

    /// A box in a joint's own space.
    fn bar(&mut self, joint: JointId, ends: [Vec3; 2], size: [f32; 2], color: Option<Vec3>) {
        self.builder.attach_mesh(self.mesh("bar", (ends, size, color)), joint);
    }

    /// One of a slot's choices: boxes in the bind pose, which follow a joint.
    fn part(&mut self, slot: &str, name: &str, joint: JointId, bars: &[Bar]) {
        for &bar in bars {
            let mut mesh = self.mesh(name, bar);
            mesh.influences = vec![Influences::single(joint); mesh.positions.len()];
            self.builder.add_mesh(mesh);
        }
        self.builder.add_part(slot, name, [name], 1.0);
    }

    fn mesh(&self, name: &str, ([from, to], size, color): Bar) -> Mesh {
        let across = (to - from).cross(Vec3::X).normalize();
        let axes = [Vec3::X * size[0], across * size[1], to - from, from.midpoint(to)];
        let [x, y, z, center] = axes.map(Into::into);
        let to_joint = Affine3A::from_cols(x, y, z, center);
        let corner =
            |bits: u8| Vec3::from_array([1, 2, 4].map(|bit| f32::from(bits & bit != 0) - 0.5));
        let corners = (0..8).map(|bits| to_joint.transform_point3(corner(bits))).collect();
        let faces =
            [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
        let indices = faces.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).collect();
        let mut mesh = Mesh::new(name, corners, indices);
        mesh.colors = vec![color.unwrap_or(Vec3::ONE).extend(1.0); 8];
        mesh.material = Some(self.materials[usize::from(color.is_none())]);
        mesh
    }
}
