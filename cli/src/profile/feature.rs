//! What only some characters use, and a frame as it would be without one such thing.

use serde::{Serialize, Serializer};
use throng::glam::Vec4;
use throng::{CharacterState, Extras, Frame, Layer};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Feature {
    /// Every clip but the heaviest.
    Layers,
    /// Changes to single joints.
    Overrides,
    /// Morph weights that the game sets.
    Morphs,
    /// Whole palettes, as from a ragdoll.
    Palettes,
    HiddenMeshes,
    UserData,
    Appearances,
    /// They are drawn solid instead.
    Ghosts,
}

impl Feature {
    pub fn name(self) -> &'static str {
        match self {
            Self::Layers => "layers",
            Self::Overrides => "overrides",
            Self::Morphs => "morphs",
            Self::Palettes => "palettes",
            Self::HiddenMeshes => "hidden-meshes",
            Self::UserData => "user-data",
            Self::Appearances => "appearances",
            Self::Ghosts => "ghosts",
        }
    }

    /// How many of a frame's characters use it.
    pub fn users(self, frame: &Frame) -> usize {
        let uses = |&(index, state): &(usize, &CharacterState)| {
            let has = |test: fn(&Extras) -> bool| frame.extras(index).is_some_and(test);
            match self {
                Self::Layers => state.layers().len() > 1 || !state.layers().iter().all(is_plain),
                Self::Overrides => has(|extras| !extras.overrides.is_empty()),
                Self::Morphs => has(|extras| !extras.morph_weights.is_empty()),
                Self::Palettes => has(|extras| !extras.palette.is_empty()),
                Self::HiddenMeshes => has(|extras| !extras.hidden_meshes.is_empty()),
                Self::UserData => has(|extras| extras.user_data != Vec4::ZERO),
                Self::Appearances => frame.appearance(index).is_some(),
                Self::Ghosts => state.is_ghost(),
            }
        };
        frame.characters().iter().enumerate().filter(uses).count()
    }

    /// The same characters, none of whom uses it.
    pub fn removed_from(self, frame: &Frame) -> Frame {
        let mut out = Frame::new();
        for (index, &state) in frame.characters().iter().enumerate() {
            let mut extras = frame.extras(index).cloned().unwrap_or_default();
            let (mut state, mut appearance) = (state, frame.appearance(index));
            match self {
                Self::Layers => {
                    let plain = state.layers().iter().copied().filter(is_plain);
                    state =
                        state.with_layers(plain.max_by(|a, b| a.weight().total_cmp(&b.weight())));
                }
                Self::Overrides => extras.overrides.clear(),
                Self::Morphs => extras.morph_weights.clear(),
                Self::Palettes => extras.palette.clear(),
                Self::HiddenMeshes => extras.hidden_meshes.clear(),
                Self::UserData => extras.user_data = Vec4::ZERO,
                Self::Appearances => appearance = None,
                Self::Ghosts => state = state.with_ghost(false),
            }
            out.push(state);
            appearance.into_iter().for_each(|appearance| out.set_appearance(index, appearance));
            if !extras.is_empty() {
                *out.extras_mut(index) = extras;
            }
        }
        out
    }
}

impl Serialize for Feature {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

fn is_plain(layer: &Layer) -> bool {
    layer.mask().is_none() && !layer.is_additive()
}

#[test]
fn removing_a_feature_leaves_the_others() {
    use clap::ValueEnum;
    use throng::glam::{Affine3A, Quat};
    use throng::{ClipId, JointChange, JointId, JointOverride, MeshId, MorphId, Rig, Rigs};

    let mut rigs = Rigs::new();
    let rig = rigs.add(Rig::mannequin());
    let layers = [0.2, 0.8].map(|weight| Layer::new(ClipId::new(0), 0.0).with_weight(weight));
    let plain = CharacterState::new(0, rig);
    let mut frame = Frame::from_iter([plain, plain.with_layers(layers).with_ghost(true)]);
    frame.set_appearance(1, rigs[rig].appearance());
    let extras = frame.extras_mut(1);
    extras.overrides.push(JointOverride::new(JointId::new(0), JointChange::Turn(Quat::IDENTITY)));
    extras.morph_weights.push((MorphId::new(0), 1.0));
    extras.palette.push(Affine3A::IDENTITY);
    extras.hidden_meshes.push(MeshId::new(0));
    extras.user_data = Vec4::ONE;

    for removed in Feature::value_variants() {
        assert_eq!(removed.name(), removed.to_possible_value().unwrap().get_name());
        let without = removed.removed_from(&frame);
        for feature in Feature::value_variants() {
            assert_eq!(feature.users(&without), usize::from(feature != removed), "{removed:?}");
        }
    }
    assert_eq!(Feature::Layers.removed_from(&frame).characters()[1].layers(), &layers[1..]);
}
