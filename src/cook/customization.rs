//! Declaring what a rig's appearances choose from, and tying that to its meshes and materials.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use glam::Vec3;

use super::RigBuilder;
use crate::rig::customization::Customization;
use crate::rig::error::find;
use crate::rig::validate::{self, require};
use crate::rig::{
    ColorId, MaterialId, NamedColor, Part, PartId, PartSlot, Rig, RigError, Texture, TextureId,
    TextureSet, TextureSetId,
};

/// A [`Customization`] that still refers to meshes and materials by name.
#[derive(Debug, Clone, Default)]
pub(crate) struct PendingCustomization {
    /// Without its lists for each mesh.
    choices: Customization,
    mesh_parts: Vec<(String, PartId)>,
    mesh_colors: Vec<(String, ColorId)>,
    material_colors: Vec<(String, ColorId)>,
    /// A cooked rig's, by mesh name and material. Any that are declared later win.
    cooked_colors: HashMap<(String, Option<MaterialId>), ColorId>,
    swaps: Vec<(TextureSetId, String, TextureId)>,
}

impl RigBuilder {
    /// Adds a part to a slot, which is made at its first mention. A character shows one choice of each
    /// slot: by default the first, and in a random draw each as often as its `weight` says.
    ///
    /// ```
    /// # use throng::{Mesh, RigBuilder, glam::Vec3};
    /// # let crown = Mesh::new("Crown", vec![Vec3::ZERO, Vec3::X, Vec3::Y], vec![0, 1, 2]);
    /// let mut builder = RigBuilder::mannequin();
    /// builder.attach_mesh(crown, builder.joint("head")?);
    /// builder.add_empty_choice("hat", 99.0);
    /// let crown = builder.add_part("hat", "crown", ["Crown"], 1.0);
    ///
    /// let rig = builder.build()?;
    /// assert!(!rig.appearance().shows(crown));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn add_part(
        &mut self,
        slot: &str,
        name: impl Into<String>,
        meshes: impl IntoIterator<Item: Into<String>>,
        weight: f32,
    ) -> PartId {
        let (name, pending) = (name.into(), &mut self.customization);
        let part = PartId::new(pending.choices.parts.len());
        for mesh in meshes.into_iter().map(Into::into) {
            self.origin.note(&[b"part mesh", mesh.as_bytes()]);
            pending.mesh_parts.push((mesh, part));
        }
        self.origin.note(&[b"part", name.as_bytes()]);
        pending.choices.parts.push(Part { name });
        self.add_choice(slot, Some(part), weight);
        part
    }

    /// Lets a slot show nothing, as one more of its choices.
    pub fn add_empty_choice(&mut self, slot: &str, weight: f32) {
        self.add_choice(slot, None, weight);
    }

    fn add_choice(&mut self, name: &str, part: Option<PartId>, weight: f32) {
        self.origin.note(&[b"choice", name.as_bytes(), &weight.to_le_bytes()]);
        let slots = &mut self.customization.choices.slots;
        match slots.iter_mut().find(|slot| slot.name == name) {
            Some(slot) => slot.choices.push((part, weight)),
            None => slots.push(PartSlot { name: name.into(), choices: vec![(part, weight)] }),
        }
    }

    /// Adds a named colour. A random one lies between the linear ends of one of `ranges`, and the first
    /// one's start is the default.
    pub fn add_color(
        &mut self,
        name: impl Into<String>,
        ranges: impl IntoIterator<Item = (Vec3, Vec3)>,
    ) -> ColorId {
        let color = NamedColor { name: name.into(), ranges: Vec::from_iter(ranges) };
        let ends = Vec::from_iter(color.ranges.iter().flat_map(|&(from, to)| [from, to]));
        self.origin.note(&[b"color", color.name.as_bytes(), bytemuck::cast_slice(&ends)]);
        let colors = &mut self.customization.choices.colors;
        colors.push(color);
        ColorId::new(colors.len() - 1)
    }

    /// Applies a named colour wherever a material of this name is used.
    pub fn color_material(&mut self, material: &str, color: ColorId) {
        self.origin.note(&[b"material color", material.as_bytes(), &[color.0]]);
        self.customization.material_colors.push((material.into(), color));
    }

    /// Applies a named colour to the meshes of a name, in place of their materials'.
    pub fn color_mesh(&mut self, mesh: &str, color: ColorId) {
        self.origin.note(&[b"mesh color", mesh.as_bytes(), &[color.0]]);
        self.customization.mesh_colors.push((mesh.into(), color));
    }

    /// Adds a choice of other base colour textures, for materials by name.
    ///
    /// The materials' own are set 0, which is called `default` and has a weight of one. To give it
    /// another name or weight, add a set without any `textures` first.
    pub fn add_texture_set<'a>(
        &mut self,
        name: impl Into<String>,
        textures: impl IntoIterator<Item = (&'a str, TextureId)>,
        weight: f32,
    ) -> TextureSetId {
        let (name, mut textures) = (name.into(), textures.into_iter().peekable());
        let sets = &mut self.customization.choices.texture_sets;
        if sets.is_empty() && textures.peek().is_some() {
            sets.push(TextureSet { name: "default".into(), weight: 1.0, swaps: Vec::new() });
        }
        let set = TextureSetId::new(sets.len());
        self.origin.note(&[b"texture set", name.as_bytes(), &weight.to_le_bytes()]);
        sets.push(TextureSet { name, weight, swaps: Vec::new() });
        for (material, texture) in textures {
            self.origin.note(&[b"swap", material.as_bytes(), &texture.0.to_le_bytes()]);
            self.customization.swaps.push((set, material.into(), texture));
        }
        set
    }
}

impl PendingCustomization {
    /// What a cooked rig declared. Its inferred parts will be inferred again.
    pub fn of(rig: &Rig) -> Self {
        let mut choices = rig.customization.clone();
        let mut parts = std::mem::take(&mut choices.mesh_parts);
        if choices.slots.is_empty() {
            parts.clear();
            choices.parts.clear();
        }
        let parts = rig.meshes.iter().zip(parts);
        let colors = rig.meshes.iter().zip(std::mem::take(&mut choices.mesh_colors));
        Self {
            choices,
            mesh_parts: parts.filter_map(|(mesh, part)| Some((mesh.name.clone(), part?))).collect(),
            cooked_colors: colors
                .filter_map(|(mesh, color)| Some(((mesh.name.clone(), mesh.material), color?)))
                .collect(),
            ..Self::default()
        }
    }

    /// Their parts stay, even with nothing left to show, so that ids hold.
    pub fn forget_meshes(&mut self, removed: &HashSet<&str>) {
        self.mesh_parts.retain(|(mesh, _)| !removed.contains(&**mesh));
        self.mesh_colors.retain(|(mesh, _)| !removed.contains(&**mesh));
        self.cooked_colors.retain(|(mesh, _), _| !removed.contains(&**mesh));
    }

    /// Gives a rig, whose other sources are all there, its checked customization.
    pub fn apply(self, rig: &mut Rig) -> Result<(), RigError> {
        let mut all = self.choices;
        // Before any id is used, since those past the limits may be saturated.
        rig.customization = Customization {
            mesh_parts: vec![None; rig.meshes.len()],
            mesh_colors: vec![None; rig.meshes.len()],
            ..all.clone()
        };
        validate::customization::check(rig, rig.textures.len())?;
        for (name, color) in self.mesh_colors.iter().chain(&self.material_colors) {
            let cause = format_args!("{name:?} is given one that does not exist");
            require(color.index() < all.colors.len(), "colours", cause)?;
        }

        let meshes = Names::new("mesh", rig.meshes.iter().map(|mesh| &*mesh.name));
        let materials = Names::new("material", rig.materials.iter().map(|m| &*m.name));
        let part = |part: PartId| format!("part {:?}", all.parts[part.index()].name);
        let color = |color: ColorId| format!("colour {:?}", all.colors[color.index()].name);
        let parts = meshes.assign(&self.mesh_parts, part)?;
        let own_colors = meshes.assign(&self.mesh_colors, color)?;
        let material_colors = materials.assign(&self.material_colors, color)?;
        let colors = rig.meshes.iter().zip(own_colors).map(|(mesh, own)| {
            let cooked = || self.cooked_colors.get(&(mesh.name.clone(), mesh.material)).copied();
            own.or(material_colors[mesh.material_index()]).or_else(cooked)
        });
        (all.mesh_parts, all.mesh_colors) = (parts, colors.collect());
        if all.slots.is_empty() {
            all.infer_parts(&rig.meshes);
        }
        for (set, material, texture) in &self.swaps {
            let set = &mut all.texture_sets[set.index()];
            let place = format_args!("texture set {:?}", set.name);
            let known = texture.index() < rig.textures.len();
            require(known, place, "names a texture that does not exist")?;
            let found = materials.find(material, place)?;
            set.swaps.extend(found.iter().map(|&index| (MaterialId::new(index), *texture)));
        }

        // So that one shader serves a material in every set.
        let mut white = None;
        for (material, _) in all.swaps() {
            rig.materials[material.index()].base_color_texture.get_or_insert_with(|| {
                *white.get_or_insert_with(|| {
                    rig.textures.push(Texture::new(1, 1, vec![255; 4]));
                    TextureId::new(rig.textures.len() - 1)
                })
            });
        }
        rig.customization = all;
        validate::customization::check(rig, rig.textures.len())
    }
}

/// A list's names, which may repeat.
struct Names<'a> {
    kind: &'static str,
    names: Vec<&'a str>,
    indices: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Names<'a> {
    fn new(kind: &'static str, names: impl Iterator<Item = &'a str>) -> Self {
        let (names, mut indices) = (Vec::from_iter(names), HashMap::<_, Vec<_>>::new());
        names.iter().enumerate().for_each(|(i, &name)| indices.entry(name).or_default().push(i));
        Self { kind, names, indices }
    }

    fn find(&self, name: &str, place: impl Display) -> Result<&[usize], RigError> {
        if !self.indices.contains_key(name) {
            let mut names = self.names.clone();
            names.dedup();
            find(self.kind, name, names.into_iter()).map_err(|e| RigError::invalid(place, e))?;
        }
        Ok(&self.indices[name])
    }

    /// For each item, the id that `rules` give its name. Two different ones are a mistake.
    fn assign<Id: Copy + PartialEq>(
        &self,
        rules: &[(String, Id)],
        place: impl Fn(Id) -> String,
    ) -> Result<Vec<Option<Id>>, RigError> {
        let mut ids = vec![None; self.names.len()];
        for &(ref name, id) in rules {
            let found = self.find(name, place(id))?;
            match ids[found[0]] {
                None => found.iter().for_each(|&index| ids[index] = Some(id)),
                Some(other) if other == id => {}
                Some(other) => {
                    let cause = format!("{} {name:?} has {} already", self.kind, place(other));
                    return Err(RigError::invalid(place(id), cause));
                }
            }
        }
        Ok(ids)
    }
}
