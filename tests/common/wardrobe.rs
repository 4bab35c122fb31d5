//! A small rig with parts, colours and texture sets, in as many exports as a test needs.

use throng::glam::Vec3;
use throng::{Appearance, ColorId, Mesh, PartId, Rig, RigBuilder, Transform};

/// Each slot lists its choices, with "" for nothing. Part number `n` is a triangle from `n` to `n + 1`
/// along X. Colours are red by default.
pub fn export(slots: &[(&str, &[&str])], colors: &[&str], texture_sets: &[&str]) -> Rig {
    let mut builder = RigBuilder::new("hero");
    builder.options_mut().levels_of_detail = false;
    let (root, mut start) = (builder.add_joint("root", None, Transform::IDENTITY), Vec3::ZERO);
    for &(slot, choices) in slots {
        for &part in choices {
            if part.is_empty() {
                builder.add_empty_choice(slot, 1.0);
                continue;
            }
            let corners = vec![start, start + Vec3::X, start + Vec3::Y];
            builder.attach_mesh(Mesh::new(part, corners, vec![0, 1, 2]), root);
            builder.add_part(slot, part, [part], 1.0);
            start += Vec3::X;
        }
    }
    colors.iter().for_each(|&name| _ = builder.add_color(name, [(Vec3::X, Vec3::ONE)]));
    texture_sets.iter().for_each(|&name| _ = builder.add_texture_set(name, [], 1.0));
    builder.build().unwrap()
}

pub fn first() -> Rig {
    let slots = [("hat", &["", "cap", "helm"][..]), ("top", &["shirt", "mail"])];
    export(&slots, &["skin", "dye"], &["clean", "muddy", "torn"])
}

/// The same in another order, without `mail`, `skin` and `torn`, and with `boots` and `hair`.
pub fn second() -> Rig {
    let slots =
        [("feet", &["boots"][..]), ("top", &["robe", "shirt"]), ("hat", &["", "helm", "cap"])];
    export(&slots, &["dye", "hair"], &["clean", "wet", "muddy"])
}

/// With a blue `dye`.
pub fn dressed(rig: &Rig, parts: &[&str], texture_set: &str) -> Appearance {
    let equip = |all, part: &&str| rig.equip(all, rig.part(part).unwrap());
    (parts.iter().fold(rig.appearance(), equip))
        .with_color(rig.color("dye").unwrap(), Vec3::Z)
        .with_texture_set(rig.texture_set(texture_set).unwrap())
}

/// All that it means for `rig`, by name.
pub fn describe(rig: &Rig, appearance: Appearance) -> String {
    let parts = rig.parts().iter().enumerate().filter(|&(i, _)| appearance.shows(PartId::new(i)));
    let colors = rig.colors().iter().enumerate();
    let words = (parts.map(|(_, part)| part.name.clone()))
        .chain(colors.map(|(i, own)| format!("{}={}", own.name, appearance.color(ColorId::new(i)))))
        .chain([rig.texture_sets()[appearance.texture_set().index()].name.clone()]);
    Vec::from_iter(words).join(" ")
}

/// Two appearances of [`first`], and what each must become in [`second`].
pub fn reloaded() -> [(Appearance, &'static str); 2] {
    [
        (
            dressed(&first(), &["cap"], "muddy"),
            "boots shirt cap dye=[0, 0, 1] hair=[1, 0, 0] muddy",
        ),
        (dressed(&first(), &["mail"], "torn"), "boots robe dye=[0, 0, 1] hair=[1, 0, 0] clean"),
    ]
}
