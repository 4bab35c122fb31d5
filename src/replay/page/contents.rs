//! What a page carries. Only the module in the same page reads it, so its layout is free to change.

use crate::replay::ReplayFault;
use crate::replay::bytes::{self, Put};
#[cfg(target_arch = "wasm32")]
use crate::replay::{bytes::Cursor, limits};

/// A page's data.
#[derive(Default)]
pub struct PageContents {
    /// What it opens at when its address has no fragment.
    pub fragment: String,
    /// The recording, then each ghost.
    pub recordings: Vec<PageRecording>,
    /// The rigs that those name.
    pub rigs: Vec<PageRig>,
}

/// A recording in a page.
pub struct PageRecording {
    /// Its file's.
    pub name: String,
    /// When it started before it was cut, by which ghosts keep in step.
    pub origin: f64,
    /// In the binary form.
    pub bytes: Vec<u8>,
}

/// A cooked rig in a page.
pub struct PageRig {
    /// The file name that recordings find it by.
    pub name: String,
    /// The clips that were cut from it.
    pub cut_clips: Vec<String>,
    packed: Vec<u8>,
}

impl PageRig {
    /// `file` is a `.rig` file.
    pub fn new(name: String, file: &[u8], cut_clips: Vec<String>) -> Result<Self, ReplayFault> {
        let mut packed = Vec::new();
        bytes::pack([file].into_iter(), &mut packed)?;
        Ok(Self { name, cut_clips, packed })
    }

    /// Its `.rig` file.
    #[cfg(target_arch = "wasm32")]
    pub fn file(&self) -> Result<Vec<u8>, ReplayFault> {
        bytes::unpack(&self.packed, limits::BYTES)
    }
}

impl PageContents {
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut out = Vec::new();
        out.put_bytes(&self.fragment);
        out.put_len(self.recordings.len());
        for PageRecording { name, origin, bytes } in &self.recordings {
            out.put_bytes(name);
            out.put_f64(*origin);
            out.put_bytes(bytes);
        }
        out.put_len(self.rigs.len());
        for PageRig { name, cut_clips, packed } in &self.rigs {
            out.put_bytes(name);
            out.put_len(cut_clips.len());
            cut_clips.iter().for_each(|clip| out.put_bytes(clip));
            out.put_bytes(packed);
        }
        out
    }

    /// Reads what the exporter wrote. Recordings and rigs have checksums of their own.
    #[cfg(target_arch = "wasm32")]
    pub fn parse(bytes: &[u8]) -> Result<Self, ReplayFault> {
        let mut bytes = Cursor::new(bytes);
        Ok(Self {
            fragment: bytes.string()?,
            recordings: bytes.list("recordings", limits::LIST, |b| {
                Ok(PageRecording {
                    name: b.string()?,
                    origin: b.seconds()?,
                    bytes: b.bytes()?.to_vec(),
                })
            })?,
            rigs: bytes.list("rigs", limits::RIGS, |b| {
                let (name, cut_clips) =
                    (b.string()?, b.list("clips", limits::LIST, Cursor::string)?);
                Ok(PageRig { name, cut_clips, packed: b.bytes()?.to_vec() })
            })?,
        })
    }
}
