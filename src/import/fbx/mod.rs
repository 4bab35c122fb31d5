//! The FBX importer, over `ufbx`.

mod animation;
mod material;
mod mesh;
mod shapes;
mod sides;
mod textures;
mod transparency;

use std::collections::{BTreeMap, HashMap};

use glam::{Affine3A, Quat, Vec3, Vec4};
use ufbx::{AllocatorOpts, ElementType, ErrorType, MaterialMap, Node, Scene, SpaceConversion};

use crate::import::format::as_utf8;
use crate::import::{Import, shortened};
use crate::rig::error::within;
use crate::rig::ids::MAX_IDS;
use crate::rig::{JointId, Limits, RigError, RigFault, TextureId, Transform};

/// A scene being read, and what its elements have become so far, by their ids.
struct Reader<'a, 'i> {
    import: &'a mut Import<'i>,
    scene: &'a Scene,
    /// For each node.
    joints: Vec<Option<JointId>>,
    channels: BTreeMap<u32, shapes::Channel>,
    materials: HashMap<u32, material::FbxMaterial>,
    textures: HashMap<textures::TextureKey, TextureId>,
}

pub(super) fn read(import: &mut Import, file: &[u8]) -> Result<(), RigError> {
    let scene = parse(&as_utf8(file), &import.builder.options.limits)?;
    within("", "nodes", scene.nodes.len(), MAX_IDS)?;
    within("", "clips", scene.anim_stacks.len(), MAX_IDS)?;
    let mut reader = Reader {
        import,
        scene: &scene,
        joints: vec![None; scene.nodes.len()],
        channels: BTreeMap::new(),
        materials: HashMap::new(),
        textures: HashMap::new(),
    };
    reader.pass_on_warnings();
    reader.report_other_geometry();

    let holders = reader.add_nodes();
    let all_hidden = holders.iter().all(|holder| !holder.visible);
    for holder in holders.iter().filter(|holder| holder.visible || all_hidden) {
        let name = shortened(&artists_node(holder.node).element.name);
        reader.mesh(name, holder).map_err(|e| e.inside(format_args!("mesh {name:?}")))?;
    }
    sides::show_backs_of_open_meshes(&mut reader.import.builder);
    for stack in &scene.anim_stacks {
        let in_clip = |e: RigError| e.inside(format_args!("clip {:?}", &*stack.element.name));
        let clip = reader.clip(stack).map_err(in_clip)?;
        reader.import.builder.add_clip(clip);
    }
    Ok(())
}

fn parse(file: &[u8], limits: &Limits) -> Result<ufbx::SceneRoot, RigError> {
    if !file.starts_with(b"Kaydara") && ends_inside_a_block(file) {
        return Err(RigError::invalid("", "the file is cut short"));
    }
    // Compressed arrays and doubles make a scene many times its file, but not without bound.
    let memory_limit = file.len().saturating_mul(64).saturating_add(64 << 20);
    let allocator = || AllocatorOpts { memory_limit, ..AllocatorOpts::default() };
    // Blender writes centimetres by scaling its top nodes by 100, other programs by scaling every
    // length. Undoing each in its own way leaves joints with the scale that the artist gave them.
    let header = &file[..file.len().min(2048)];
    let from_blender = header.windows(7).any(|word| word == b"Blender");
    let options = ufbx::LoadOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        file_format: ufbx::FileFormat::Fbx,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        handedness_conversion_axis: ufbx::MirrorAxis::Z,
        space_conversion: match from_blender {
            true => SpaceConversion::AdjustTransforms,
            false => SpaceConversion::ModifyGeometry,
        },
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        node_depth_limit: limits.depth.try_into().unwrap_or(u32::MAX),
        use_blender_pbr_material: true,
        ..ufbx::LoadOpts::default()
    };
    ufbx::load_memory(file, options).map_err(|error| match error.type_ {
        ErrorType::NodeDepthLimit => {
            let max = limits.depth as u64;
            RigError::new("", RigFault::OverLimit { limit: "depth", count: max + 1, max })
        }
        ErrorType::MemoryLimit => {
            RigError::invalid("", "its counts ask for far more memory than a file of its size can")
        }
        _ if error.description.starts_with("Cyclic") => {
            RigError::invalid("", "a node is its own ancestor: the nodes form a cycle")
        }
        ErrorType::TruncatedFile => RigError::invalid("", "the file is cut short"),
        _ => {
            let cause =
                format_args!("the FBX data is damaged or cut short ({})", error.description);
            RigError::invalid("", cause)
        }
    })
}

/// `ufbx` takes the end of an ASCII file for the end of every open block, and would load half a rig.
fn ends_inside_a_block(text: &[u8]) -> bool {
    let (mut depth, mut skip_until) = (0_isize, None);
    for &byte in text {
        match (byte, skip_until) {
            (_, Some(end)) => skip_until = skip_until.filter(|_| byte != end),
            (b'"', None) => skip_until = Some(b'"'),
            (b';', None) => skip_until = Some(b'\n'),
            (b'{', None) => depth += 1,
            (b'}', None) => depth -= 1,
            _ => {}
        }
    }
    depth > 0
}

/// A node with a mesh.
struct Holder<'a> {
    node: &'a Node,
    mesh: &'a ufbx::Mesh,
    joint: JointId,
    visible: bool,
    /// Its place in a LOD group.
    level: Option<u8>,
}

impl<'a> Reader<'a, '_> {
    fn pass_on_warnings(&mut self) {
        use ufbx::WarningType::{IndexClamped, MissingGeometryData, TruncatedArray};
        for warning in &self.scene.metadata.warnings {
            if matches!(warning.type_, IndexClamped | MissingGeometryData | TruncatedArray) {
                let element = self.scene.elements.get(warning.element_id as usize);
                let place = element.map_or("file".into(), |e| format!("object {:?}", &*e.name));
                let message = format_args!("damaged data was patched: {:?}", &*warning.description);
                self.import.warn("fbx-data-patched", place, message);
            }
        }
    }

    fn report_other_geometry(&mut self) {
        let Scene { nurbs_surfaces, cache_deformers, .. } = self.scene;
        let counts = [("NURBS", nurbs_surfaces.len()), ("vertex caches", cache_deformers.len())];
        for (what, count) in counts {
            if count > 0 && self.import.wants_materials {
                self.import.ignore("file", what);
            }
        }
    }

    /// Adds the hierarchy, depth first, and returns the nodes that have meshes.
    fn add_nodes(&mut self) -> Vec<Holder<'a>> {
        // In Blender, hiding an armature leaves its meshes showing.
        let hiding_spreads = self.scene.metadata.exporter == ufbx::Exporter::FbxSdk;
        let mut holders = Vec::new();
        let mut pending = vec![(&*self.scene.root_node, None, true, None)];
        while let Some((node, parent, shown, level)) = pending.pop() {
            if node.children.is_empty() && (node.camera.is_some() || node.light.is_some()) {
                continue;
            }
            let own = artists_node(node);
            let suffix = if node.is_scale_helper { ".scale" } else { "" };
            let name = format!("{}{suffix}", shortened(&own.element.name));
            let joint =
                self.import.builder.add_node(name, parent, transform(&node.local_transform));
            self.joints[node.element.typed_id as usize] = Some(joint);

            let visible = shown && own.visible;
            if let Some(mesh) = &node.mesh {
                self.import.builder.nodes[joint.index()].has_mesh = true;
                // A LOD group hides all of its levels but one.
                holders.push(Holder {
                    node,
                    mesh,
                    joint,
                    visible: visible || level.is_some(),
                    level,
                });
            }
            let shown = if hiding_spreads && own.bone.is_none() { visible } else { shown };
            let is_group = node.attrib_type == ElementType::LodGroup;
            for (rank, child) in node.children.iter().enumerate().rev() {
                let level = if is_group { u8::try_from(rank).ok() } else { level };
                pending.push((child, Some(joint), shown, level));
            }
        }
        holders
    }

    fn joint(&self, node: &Node) -> Option<JointId> {
        self.joints[node.element.typed_id as usize]
    }
}

/// Where children do not inherit a node's scale, `ufbx` moves that scale, and the node's mesh, to a
/// nameless helper below it.
fn artists_node(node: &Node) -> &Node {
    node.parent.as_deref().filter(|_| node.is_scale_helper).unwrap_or(node)
}

fn vec3(v: ufbx::Vec3) -> Vec3 {
    Vec3::new(v.x as f32, v.y as f32, v.z as f32)
}

fn vec4(v: ufbx::Vec4) -> Vec4 {
    Vec4::new(v.x as f32, v.y as f32, v.z as f32, v.w as f32)
}

fn value_or(map: &MaterialMap, default: f32) -> f32 {
    Some(map.value_vec4.x as f32).filter(|v| map.has_value && v.is_finite()).unwrap_or(default)
}

fn color_or(map: &MaterialMap, default: Vec3) -> Vec3 {
    Some(vec4(map.value_vec4).truncate())
        .filter(|c| map.has_value && c.is_finite())
        .unwrap_or(default)
}

fn quat(q: ufbx::Quat) -> Quat {
    Quat::from_xyzw(q.x as f32, q.y as f32, q.z as f32, q.w as f32)
}

fn transform(t: &ufbx::Transform) -> Transform {
    Transform { translation: vec3(t.translation), rotation: quat(t.rotation), scale: vec3(t.scale) }
}

fn affine(m: &ufbx::Matrix) -> Affine3A {
    let columns =
        [m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23];
    Affine3A::from_cols_array(&columns.map(|value| value as f32))
}
