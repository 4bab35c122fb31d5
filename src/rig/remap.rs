//! From one export of a rig to another, by the names of its parts.

use std::collections::{HashMap, VecDeque};

use super::{ClipId, JointId, MaskId, MeshId, MorphId, Rig};

/// The names of a rig's parts, by index. A list that is empty says nothing.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Names {
    pub clips: Vec<String>,
    pub joints: Vec<String>,
    pub meshes: Vec<String>,
    pub morphs: Vec<String>,
    pub masks: Vec<String>,
}

impl Names {
    pub fn of(rig: &Rig) -> Self {
        Self {
            clips: rig.clips().iter().map(|clip| clip.name.clone()).collect(),
            joints: rig.joints().iter().map(|joint| joint.name.clone()).collect(),
            meshes: rig.meshes().iter().map(|mesh| mesh.name.clone()).collect(),
            morphs: rig.morphs().iter().map(|morph| morph.name.clone()).collect(),
            masks: rig.masks().iter().map(|mask| mask.name.clone()).collect(),
        }
    }

    pub fn lists(&self) -> [&[String]; 5] {
        [&self.clips, &self.joints, &self.meshes, &self.morphs, &self.masks]
    }
}

/// For each of the old parts, its new index or [`GONE`]. `None` leaves indices as they are.
#[derive(Debug, Clone)]
struct Map(Option<Vec<usize>>);

/// Becomes an id that no rig has.
pub(crate) const GONE: usize = usize::MAX;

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

/// Those of `old` that `new` lacks.
pub(super) fn missing(old: &[String], new: &[String]) -> Vec<String> {
    let map = Map::new(old, new);
    (0..old.len()).filter(|&at| map.get(at) == GONE).map(|at| old[at].clone()).collect()
}

/// Takes the ids of one export to those of another. A part that is gone gets the id at [`GONE`].
#[derive(Debug, Clone)]
pub(crate) struct Remap {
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

    pub fn clip(&self, old: ClipId) -> ClipId {
        ClipId::new(self.maps[0].get(old.index()))
    }

    pub fn joint(&self, old: JointId) -> JointId {
        JointId::new(self.maps[1].get(old.index()))
    }

    pub fn mesh(&self, old: MeshId) -> MeshId {
        MeshId::new(self.maps[2].get(old.index()))
    }

    pub fn morph(&self, old: MorphId) -> MorphId {
        MorphId::new(self.maps[3].get(old.index()))
    }

    pub fn mask(&self, old: MaskId) -> MaskId {
        MaskId::new(self.maps[4].get(old.index()))
    }

    /// Reorders a list that has an entry for each joint. Unless every new joint gets one, it is
    /// emptied.
    pub fn per_joint<T: Copy>(&self, list: &mut Vec<T>) {
        let joints = &self.maps[1];
        if joints.0.is_some() && !list.is_empty() {
            let mut moved = vec![None; self.new_joints];
            for (old, &entry) in list.iter().enumerate() {
                moved.get_mut(joints.get(old)).into_iter().for_each(|place| *place = Some(entry));
            }
            *list = moved.into_iter().collect::<Option<_>>().unwrap_or_default();
        }
    }
}
