//! A VRM avatar's own map of its humanoid joints.

use super::container::whole_number;
use super::json::Document;
use super::nodes::Hierarchy;
use crate::cook::role::Role;

/// The roles that the file gives. A map that makes no sense gives none, and the model still loads.
pub(super) fn roles(document: &Document, hierarchy: &Hierarchy) -> Vec<(Role, Option<usize>)> {
    let bones = |extension: &str| &document.extensions[extension]["humanoid"]["humanBones"];
    let node_of = |bone: &str| {
        let older = bones("VRM").as_array().into_iter().flatten().find(|own| own["bone"] == bone);
        let node = whole_number(&older.unwrap_or(&bones("VRMC_vrm")[bone])["node"])?;
        Some(hierarchy.joints.get(node as usize)?.as_ref()?.index())
    };
    let joint_of = |role: Role| {
        let mut words = role.name().split('_');
        let first = words.next()?.to_owned();
        let bone = words.fold(first, |bone, word| bone + &word[..1].to_uppercase() + &word[1..]);
        // Our chest is the top of the spine, and a finger is named for its first joint.
        let upper_chest = (role == Role::CHEST).then(|| node_of("upperChest")).flatten();
        let mut endings = ["", "Metacarpal", "Proximal"].into_iter();
        upper_chest.or_else(|| endings.find_map(|ending| node_of(&format!("{bone}{ending}"))))
    };
    Role::all().filter_map(|role| Some((role, Some(joint_of(role)?)))).collect()
}
