//! The pictures behind a material's maps, and the search for their files.

use ufbx::{MaterialMap, WrapMode};

use super::Reader;
use crate::import::files::Bytes;
use crate::rig::{RigError, Texture, TextureId, Wrap};

/// Where pictures are kept, below the model's folder or beside it.
const FOLDERS: [&str; 7] =
    ["textures", "Textures", "texture", "tex", "maps", "images", "sourceimages"];

/// The file of a picture, that of its opacity, and its wrapping.
pub(super) type TextureKey = (Option<u32>, Option<u32>, [Wrap; 2]);

/// The first file behind a map, through any layers and shader nodes.
pub(super) fn picture(map: &MaterialMap) -> Option<&ufbx::Texture> {
    let texture = map.texture.as_ref()?;
    texture.file_textures.iter().map(|file| &**file).find(|file| file.has_file)
}

pub(super) fn wrap(picture: &ufbx::Texture) -> [Wrap; 2] {
    let modes = [picture.wrap_u, picture.wrap_v];
    modes.map(|mode| if mode == WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat })
}

impl Reader<'_, '_> {
    pub fn texture(
        &mut self,
        material: &str,
        picture: &ufbx::Texture,
    ) -> Result<Option<TextureId>, RigError> {
        let key = (Some(picture.file_index), None, wrap(picture));
        self.intern(key, |reader| reader.decode(material, picture))
    }

    /// As [`texture`](Self::texture), unless it is grey. Exporters put both normal maps and height maps
    /// in both of their slots.
    pub fn normal_texture(
        &mut self,
        material: &str,
        picture: &ufbx::Texture,
    ) -> Result<Option<TextureId>, RigError> {
        self.intern((Some(picture.file_index), None, wrap(picture)), |reader| {
            let read = reader.import.files.count();
            let texture = reader.decode(material, picture)?;
            if texture.as_ref().is_none_or(is_normal_map) {
                return Ok(texture);
            }
            reader.import.files.forget_after(read);
            reader.import.ignore(format_args!("material {material:?}"), "its height map");
            Ok(None)
        })
        .map(|id| id.filter(|id| is_normal_map(&self.import.builder.textures[id.index()])))
    }

    pub fn intern(
        &mut self,
        key: TextureKey,
        make: impl FnOnce(&mut Self) -> Result<Option<Texture>, RigError>,
    ) -> Result<Option<TextureId>, RigError> {
        if let Some(&known) = self.textures.get(&key) {
            return Ok(Some(known));
        }
        let id =
            make(self)?.map(|own| self.import.builder.add_texture(Texture { wrap: key.2, ..own }));
        self.textures.extend(id.map(|id| (key, id)));
        Ok(id)
    }

    pub fn decode(
        &mut self,
        material: &str,
        picture: &ufbx::Texture,
    ) -> Result<Option<Texture>, RigError> {
        let shared = self.scene.texture_files.get(picture.file_index as usize);
        let embedded = [Some(&picture.content), shared.map(|file| &file.content)];
        let decoded = match embedded.into_iter().flatten().find(|content| !content.is_empty()) {
            Some(content) => self.import.decode_texture(content),
            None => self.find(picture).and_then(|bytes| self.import.decode_texture(&bytes)),
        };
        self.import.forgive_texture(material, decoded)
    }

    /// Paths in FBX files are those of the artist's machine. Tries them, then the places where the
    /// file usually ends up.
    fn find(&mut self, picture: &ufbx::Texture) -> Result<Bytes, RigError> {
        let stored = [&picture.relative_filename, &picture.absolute_filename];
        let stored = stored.into_iter().filter(|path| !path.is_empty());
        let mut paths: Vec<String> = stored.map(|path| path.replace('\\', "/")).collect();
        let first = paths.first().cloned().unwrap_or_default();
        let name = first.rsplit('/').next().unwrap_or_default();
        let tails = first.rmatch_indices('/').take(3).map(|(at, _)| first[at + 1..].to_owned());
        paths.extend(tails.collect::<Vec<_>>().into_iter().rev());
        let model = &self.import.builder.name;
        paths.push(format!("{model}.fbm/{name}"));
        for above in ["", "../"] {
            let folders = FOLDERS
                .into_iter()
                .chain(first.rsplit('/').nth(1).filter(|own| !own.contains([':', '.'])));
            paths.extend(folders.map(|folder| format!("{above}{folder}/{name}")));
        }
        let found = paths.iter().find_map(|path| self.import.read_beside(path).ok());
        // A stale absolute path is a missing file; a path that climbs out may be there.
        found.map_or_else(
            || self.import.read_beside(if first.starts_with("../") { &first } else { name }),
            Ok,
        )
    }
}

/// Most normals point out of the surface, which is blue.
fn is_normal_map(texture: &Texture) -> bool {
    let is_blue = |&&[r, g, b, _]: &&[u8; 4]| b.saturating_sub(16) > r.midpoint(g);
    4 * texture.texels().iter().filter(is_blue).count() > texture.texels().len()
}
