//! Gives each morph weight a name of its own.

use std::collections::HashMap;

use crate::cook::RigBuilder;
use crate::rig::MorphId;
use crate::rig::keys::Target;

/// Files give every mesh its own weights, so a face, its teeth and its brows each have a `smile`.
/// Those that always move together become one; any other takes its mesh's name as a prefix.
pub(super) fn merge_namesakes(builder: &mut RigBuilder) {
    let mut curves = vec![Vec::new(); builder.morphs.len()];
    for (index, clip) in builder.clips.iter().enumerate() {
        for track in &clip.tracks {
            if let Target::Morph(morph) = track.target {
                curves[morph.index()].push((index, &track.keys));
            }
        }
    }
    let mut owners = vec![""; builder.morphs.len()];
    for mesh in builder.meshes.iter().map(|pending| &pending.mesh) {
        mesh.morphs.iter().for_each(|target| owners[target.morph.index()] = &mesh.name);
    }

    let mut first_named = HashMap::new();
    let (mut kept, mut renumbered, mut merged) = (Vec::new(), Vec::new(), Vec::new());
    for (index, morph) in builder.morphs.iter().enumerate() {
        let first = *first_named.entry(&morph.name).or_insert(index);
        let is_twin = builder.morphs[first].rest == morph.rest && curves[first] == curves[index];
        merged.push(first != index && is_twin);
        renumbered.push(if merged[index] { renumbered[first] } else { MorphId::new(kept.len()) });
        if !merged[index] {
            let mut morph = morph.clone();
            if first != index {
                morph.name = format!("{}.{}", owners[index], morph.name);
            }
            kept.push(morph);
        }
    }

    builder.morphs = kept;
    let targets = builder.meshes.iter_mut().flat_map(|pending| &mut pending.mesh.morphs);
    targets.for_each(|target| target.morph = renumbered[target.morph.index()]);
    for clip in &mut builder.clips {
        clip.tracks.retain_mut(|track| match &mut track.target {
            Target::Morph(morph) => {
                !merged[std::mem::replace(morph, renumbered[morph.index()]).index()]
            }
            _ => true,
        });
    }
}
