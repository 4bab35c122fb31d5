//! Taking frames and extras from one export of a rig to another.

use std::borrow::Cow;

use super::{CharacterState, Extras, Frame, JointOverride, Layer};
use crate::rig::history::Epoch;
use crate::rig::remap::{GONE, Remap};
use crate::rig::{ClipId, JointId, MaskId, MeshId, MorphId, Rig, Rigs};

impl Extras {
    /// Renumbers its joints, morphs and meshes by name, if `rig` has
    /// [replaced](crate::Rigs::replace) another since this was made, cleared or last followed. What
    /// names one that is gone is left out.
    ///
    /// [`ecs::animate`](crate::ecs::animate) does it for components. Call it yourself for extras that
    /// you keep elsewhere, or before adding ids of the new rig to extras that hold ids of the old.
    pub fn follow(&mut self, rig: &Rig) {
        let now = Epoch::now();
        for remap in rig.history.between(self.epoch, now) {
            self.renumber(remap);
            self.drop_gone();
        }
        if rig.history.has_changed_since(self.epoch) {
            // A chain may have kept its joints and lost its shape.
            self.overrides.retain(|each| each.fits(rig));
        }
        self.epoch = now;
    }

    /// As it will be once it has followed `rig`.
    #[cfg(feature = "hecs")]
    pub(crate) fn followed(&self, rig: &Rig) -> Cow<'_, Self> {
        let mut extras = Cow::Borrowed(self);
        if rig.history.has_changed_since(self.epoch) {
            extras.to_mut().follow(rig);
        }
        extras
    }

    fn renumber(&mut self, remap: &Remap) {
        self.morph_weights.iter_mut().for_each(|(morph, _)| *morph = remap.morph(*morph));
        let joints = self.overrides.iter_mut().flat_map(JointOverride::joints_mut);
        joints.for_each(|joint| *joint = remap.joint(*joint));
        self.hidden_meshes.iter_mut().for_each(|mesh| *mesh = remap.mesh(*mesh));
        // Without a matrix for every joint, the clips pose it.
        remap.per_joint(&mut self.palette);
    }

    fn drop_gone(&mut self) {
        self.morph_weights.retain(|&(morph, _)| morph != MorphId::new(GONE));
        self.overrides.retain_mut(|each| each.joints_mut().all(|id| *id != JointId::new(GONE)));
        self.hidden_meshes.retain(|&mesh| mesh != MeshId::new(GONE));
    }
}

impl Remap {
    /// Renumbers all that a character names. What is gone gets an id that the new export lacks.
    pub fn renumber(&self, frame: &mut Frame, index: usize) {
        self.renumber_pose(frame, index);
        if let Some(old) = frame.appearance(index) {
            frame.set_appearance(index, self.appearance(old));
        }
    }

    pub(super) fn renumber_layers(&self, state: &mut CharacterState) {
        for layer in &mut state.layers[..usize::from(state.layer_count)] {
            layer.clip = self.clip(layer.clip);
            layer.mask = layer.mask().map_or(0, |mask| self.mask(mask).0);
        }
    }

    fn renumber_pose(&self, frame: &mut Frame, index: usize) {
        self.renumber_layers(&mut frame.characters_mut()[index]);
        if frame.extras(index).is_some() {
            frame.extras_mut(index).renumber(self);
        }
    }

    /// Renumbers all that a character names, and leaves out what is gone.
    pub fn fit(&self, frame: &mut Frame, index: usize) {
        self.renumber_pose(frame, index);
        if let Some(old) = frame.appearance(index) {
            frame.set_appearance(index, self.fit_appearance(old));
        }
        frame.retain_layers(index, |layer| {
            layer.clip != ClipId::new(GONE) && layer.mask() != Some(MaskId::new(GONE))
        });
        if frame.extras(index).is_some() {
            frame.extras_mut(index).drop_gone();
        }
    }
}

impl Frame {
    /// This frame in the ids of `rigs` as they are now: a copy, if one was renumbered since.
    pub(super) fn followed(&self, rigs: &Rigs) -> Cow<'_, Self> {
        let (then, now) = (self.epoch, Epoch::now());
        let has_changed = |rig: &Rig| rig.history.has_changed_since(then);
        if !(then.is_before(now) && rigs.iter().any(|(_, rig)| has_changed(rig))) {
            return Cow::Borrowed(self);
        }
        let mut copy = self.clone();
        for (index, state) in self.characters().iter().enumerate() {
            if let Some(rig) = rigs.get(state.rig).filter(|rig| has_changed(rig)) {
                rig.history.between(then, now).for_each(|remap| remap.fit(&mut copy, index));
                copy.retain_layers(index, |layer| layer.fits(rig));
            }
        }
        copy.epoch = now;
        Cow::Owned(copy)
    }

    fn retain_layers(&mut self, index: usize, keep: impl Fn(&Layer) -> bool) {
        let state = &mut self.characters_mut()[index];
        *state = state.with_layers(state.layers().iter().copied().filter(keep));
    }
}
