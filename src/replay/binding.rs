//! Playing a declared rig's characters on a loaded one.

use std::sync::{Arc, Weak};

use super::RigDeclaration;
use super::declaration::Names;
use crate::animation::Frame;
use crate::rig::remap::Remap;
use crate::rig::{Rig, RigId, Rigs, Warning};

pub(super) struct Binding {
    pub id: RigId,
    /// What `id` stood for when the remap was made.
    rig: Weak<Rig>,
    remap: Option<Remap>,
}

impl Binding {
    /// Warns, once, if the rig is not the very one that was declared.
    pub fn new(
        declared: &RigDeclaration,
        rigs: &Rigs,
        id: RigId,
        warnings: &mut Vec<Warning>,
    ) -> Self {
        let rig = rigs.get(id).expect("the rig is not in this set");
        let remap = Remap::onto(&declared.names, &Names::of(rig), rig);
        let warning = change_warning(declared, rig, remap.as_ref());
        warnings.extend(warning.filter(|warning| !warnings.contains(warning)));
        Self { id, rig: Arc::downgrade(rig), remap }
    }

    /// Whether another rig has taken its rig's place.
    pub fn is_replaced(&self, rigs: &Rigs) -> bool {
        rigs.get(self.id).is_some_and(|rig| Arc::as_ptr(rig) != self.rig.as_ptr())
    }

    /// Moves the character at `index` to the loaded rig.
    #[inline]
    pub fn apply(&self, frame: &mut Frame, index: usize) {
        frame.characters_mut()[index].rig = self.id;
        self.remap.iter().for_each(|remap| remap.fit(frame, index));
    }
}

/// `None` if `rig` is the very one that was declared.
pub(super) fn change_warning(
    declared: &RigDeclaration,
    rig: &Rig,
    remap: Option<&Remap>,
) -> Option<Warning> {
    const LOSSES_NAMED: usize = 5;
    declared.hash.filter(|&hash| hash != rig.hash())?;
    let mut message = "it has changed since it was recorded, and plays by names".to_owned();
    let losses = remap.map(|remap| remap.losses(&declared.names)).unwrap_or_default();
    if !losses.is_empty() {
        let more = if losses.len() > LOSSES_NAMED { " and more" } else { "" };
        let named = losses[..losses.len().min(LOSSES_NAMED)].join(", ");
        message += &format!("; it lacks {named}{more}");
    }
    Some(Warning::new("rig-changed", format!("rig {:?}", declared.name), message))
}
