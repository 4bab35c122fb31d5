//! Takes a `.rig` file apart and puts it together, as `docs/rig-format.md` describes it.

#![allow(dead_code, reason = "each test binary uses its own share")]

/// One section, without its checksum.
#[derive(Clone)]
pub struct Section {
    /// Upper case for a source, lower case for what is derived.
    pub tag: [u8; 4],
    /// Of its layout.
    pub version: u32,
    /// Its content.
    pub payload: Vec<u8>,
}

/// The sections that are there whole, whatever their checksums.
pub fn split(file: &[u8]) -> Vec<Section> {
    let mut rest = file.get(16..).unwrap_or_default();
    let next = || {
        let header = rest.split_off(..16)?;
        let length = u64::from_le_bytes(header[8..].try_into().unwrap());
        let payload = rest.split_off(..length as usize)?.to_vec();
        rest.split_off(..4)?;
        let version = u32::from_le_bytes(header[4..8].try_into().unwrap());
        Some(Section { tag: header[..4].try_into().unwrap(), version, payload })
    };
    std::iter::from_fn(next).collect()
}

/// A file with right lengths and checksums.
pub fn join(sections: &[Section]) -> Vec<u8> {
    let mut file = b"\x89RIG\r\n\x1a\n\x01\0\0\0".to_vec();
    file.extend((sections.len() as u32).to_le_bytes());
    for Section { tag, version, payload } in sections {
        let start = file.len();
        file.extend(tag);
        file.extend(version.to_le_bytes());
        file.extend((payload.len() as u64).to_le_bytes());
        file.extend(payload);
        file.extend(crc32fast::hash(&file[start..]).to_le_bytes());
    }
    file
}
