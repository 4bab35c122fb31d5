//! Writes small glTF files.

#![allow(dead_code, reason = "each binary uses a part")]

use base64::Engine;
use bytemuck::Pod;
use serde_json::{Value, json};
use throng::{Rig, RigError};

pub const I8: u32 = 5120;
pub const U8: u32 = 5121;
pub const I16: u32 = 5122;
pub const U16: u32 = 5123;
pub const U32: u32 = 5125;
pub const F32: u32 = 5126;

pub const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub bin: Vec<u8>,
}

impl Gltf {
    /// Node 0, `root`, has node 1, `tip`, in the same place. Node 2, `body`, has a triangle that
    /// follows `tip`.
    pub fn skinned() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0, 2]}],
            "nodes": [
                {"name": "root", "children": [1]},
                {"name": "tip"},
                {"name": "body", "mesh": 0, "skin": 0},
            ],
            "skins": [{"joints": [0, 1]}],
            "meshes": [{"primitives": [{"attributes": {}}]}],
        });
        let mut file = Self { json, bin: Vec::new() };
        file.attribute("POSITION", F32, &TRIANGLE);
        file.influences(0, [1, 0, 0, 0], [1.0, 0.0, 0.0, 0.0]);
        file
    }

    /// The same, but `body` has no skin.
    pub fn rigid() -> Self {
        let mut file = Self::skinned();
        file.json["nodes"][2] = json!({"name": "body", "mesh": 0});
        file.primitive()["attributes"] = json!({"POSITION": 0});
        file
    }

    /// Adds to one of the document's lists, and returns the index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        push(&mut self.json[list], item)
    }

    /// Adds a node to the scene.
    pub fn show(&mut self, node: Value) -> usize {
        let node = self.push("nodes", node);
        push(&mut self.json["scenes"][0]["nodes"], node.into());
        node
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.bin.len(), "byteLength": bytes.len()});
        self.bin.extend(bytes);
        self.bin.resize(self.bin.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: Pod, const N: usize>(&mut self, component: u32, data: &[[T; N]]) -> usize {
        let shape = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        let view = self.view(bytemuck::cast_slice(data));
        let accessor = json!({"bufferView": view, "componentType": component, "count": data.len(), "type": shape});
        self.push("accessors", accessor)
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Sets an attribute of the first primitive, and returns its accessor.
    pub fn attribute<T: Pod, const N: usize>(
        &mut self,
        name: &str,
        component: u32,
        data: &[[T; N]],
    ) -> &mut Value {
        let accessor = self.accessor(component, data);
        self.primitive()["attributes"][name] = accessor.into();
        &mut self.json["accessors"][accessor]
    }

    /// Gives all three vertices these influences.
    pub fn influences(&mut self, set: usize, joints: [u16; 4], weights: [f32; 4]) {
        self.attribute(&format!("JOINTS_{set}"), U16, &[joints; 3]);
        self.attribute(&format!("WEIGHTS_{set}"), F32, &[weights; 3]);
    }

    /// Adds a clip with one track.
    pub fn clip<const N: usize>(
        &mut self,
        (node, path): (usize, &str),
        interpolation: &str,
        times: &[f32],
        values: &[[f32; N]],
    ) -> &mut Value {
        let clip = self.push("animations", json!({}));
        self.track(clip, (node, path), interpolation, times, values);
        &mut self.json["animations"][clip]
    }

    pub fn track<const N: usize>(
        &mut self,
        clip: usize,
        (node, path): (usize, &str),
        interpolation: &str,
        times: &[f32],
        values: &[[f32; N]],
    ) {
        let input = self.accessor::<f32, 1>(F32, bytemuck::cast_slice(times));
        let output = self.accessor(F32, values);
        let clip = &mut self.json["animations"][clip];
        let curve = json!({"input": input, "output": output, "interpolation": interpolation});
        let curve = push(&mut clip["samplers"], curve);
        push(
            &mut clip["channels"],
            json!({"sampler": curve, "target": {"node": node, "path": path}}),
        );
    }

    /// Gives the first primitive a material whose base colour is the picture at `uri`.
    pub fn texture(&mut self, uri: &str) {
        self.json["images"] = json!([{"uri": uri}]);
        self.json["textures"] = json!([{"source": 0}]);
        self.json["materials"] =
            json!([{"name": "cloth", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
        self.primitive()["material"] = 0.into();
    }

    /// As a `.gltf` file whose buffer is at `uri`.
    pub fn text(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"uri": uri, "byteLength": self.bin.len()}]);
        json.to_string()
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.bin.len()}]);
        let mut json = json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |n: usize| (n as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + json.len() + self.bin.len())].concat();
        [&header, &word(json.len())[..], b"JSON", &json, &word(self.bin.len()), b"BIN\0", &self.bin]
            .concat()
    }

    pub fn try_load(&self) -> Result<Rig, RigError> {
        Rig::from_bytes("test.glb", &self.glb())
    }

    pub fn load(&self) -> Rig {
        self.try_load().unwrap()
    }
}

fn push(list: &mut Value, item: Value) -> usize {
    if list.is_null() {
        *list = json!([]);
    }
    let list = list.as_array_mut().unwrap();
    list.push(item);
    list.len() - 1
}

pub fn data_uri(bytes: &[u8]) -> String {
    let text = base64::engine::general_purpose::STANDARD.encode(bytes);
    format!("data:application/octet-stream;base64,{text}")
}
