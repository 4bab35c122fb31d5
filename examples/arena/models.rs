//! Rigs made of boxes, in code: a horse, a bow and a banner.

use std::f32::consts::TAU;

use anyhow::Result;
use throng::glam::{Affine3A, Quat, Vec3, vec3};
use throng::{Clip, JointId, Keys, Material, Mesh, Rig, RigBuilder, Tinting, Track, Transform};

/// The speed of the horse's clip "trot", in metres a second.
pub const TROT: f32 = 2.0;
const LEG: f32 = 0.95;

const WOOD: Vec3 = vec3(0.16, 0.07, 0.025);
const COAT: Vec3 = vec3(0.22, 0.1, 0.045);
const HAIR: Vec3 = Vec3::splat(0.02);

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
    model.0.add_clip(Clip::new("stand", vec![still]));
    model.0.add_clip(Clip::new("trot", trot));
    Ok(model.0.build()?)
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
    Ok(model.0.build()?)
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
    model.0.add_clip(Clip::new("fly", vec![Track::rotation(flag, keys)]));
    Ok(model.0.build()?)
}

struct Model(RigBuilder);

impl Model {
    fn new(name: &str) -> Self {
        let mut builder = RigBuilder::new(name);
        // Materials 0 and 1. Colours are in the vertices.
        for tinting in [Tinting::None, Tinting::All] {
            let mut material = Material::default();
            material.tinting = tinting;
            builder.add_material(material);
        }
        Self(builder)
    }

    fn joint(&mut self, name: &str, parent: Option<JointId>, place: Vec3) -> JointId {
        self.0.add_joint(name, parent, Transform::from_translation(place))
    }

    /// A box between two points of a joint's YZ plane. Without a colour it takes the tint.
    fn bar(&mut self, joint: JointId, [from, to]: [Vec3; 2], size: [f32; 2], color: Option<Vec3>) {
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
        let mut mesh = Mesh::new("bar", corners, indices);
        mesh.colors = vec![color.unwrap_or(Vec3::ONE).extend(1.0); 8];
        mesh.material = Some(throng::MaterialId::new(color.is_none().into()));
        self.0.attach_mesh(mesh, joint);
    }
}
