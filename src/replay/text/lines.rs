//! The two kinds of line, as JSON.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Quat;
use serde::{Deserialize, Serialize};

use super::character::CharacterJson;
use super::values::{Base64, Number, floats, list, numbers, optional_whole, whole};
use crate::replay::bytes::Parsed;
use crate::replay::declaration::Names;
use crate::replay::header::{Header, VERSION};
use crate::replay::{Camera, Event, Lens, Precision, ReplayFault, RigDeclaration};
use crate::rig::RigHash;

/// Read first, since a newer header may differ in any other way.
#[derive(Deserialize)]
pub(super) struct VersionLine {
    #[serde(default, deserialize_with = "optional_whole")]
    pub throng: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct HeaderLine {
    #[serde(deserialize_with = "whole")]
    throng: u32,
    fps: f64,
    precision: Option<PrecisionJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    metadata: Option<BTreeMap<String, serde_json::Value>>,
    #[serde(default, deserialize_with = "list")]
    pub rigs: Vec<RigJson>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum PrecisionJson {
    Compact,
    Lossless,
}

impl HeaderLine {
    pub fn new(header: Header, rigs: Vec<RigJson>) -> Self {
        let precision = match header.precision {
            Precision::Compact => PrecisionJson::Compact,
            Precision::Lossless => PrecisionJson::Lossless,
        };
        let entries = header.metadata.into_iter().map(|(key, value)| (key, value.into()));
        let metadata = (entries.len() > 0).then(|| entries.collect());
        Self { throng: VERSION, fps: header.fps, precision: Some(precision), metadata, rigs }
    }

    pub fn header(&self) -> Parsed<Header> {
        let precision = match self.precision {
            Some(PrecisionJson::Compact) => Precision::Compact,
            Some(PrecisionJson::Lossless) | None => Precision::Lossless,
        };
        let metadata = self.metadata.iter().flatten().map(|(key, value)| {
            (key.clone(), value.as_str().map_or_else(|| value.to_string(), str::to_owned))
        });
        Header { fps: self.fps, precision, metadata: metadata.collect() }.checked()
    }
}

#[derive(Serialize, Deserialize)]
#[serde(expecting = "a rig, as an object")]
pub(super) struct RigJson {
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hash: Option<String>,
    #[serde(default, deserialize_with = "list", skip_serializing_if = "Vec::is_empty")]
    clips: Vec<String>,
    #[serde(default, deserialize_with = "list", skip_serializing_if = "Vec::is_empty")]
    joints: Vec<String>,
    #[serde(default, deserialize_with = "list", skip_serializing_if = "Vec::is_empty")]
    meshes: Vec<String>,
    #[serde(default, deserialize_with = "list", skip_serializing_if = "Vec::is_empty")]
    morphs: Vec<String>,
    #[serde(default, deserialize_with = "list", skip_serializing_if = "Vec::is_empty")]
    masks: Vec<String>,
    #[serde(default, deserialize_with = "list", skip_serializing_if = "Vec::is_empty")]
    parts: Vec<String>,
    #[serde(default, deserialize_with = "list", skip_serializing_if = "Vec::is_empty")]
    colors: Vec<String>,
    #[serde(default, deserialize_with = "list", skip_serializing_if = "Vec::is_empty")]
    texture_sets: Vec<String>,
    #[serde(default, deserialize_with = "list", skip_serializing_if = "Vec::is_empty")]
    files: Vec<FileJson>,
}

#[derive(Serialize, Deserialize)]
#[serde(expecting = "a file, as an object")]
struct FileJson {
    name: String,
    data: Base64,
}

impl RigJson {
    pub fn new(rig: RigDeclaration) -> Self {
        let Names { clips, joints, meshes, morphs, masks, parts, colors, texture_sets } =
            Arc::unwrap_or_clone(rig.names);
        let files =
            rig.files.iter().cloned().map(|(name, data)| FileJson { name, data: Base64(data) });
        Self {
            name: Some(rig.name),
            path: rig.path.map(|path| path.to_string_lossy().into_owned()),
            hash: rig.hash.map(|hash| hash.to_string()),
            clips,
            joints,
            meshes,
            morphs,
            masks,
            parts,
            colors,
            texture_sets,
            files: files.collect(),
        }
    }

    pub fn into_declaration(self) -> Parsed<RigDeclaration> {
        let Self {
            name,
            path,
            hash,
            clips,
            joints,
            meshes,
            morphs,
            masks,
            parts,
            colors,
            texture_sets,
            files,
        } = self;
        let path = path.filter(|path| !path.is_empty()).map(std::path::PathBuf::from);
        let stem = path.as_ref().and_then(|path| path.file_stem()?.to_str()).map(str::to_owned);
        let hash = hash.map(blake3::Hash::from_hex).transpose();
        Ok(RigDeclaration {
            name: name
                .or(stem)
                .ok_or_else(|| ReplayFault::invalid("a rig needs a name or a path"))?,
            path,
            hash: (hash.map_err(|_| ReplayFault::invalid("a rig's hash is 64 hex digits"))?)
                .map(|hash| RigHash(hash.into())),
            names: Names { clips, joints, meshes, morphs, masks, parts, colors, texture_sets }
                .into(),
            files: files.into_iter().map(|file| (file.name, file.data.0)).collect(),
            files_at: None,
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(expecting = "a frame, as an object")]
pub(super) struct FrameLine {
    #[serde(default, deserialize_with = "optional_whole")]
    pub frame: Option<u64>,
    pub time: Option<f64>,
    #[serde(default, deserialize_with = "optional_whole", skip_serializing_if = "Option::is_none")]
    pub tick: Option<u64>,
    #[serde(default, deserialize_with = "optional_whole", skip_serializing_if = "Option::is_none")]
    pub dropped: Option<u32>,
    /// Rigs that appear with this frame.
    #[serde(default, deserialize_with = "list", skip_serializing_if = "Vec::is_empty")]
    pub rigs: Vec<RigJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub camera: Option<CameraJson>,
    #[serde(deserialize_with = "list")]
    pub characters: Vec<CharacterJson>,
    #[serde(default, deserialize_with = "list", skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<EventJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Base64>,
}

#[derive(Serialize, Deserialize)]
#[serde(expecting = "a camera, as an object")]
pub(super) struct CameraJson {
    position: [Number; 3],
    rotation: [Number; 4],
    #[serde(skip_serializing_if = "Option::is_none")]
    fov: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    height: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cut: Option<bool>,
}

impl CameraJson {
    pub fn new(camera: Camera) -> Self {
        let (fov, height) = match camera.lens {
            Lens::Perspective(fov) => (Some(Number(fov)), None),
            Lens::Orthographic(height) => (None, Some(Number(height))),
        };
        let (position, rotation) = (numbers(camera.position), numbers(camera.rotation));
        Self { position, rotation, fov, height, cut: camera.cut.then_some(true) }
    }

    pub fn into_camera(self) -> Parsed<Camera> {
        let lens = match (self.fov, self.height) {
            (Some(fov), None) => Lens::Perspective(fov.0),
            (None, Some(height)) => Lens::Orthographic(height.0),
            _ => return Err(ReplayFault::invalid("a camera needs either `fov` or `height`")),
        };
        let (position, rotation) = (floats(self.position), Quat::from_array(floats(self.rotation)));
        Ok(Camera { position: position.into(), rotation, lens, cut: self.cut == Some(true) })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(expecting = "an event, as an object")]
pub(super) struct EventJson {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<f64>,
    #[serde(default, deserialize_with = "optional_whole", skip_serializing_if = "Option::is_none")]
    character: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<Base64>,
}

impl EventJson {
    pub fn new(event: &Event, frame_time: f64) -> Self {
        Self {
            name: event.name.clone(),
            time: (event.time != frame_time).then_some(event.time),
            character: event.character,
            data: Base64::unless_empty(&event.data),
        }
    }

    pub fn into_event(self, frame_time: f64) -> Event {
        let Self { name, time, character, data } = self;
        Event {
            name,
            time: time.unwrap_or(frame_time),
            character,
            data: data.unwrap_or_default().0,
        }
    }
}
