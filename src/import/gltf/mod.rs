//! The glTF 2.0 importer.

mod accessor;
mod animation;
mod buffers;
mod container;
mod draco;
mod json;
mod material;
mod meshopt;
mod nodes;
mod primitive;
mod skin;
mod vrm;

use std::collections::HashMap;
use std::rc::Rc;

use self::buffers::Data;
use self::json::item;
use crate::import::{Bone, Import, shortened};
use crate::rig::error::within;
use crate::rig::ids::MAX_IDS;
use crate::rig::{MorphId, RigError, TextureId};

/// A document being read, and what its items have become so far.
struct Reader<'a, 'i> {
    import: &'a mut Import<'i>,
    data: &'a Data<'a>,
    hierarchy: nodes::Hierarchy,
    /// For each node.
    morphs: Vec<Vec<MorphId>>,
    skins: HashMap<usize, Rc<[Bone]>>,
    materials: HashMap<usize, material::GltfMaterial>,
    /// `None` for one that could not be read.
    textures: HashMap<material::TextureKey, Option<TextureId>>,
}

pub(super) fn read(import: &mut Import, file: &[u8]) -> Result<(), RigError> {
    let (document, binary_chunk) = container::parse(file)?;
    if document.extensions_used.iter().any(|name| name == "EXT_mesh_gpu_instancing") {
        import.warn("instances-ignored", "scene", "a mesh with GPU instances is drawn only once");
    }
    if import.wants_materials {
        container::unread_extensions(&document).for_each(|name| import.ignore("file", name));
    }
    within("", "clips", document.animations.len(), MAX_IDS)?;
    let hierarchy = nodes::read(import, &document)?;
    import.builder.hints.roles = vrm::roles(&document, &hierarchy);
    let data = Data::load(import, &document, binary_chunk)?;
    let mut reader = Reader {
        import,
        data: &data,
        hierarchy,
        morphs: vec![Vec::new(); document.nodes.len()],
        skins: HashMap::new(),
        materials: HashMap::new(),
        textures: HashMap::new(),
    };
    for node in std::mem::take(&mut reader.hierarchy.shown) {
        if let Some(mesh) = document.nodes[node].mesh {
            let name = reader.mesh_name(node, mesh);
            reader.mesh(&name, node, mesh).map_err(|e| e.inside(format_args!("mesh {name:?}")))?;
        }
    }
    for (index, animation) in document.animations.iter().enumerate() {
        let name = name_or(&animation.name, "clip", index);
        let clip = reader.clip(&name, animation);
        reader.import.builder.add_clip(clip.map_err(|e| e.inside(format_args!("clip {name:?}")))?);
    }
    Ok(())
}

impl Reader<'_, '_> {
    /// Artists name the object, not its data. Optimisers move a mesh to an unnamed child.
    fn mesh_name(&self, node: usize, mesh: usize) -> String {
        let json::Document { nodes, meshes, .. } = self.data.document;
        let own = meshes.get(mesh).map(|mesh| &mesh.name);
        let parents = self.hierarchy.parents[node].map(|parent| &nodes[parent].name);
        let mut names = [Some(&nodes[node].name), own, parents].into_iter().flatten();
        name_or(names.find(|name| !name.is_empty()).map_or("", |name| name), "mesh", mesh)
    }

    fn mesh(&mut self, name: &str, index: usize, mesh: usize) -> Result<(), RigError> {
        let node = &self.data.document.nodes[index];
        let mesh = item(&self.data.document.meshes, "mesh", mesh)?;
        let joint = self.hierarchy.joints[index].expect("shown nodes are kept");
        let skin = node.skin.map(|skin| self.skin(skin)).transpose()?;
        let morphs = self.add_morphs(name, mesh, node.weights.as_ref().unwrap_or(&mesh.weights))?;
        for primitive in &mesh.primitives {
            if let Some(part) = self.primitive(name, primitive, skin.as_deref(), &morphs)? {
                self.import.add_mesh(part, joint, None)?;
            }
        }
        self.morphs[index] = morphs;
        Ok(())
    }

    fn add_morphs(
        &mut self,
        mesh_name: &str,
        mesh: &json::Mesh,
        weights: &[f32],
    ) -> Result<Vec<MorphId>, RigError> {
        let builder = &mut self.import.builder;
        let count = mesh.primitives.iter().map(|part| part.targets.len()).max().unwrap_or(0);
        within("", "morphs", builder.morphs.len() + count, MAX_IDS)?;
        let add = |target: usize| {
            let name = mesh.extras["targetNames"][target].as_str().map(shortened);
            let name = name.map_or_else(|| format!("{mesh_name}.{target}"), str::to_owned);
            builder.add_morph(name, weights.get(target).copied().unwrap_or(0.0))
        };
        Ok((0..count).map(add).collect())
    }
}

/// An item's name, or one such as `clip3`.
fn name_or(name: &str, kind: &str, index: usize) -> String {
    if name.is_empty() { format!("{kind}{index}") } else { shortened(name).to_owned() }
}
