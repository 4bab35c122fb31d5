//! From one export of a rig to another, by the names of its parts.

use std::collections::{HashMap, VecDeque};

use super::declaration::Names;
use crate::animation::{CharacterState, Extras, Frame};
use crate::rig::{ClipId, JointId, MaskId, MeshId, MorphId};

/// For each of the old parts, its new index or [`GONE`]. `None` leaves indices as they are.
#[derive(Debug, Clone)]
struct Map(Option<Vec<usize>>);

/// Becomes an id that no rig has.
const GONE: usize = usize::MAX;

impl Map {
    /// Parts that share a name pair up in order.
    fn new(old: &[String], new: &[String]) -> Self {
        if old.is_empty() || old == new {
            return Self(None);
        }
        let mut places: HashMap<&str, VecDeque<usize>> = HashMap::new();
        new.iter().enumerate().for_each(|(at, name)| places.entry(name).or_default().push_back(at));
        let find = |name: &String| places.get_mut(&**name)?.pop_front();
        Self(Some(old.iter().map(find).map(|at| at.unwrap_or(GONE)).collect()))
    }

    fn get(&self, old: usize) -> usize {
        self.0.as_ref().map_or(old, |map| map.get(old).copied().unwrap_or(GONE))
    }
}

#[derive(Debug, Clone)]
pub(super) struct Remap {
    /// In the order of [`Names::lists`].
    maps: [Map; 5],
    new_joints: usize,
}

impl Remap {
    /// `None` if nothing would change.
    pub fn new(old: &Names, new: &Names) -> Option<Self> {
        let maps = std::array::from_fn(|list| Map::new(old.lists()[list], new.lists()[list]));
        let changes = maps.iter().any(|map: &Map| map.0.is_some());
        changes.then_some(Self { maps, new_joints: new.joints.len() })
    }

    /// The old parts that are gone, such as `clip "walk"`.
    pub fn losses(&self, old: &Names) -> Vec<String> {
        let mut losses = Vec::new();
        let kinds = ["clip", "joint", "mesh", "morph", "mask"];
        for ((kind, map), names) in kinds.iter().zip(&self.maps).zip(old.lists()) {
            let gone = names.iter().enumerate().filter(|&(at, _)| map.get(at) == GONE);
            losses.extend(gone.map(|(_, name)| format!("{kind} {name:?}")));
        }
        losses
    }

    /// Renumbers a character's parts. Those that are gone get ids that no rig has.
    pub fn renumber(&self, frame: &mut Frame, index: usize) {
        let [clips, joints, meshes, morphs, masks] = &self.maps;
        let state = &mut frame.characters_mut()[index];
        for layer in &mut state.layers[..usize::from(state.layer_count)] {
            layer.clip = ClipId::new(clips.get(layer.clip.index()));
            layer.mask = layer.mask().map_or(0, |mask| MaskId::new(masks.get(mask.index())).0);
        }
        let Some(extras) = existing_extras(frame, index) else { return };
        for (morph, _) in &mut extras.morph_weights {
            *morph = MorphId::new(morphs.get(morph.index()));
        }
        for each in &mut extras.overrides {
            each.joint = JointId::new(joints.get(each.joint.index()));
        }
        for mesh in &mut extras.hidden_meshes {
            *mesh = MeshId::new(meshes.get(mesh.index()));
        }
        if joints.0.is_some() && !extras.palette.is_empty() {
            let mut moved = vec![None; self.new_joints];
            for (old, &matrix) in extras.palette.iter().enumerate() {
                moved.get_mut(joints.get(old)).into_iter().for_each(|place| *place = Some(matrix));
            }
            // Without a matrix for every joint, the clips pose it.
            extras.palette = moved.into_iter().collect::<Option<_>>().unwrap_or_default();
        }
    }

    /// Renumbers a character's parts, and leaves out whatever names one that is gone.
    pub fn fit(&self, frame: &mut Frame, index: usize) {
        self.renumber(frame, index);
        let state: CharacterState = frame.characters()[index];
        let layers = (state.layers().iter().copied())
            .filter(|l| l.clip != ClipId::new(GONE) && l.mask() != Some(MaskId::new(GONE)));
        frame.characters_mut()[index] = state.with_layers(layers);
        if let Some(extras) = existing_extras(frame, index) {
            extras.morph_weights.retain(|&(morph, _)| morph != MorphId::new(GONE));
            extras.overrides.retain(|each| each.joint != JointId::new(GONE));
            extras.hidden_meshes.retain(|&mesh| mesh != MeshId::new(GONE));
        }
    }
}

fn existing_extras(frame: &mut Frame, index: usize) -> Option<&mut Extras> {
    frame.extras(index).is_some().then(|| frame.extras_mut(index))
}
