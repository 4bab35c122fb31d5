//! A [`Rig`] as binary glTF.

mod animation;
mod buffer;
mod material;
mod mesh;

use glam::Mat4;
use gltf::binary::{Glb, Header};
use gltf::json::accessor::Type;
use gltf::json::scene::UnitQuaternion;
use gltf::json::{self, Index, Node, Root};

use crate::rig::error::within;
use crate::rig::{Rig, RigError};

/// A file on its way out. A joint's node has the joint's index.
struct Writer<'a> {
    rig: &'a Rig,
    root: Root,
    binary: Vec<u8>,
}

impl Rig {
    /// A `.glb` file with its skeleton, its meshes at full detail, their materials and its clips, in
    /// its order and with its names. Loading that gives the same poses.
    ///
    /// glTF has no place for masks, events, appearances, or the travel that was taken out of a clip.
    /// Fails past the format's limit of 4 GiB.
    pub fn to_glb(&self) -> Result<Vec<u8>, RigError> {
        let mut writer = Writer { rig: self, root: Root::default(), binary: Vec::new() };
        writer.root.asset.generator = Some("throng".into());
        let (top, skin) = writer.skeleton();
        writer.materials()?;
        let objects = writer.meshes(skin);
        self.clips().iter().for_each(|clip| writer.clip(clip, &objects));

        let nodes = [top].into_iter().chain(objects.iter().map(|object| object.node)).collect();
        let name = Some(self.name.clone());
        let scene = json::Scene { name, nodes, extensions: None, extras: None };
        writer.root.scene = Some(writer.root.push(scene));
        writer.finish().map_err(|error| error.in_file(self.path()))
    }
}

impl Writer<'_> {
    /// Returns the node that holds all joints, and their skin.
    fn skeleton(&mut self) -> (Index<Node>, Index<json::Skin>) {
        let (mut joints, mut tops) = (Vec::new(), Vec::new());
        for joint in self.rig.joints() {
            let node = self.root.push(Node {
                name: Some(joint.name.clone()),
                translation: Some(joint.rest.translation.into()),
                rotation: Some(UnitQuaternion(joint.rest.rotation.normalize().into())),
                scale: Some(joint.rest.scale.into()),
                ..Node::default()
            });
            let parent = joint.parent.map(|parent| &mut self.root.nodes[parent.index()]);
            parent.map_or(&mut tops, |parent| parent.children.get_or_insert_default()).push(node);
            joints.push(node);
        }
        // A skin's joints must have one root.
        let top = match tops[..] {
            [only] => only,
            _ => {
                let name = Some(self.rig.name.clone());
                self.root.push(Node { name, children: Some(tops), ..Node::default() })
            }
        };
        let binds = self.rig.joints().iter().map(|joint| Mat4::from(joint.inverse_bind));
        let binds = self.floats(Type::Mat4, &Vec::from_iter(binds), None);
        let skin = json::Skin {
            joints,
            inverse_bind_matrices: Some(binds),
            name: None,
            skeleton: None,
            extensions: None,
            extras: None,
        };
        (top, self.root.push(skin))
    }

    fn finish(mut self) -> Result<Vec<u8>, RigError> {
        self.root.push(json::Buffer {
            byte_length: self.binary.len().into(),
            name: None,
            uri: None,
            extensions: None,
            extras: None,
        });
        let text = self.root.to_vec().map_err(|error| RigError::invalid("JSON", error))?;
        // Three headers, and the padding of two chunks.
        within("", "GLB bytes", text.len() + self.binary.len() + 34, u32::MAX as usize)?;
        let header = Header { magic: *b"glTF", version: 2, length: 0 };
        let glb = Glb { header, json: text.into(), bin: Some(self.binary.into()) };
        glb.to_vec().map_err(|error| RigError::invalid("", error))
    }
}
