//! From one export of a rig to another, by the names of what it holds.

use std::collections::{HashMap, VecDeque};

use super::{Appearance, ClipId, JointId, MaskId, MeshId, MorphId, PartId, Rig, TextureSetId};

/// The names in a rig, by index. A list that is empty says nothing.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Names {
    pub clips: Vec<String>,
    pub joints: Vec<String>,
    pub meshes: Vec<String>,
    pub morphs: Vec<String>,
    pub masks: Vec<String>,
    pub parts: Vec<String>,
    pub colors: Vec<String>,
    pub texture_sets: Vec<String>,
}

/// What each of [`Names::lists`] holds.
const KINDS: [&str; LISTS] =
    ["clip", "joint", "mesh", "morph", "mask", "part", "colour", "texture set"];
const LISTS: usize = 8;
const JOINTS: usize = 1;
const PARTS: usize = 5;
const COLORS: usize = 6;
const TEXTURE_SETS: usize = 7;

impl Names {
    pub fn of(rig: &Rig) -> Self {
        Self {
            clips: rig.clips().iter().map(|clip| clip.name.clone()).collect(),
            joints: rig.joints().iter().map(|joint| joint.name.clone()).collect(),
            meshes: rig.meshes().iter().map(|mesh| mesh.name.clone()).collect(),
            morphs: rig.morphs().iter().map(|morph| morph.name.clone()).collect(),
            masks: rig.masks().iter().map(|mask| mask.name.clone()).collect(),
            parts: rig.parts().iter().map(|part| part.name.clone()).collect(),
            colors: rig.colors().iter().map(|color| color.name.clone()).collect(),
            texture_sets: rig.texture_sets().iter().map(|set| set.name.clone()).collect(),
        }
    }

    pub fn lists(&self) -> [&Vec<String>; LISTS] {
        let Self { clips, joints, meshes, morphs, masks, parts, colors, texture_sets } = self;
        [clips, joints, meshes, morphs, masks, parts, colors, texture_sets]
    }

    pub fn lists_mut(&mut self) -> [&mut Vec<String>; LISTS] {
        let Self { clips, joints, meshes, morphs, masks, parts, colors, texture_sets } = self;
        [clips, joints, meshes, morphs, masks, parts, colors, texture_sets]
    }
}

/// For each of the old names, its new index or [`GONE`]. `None` leaves indices as they are.
#[derive(Debug, Clone)]
struct Map(Option<Vec<usize>>);

/// Becomes an id that no rig has.
pub(crate) const GONE: usize = usize::MAX;

impl Map {
    /// Those that share a name pair up in order.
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

/// Takes the ids of one export to those of another. What is gone gets the id at [`GONE`].
#[derive(Debug, Clone)]
pub(crate) struct Remap {
    /// In the order of [`Names::lists`].
    maps: [Map; LISTS],
    new_lengths: [usize; LISTS],
    /// The default colours, and the default parts of slots that the old export had nothing of.
    base: Appearance,
    /// For each slot that cannot be empty, the bits of its parts and of its default.
    required_slots: Vec<(u64, u64)>,
}

impl Remap {
    /// `None` if nothing would change.
    pub fn new(old: &Names, new: &Names) -> Option<Self> {
        let maps = std::array::from_fn(|list| Map::new(old.lists()[list], new.lists()[list]));
        let changes = maps.iter().any(|map: &Map| map.0.is_some());
        changes.then_some(Self::of(maps, new))
    }

    /// As [`new`](Self::new), where the new export is at hand to fill an appearance's gaps.
    pub fn onto(old: &Names, new: &Names, rig: &Rig) -> Option<Self> {
        // Names that list the joints are whole, so there an empty list means that it had none.
        let had_none = |list: usize| !old.joints.is_empty() && old.lists()[list].is_empty();
        let gained = [PARTS, COLORS].map(|list| had_none(list) && !new.lists()[list].is_empty());
        let unchanged = || Self::of([const { Map(None) }; LISTS], new);
        let mut remap = Self::new(old, new).or_else(|| gained.contains(&true).then(unchanged))?;
        for (list, _) in [PARTS, COLORS].into_iter().zip(gained).filter(|&(_, gained)| gained) {
            remap.maps[list] = Map(Some(Vec::new()));
        }

        let default = rig.appearance();
        let everything = Appearance::BARE.with_parts(u64::MAX);
        let mut known = remap.appearance(everything).parts() & rig.customization.all_parts();
        for slot in rig.slots() {
            let parts = slot.parts();
            known |= if known & parts == 0 { 0 } else { parts };
            if slot.choices.iter().all(|choice| choice.0.is_some()) {
                remap.required_slots.push((parts, default.parts() & parts));
            }
        }
        remap.base = default.with_parts(default.parts() & !known);
        Some(remap)
    }

    fn of(maps: [Map; LISTS], new: &Names) -> Self {
        let new_lengths = new.lists().map(Vec::len);
        Self { maps, new_lengths, base: Appearance::BARE, required_slots: Vec::new() }
    }

    /// The old names that are gone, such as `clip "walk"`.
    pub fn losses(&self, old: &Names) -> Vec<String> {
        let mut losses = Vec::new();
        for ((kind, map), names) in KINDS.iter().zip(&self.maps).zip(old.lists()) {
            let gone = names.iter().enumerate().filter(|&(at, _)| map.get(at) == GONE);
            losses.extend(gone.map(|(_, name)| format!("{kind} {name:?}")));
        }
        losses
    }

    pub fn clip(&self, old: ClipId) -> ClipId {
        ClipId::new(self.maps[0].get(old.index()))
    }

    pub fn joint(&self, old: JointId) -> JointId {
        JointId::new(self.maps[JOINTS].get(old.index()))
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

    /// An appearance has no room for [`GONE`], so what is gone gets the id after the new export's last.
    pub fn appearance(&self, old: Appearance) -> Appearance {
        let get = |list: usize, index| match self.maps[list].get(index) {
            GONE => self.new_lengths[list],
            index => index,
        };
        let set = TextureSetId::new(get(TEXTURE_SETS, old.texture_set().index()));
        let parts =
            old.shown().fold(0, |bits, id| bits | PartId::new(get(PARTS, id.index())).bit());
        let mut new = self.base.with_parts(self.base.parts() | parts).with_texture_set(set);
        for (index, color) in old.colors.into_iter().enumerate() {
            let place = new.colors.get_mut(self.maps[COLORS].get(index));
            place.into_iter().for_each(|place| *place = color);
        }
        new
    }

    /// As [`appearance`](Self::appearance), with the new export's defaults in place of what is gone.
    pub fn fit_appearance(&self, old: Appearance) -> Appearance {
        let mut new = self.appearance(old);
        if old.shown().any(|part| self.maps[PARTS].get(part.index()) == GONE) {
            let kept = new.parts() & !PartId::new(self.new_lengths[PARTS]).bit();
            let bare = self.required_slots.iter().filter(|&(parts, _)| parts & kept == 0);
            new = new.with_parts(bare.fold(kept, |parts, (_, default)| parts | default));
        }
        if self.maps[TEXTURE_SETS].get(old.texture_set().index()) == GONE {
            new = new.with_texture_set(TextureSetId::new(0));
        }
        new
    }

    /// Reorders a list that has an entry for each joint. Unless every new joint gets one, it is
    /// emptied.
    pub fn per_joint<T: Copy>(&self, list: &mut Vec<T>) {
        let joints = &self.maps[JOINTS];
        if joints.0.is_some() && !list.is_empty() {
            let mut moved = vec![None; self.new_lengths[JOINTS]];
            for (old, &entry) in list.iter().enumerate() {
                moved.get_mut(joints.get(old)).into_iter().for_each(|place| *place = Some(entry));
            }
            *list = moved.into_iter().collect::<Option<_>>().unwrap_or_default();
        }
    }
}
