//! A rig's identity: what it was made from, never what was computed from that.

use std::fmt;

use blake3::Hasher;

use super::RigBuilder;

/// A digest of a rig's sources and of the choices made while building it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RigHash(pub(crate) [u8; 32]);

impl RigHash {
    /// The digest itself.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

impl fmt::Display for RigHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl fmt::Debug for RigHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RigHash({self})")
    }
}

pub(super) fn of(builder: &RigBuilder) -> RigHash {
    let mut hasher = Hasher::new();
    let mut add =
        |bytes: &[u8]| _ = hasher.update(&(bytes.len() as u64).to_le_bytes()).update(bytes);
    builder.sources.iter().for_each(|source| add(source.digest.as_bytes()));
    builder.meshes.iter().for_each(|pending| add(pending.mesh.name.as_bytes()));
    builder.masks.iter().for_each(|mask| add(mask.name.as_bytes()));
    builder.clips.iter().for_each(|clip| add(clip.name.as_bytes()));
    if builder.sources.is_empty() {
        builder.meshes.iter().for_each(|m| add(bytemuck::cast_slice(&m.mesh.positions)));
        for track in builder.clips.iter().flat_map(|clip| &clip.tracks) {
            add(bytemuck::cast_slice(&track.keys.values));
        }
    }
    RigHash(hasher.finalize().into())
}
