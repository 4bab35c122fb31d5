//! Playing a declared rig's characters on a loaded one.

use std::sync::Arc;

use super::RigDeclaration;
use super::declaration::{Names, declared_index};
use super::remap::Remap;
use crate::animation::Frame;
use crate::rig::{Rig, RigId, Rigs, Warning};

pub(super) struct Binding {
    pub rig: RigId,
    remap: Option<Remap>,
}

impl Binding {
    /// Warns if the rig is not the very one that was declared.
    pub fn new(
        declared: &RigDeclaration,
        rigs: &Rigs,
        id: RigId,
        warnings: &mut Vec<Warning>,
    ) -> Self {
        const LOSSES_NAMED: usize = 5;
        let rig = &rigs[id];
        let remap = Remap::new(&declared.names, &Names::of(rig));
        if declared.hash.is_some_and(|hash| hash != rig.hash()) {
            let mut message = "it has changed since it was recorded, and plays by names".to_owned();
            let losses = remap.as_ref().map(|r| r.losses(&declared.names)).unwrap_or_default();
            if !losses.is_empty() {
                let more = if losses.len() > LOSSES_NAMED { " and more" } else { "" };
                let named = losses[..losses.len().min(LOSSES_NAMED)].join(", ");
                message += &format!("; it lacks {named}{more}");
            }
            warnings.push(Warning::new("rig-changed", format!("rig {:?}", declared.name), message));
        }
        Self { rig: id, remap }
    }
}

/// Adds a rig to `rigs`, unless it came from there.
pub(super) fn id_in(rigs: &mut Rigs, rig: Arc<Rig>) -> RigId {
    let id = rigs.iter().find(|(_, own)| Arc::ptr_eq(own, &rig)).map(|(id, _)| id);
    id.unwrap_or_else(|| rigs.add(rig))
}

/// Exchanges declared ids for loaded rigs, where there is a binding at that index.
pub(super) fn apply(bindings: &[Option<Binding>], frame: &mut Frame) {
    for at in 0..frame.len() {
        let declared = declared_index(frame.characters()[at].rig);
        if let Some(Some(binding)) = declared.and_then(|index| bindings.get(index)) {
            frame.characters_mut()[at].rig = binding.rig;
            binding.remap.iter().for_each(|remap| remap.fit(frame, at));
        }
    }
}
