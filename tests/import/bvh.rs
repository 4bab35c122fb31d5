//! BVH files.

use throng::glam::{Quat, Vec3};
use throng::{LoadOptions, Mesh, RigBuilder, RigError};

use crate::humanoid::Build;
use crate::{assert_near, assert_refused, posed};

pub const ARM: &str = "\
HIERARCHY
ROOT Hips
{
  OFFSET 5 5 5
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Left Arm
  {
    OFFSET 1 0 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 2 0 0
    }
  }
}
MOTION
Frames: 2
Frame Time: .5
0 0 0 0 0 0 0 0 0
1 2 3 0 0 90 20 30 -4e1
";

fn read(bytes: impl AsRef<[u8]>) -> Result<RigBuilder, RigError> {
    RigBuilder::from_bytes("arm.bvh", bytes.as_ref(), &LoadOptions::default())
}

/// Where the end of the arm is in the last frame.
#[track_caller]
fn tip(bytes: impl AsRef<[u8]>) -> Vec3 {
    let mut builder = read(bytes).unwrap();
    let marker = Mesh::new("marker", vec![Vec3::ZERO, Vec3::X, Vec3::Y], vec![0, 1, 2]);
    builder.attach_mesh(marker, builder.joint("Left Arm_end").unwrap());
    builder.options_mut().levels_of_detail = false;
    let rig = builder.build().unwrap();
    assert_eq!((rig.clips()[0].name(), rig.clips()[0].duration()), ("arm", 0.5));
    posed(&rig, 0, 0.5)[0]
}

#[test]
fn channels_apply_in_the_order_that_they_are_listed() {
    for order in ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"] {
        let names = Vec::from_iter(order.chars().map(|axis| format!("{axis}rotation"))).join(" ");
        let text = ARM.replace("3 Zrotation Xrotation Yrotation", &format!("3 {names}"));
        let turn = |(axis, degrees): (u8, f32)| {
            Quat::from_axis_angle(Vec3::AXES[usize::from(axis - b'X')], degrees.to_radians())
        };
        let arm: Quat = order.bytes().zip([20.0, 30.0, -40.0]).map(turn).product();
        let expected =
            Vec3::new(1.0, 2.0, 3.0) + turn((b'Y', 90.0)) * (Vec3::X + arm * Vec3::X * 2.0);
        assert_near(tip(text), expected);
    }
    let mixed = ARM.replace(
        "6 Xposition Yposition Zposition Zrotation Xrotation Yrotation",
        "4 Yrotation Zposition Xposition Yposition",
    );
    assert_near(tip(mixed.replace("\n0 0 0", "\n0").replace("1 2 3 0 0 90", "90 3 1 2")), tip(ARM));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let utf16 = [0xfeff].into_iter().chain(ARM.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let texts = [
        ARM.replace('\n', "\r\n"),
        ARM.replace('\n', "\r"),
        ARM.replace("  ", "\t").replace(" 0", "\t0"),
        ARM.replace('\n', " \n\n"),
        ARM.replace("\n{", " {").replace("\n  {", "{").replace("Frames: ", "Frames :"),
        ARM.replace("rotation", "ROTATION")
            .replace("End Site", "end site")
            .replace("MOTION", "Motion"),
        ARM.replace("Frames: 2", "Frames: 1"),
        ARM.replace("Frames: 2", "Frames: 2.0").replace("CHANNELS 3", "CHANNELS 3.0"),
        format!("\u{feff}\n{}", ARM.trim_end()),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(tip(bytes), tip(ARM));
    }
}

#[test]
fn a_fault_is_refused_by_its_line() {
    for (from, to, words) in [
        ("Frames: 2", "Frames: 3", "line 17: it promises 3 frames, but has 2"),
        (
            "Frames: 2",
            "Frames: 0",
            "line 17: it promises 0 frames, but has 2; if the file is whole, write `Frames: 2`",
        ),
        ("Frames: 2", "Frames: 99999999999999", "line 17: it promises"),
        ("Frames: 2", "Frames: -2", "line 17: expected a number of frames, not \"-2\""),
        ("Frames: 2", "Frames: 1.5", "line 17: expected a number of frames"),
        ("Time: .5", "Time: 0", "line 18: expected a number of seconds above zero"),
        (" -4e1", "", "line 20: it has 8 values for 9 channels"),
        ("90 20", "90 20,5", "line 20: expected a finite number such as -1.5, not \"20,5\""),
        ("90 20", "90 nan", "line 20: expected a finite number"),
        ("3 Zrotation", "3 Wrotation", "line 9: expected a channel such as"),
        ("CHANNELS 3", "CHANNELS 900", "line 9: expected from 0 to 6 channels"),
        ("}\nMOTION", "MOTION", "line 15: expected `JOINT`, `End Site` or `}`, not \"MOTION\""),
        ("HIERARCHY", "HIERACHY", "line 1: expected `HIERARCHY`"),
    ] {
        for line_end in ["\n", "\r\n", "\r"] {
            assert_refused(
                read(ARM.replace(from, to).replace('\n', line_end)),
                &format!("arm.bvh: {words}"),
            );
        }
    }
    // Only a cut within the last number leaves a whole file.
    for length in 1..ARM.len() - "4e1\n".len() {
        assert_refused(read(&ARM[..length]), "arm.bvh: line ");
    }
}

#[test]
fn counts_are_held_to_the_limits() {
    let mut options = LoadOptions::default();
    options.limits.keys = 5;
    let keys = RigBuilder::from_bytes("arm.bvh", ARM.as_bytes(), &options);
    assert_refused(keys, "line 17: 6 is over the limit `keys` of 5");
    let deep =
        format!("HIERARCHY ROOT a {{ OFFSET 0 0 0\n{}", "JOINT b { OFFSET 0 0 0\n".repeat(5000));
    assert_refused(read(deep), "line 1025: 1025 is over the limit `depth`");
}

#[test]
fn on_its_own_skeleton_it_takes_the_rigs_unit_without_retargeting() {
    let mut builder = Build::default().builder();
    builder
        .add_clips_from(&read(Build::default().bvh()).unwrap(), |name| Some(name.into()))
        .unwrap();
    let rig = builder.build().unwrap();
    posed(&rig, 1, 0.5).into_iter().zip(posed(&rig, 0, 0.5)).for_each(|(a, b)| assert_near(a, b));
}
