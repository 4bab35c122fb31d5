//! KTX2 and DDS pictures, and compressing textures.

use dds::header::Header;
use dds::{ColorFormat, Encoder, Format, ImageView, Size};
use fastrand::Rng;
use serde_json::json;
use throng::{LoadOptions, Rig, RigBuilder, Texture};

use crate::gltf_file::{Gltf, data_uri};
use crate::{assert_refused, codes, heap};

/// The four quarters of each picture here.
const QUARTERS: [[u8; 4]; 4] =
    [[220, 40, 40, 255], [40, 200, 40, 255], [40, 40, 220, 255], [240, 240, 240, 96]];
/// Sixteen pixels square, by `basisu -ktx2 -mipmap` with `-q 255` and with `-uastc`.
const BASIS: [&[u8]; 2] = [
    include_bytes!("fixtures/quarters_etc1s.ktx2"),
    include_bytes!("fixtures/quarters_uastc.ktx2"),
];

fn quarters(side: u32) -> Vec<u8> {
    let half = |at: u32| (2 * at / side) as usize;
    (0..side * side).flat_map(|at| QUARTERS[2 * half(at / side) + half(at % side)]).collect()
}

fn dds_file(format: Format, side: u32, pixels: &[u8]) -> Vec<u8> {
    let (mut file, size) = (Vec::new(), Size::new(side, side));
    let mut encoder =
        Encoder::new(&mut file, format, &Header::new_image(side, side, format)).unwrap();
    encoder.write_surface(ImageView::new(pixels, size, ColorFormat::RGBA_U8).unwrap()).unwrap();
    encoder.finish().unwrap();
    file
}

/// The UASTC file, with another format and first level.
fn ktx2_file(format: u32, is_zstd: bool, level: &[u8]) -> Vec<u8> {
    let stored = if is_zstd { zstd::bulk::compress(level, 1).unwrap() } else { level.to_vec() };
    let mut file = BASIS[1].to_vec();
    file[12..16].copy_from_slice(&format.to_le_bytes());
    file[44] = if is_zstd { 2 } else { 0 };
    let index = [file.len(), stored.len(), level.len()].map(|n| (n as u64).to_le_bytes());
    file[80..104].copy_from_slice(index.as_flattened());
    [file, stored].concat()
}

fn all_files() -> Vec<Vec<u8>> {
    let formats = [Format::BC3_UNORM, Format::BC7_UNORM, Format::B8G8R8A8_UNORM];
    let mut files = Vec::from(formats.map(|format| dds_file(format, 16, &quarters(16))));
    let blocks = files[1][files[1].len() - 256..].to_vec();
    files.extend([ktx2_file(43, true, &quarters(16)), ktx2_file(146, false, &blocks)]);
    files.extend(BASIS.map(<[u8]>::to_vec));
    files
}

fn with_picture(picture: &[u8]) -> Gltf {
    let mut file = Gltf::skinned();
    file.texture(&data_uri(picture));
    let is_dds = picture.starts_with(b"DDS");
    let extension = if is_dds { "MSFT_texture_dds" } else { "KHR_texture_basisu" };
    file.json["textures"][0] = json!({"extensions": {extension: {"source": 0}}});
    file.json["extensionsRequired"] = json!([extension]);
    file
}

#[track_caller]
fn assert_quarters(texture: &Texture, tolerance: u8) {
    let mut bytes = texture.pixels.iter().zip(quarters(texture.width));
    assert_eq!(texture.pixels.len(), 4 * texture.width.pow(2) as usize);
    assert!(bytes.all(|(found, expected)| found.abs_diff(expected) <= tolerance));
}

#[test]
fn each_container_and_format_gives_its_pixels() {
    for file in all_files() {
        let rig = with_picture(&file).load();
        assert_eq!((rig.warnings(), rig.textures()[0].width), (&[][..], 16));
        assert_quarters(&rig.textures()[0], 10);
    }
}

#[test]
fn a_normal_map_of_two_channels_gets_its_third() {
    let file = dds_file(Format::BC5_UNORM, 4, &[218, 128, 0, 255].repeat(16));
    assert_eq!(with_picture(&file).load().textures()[0].pixels[..4], [218, 128, 217, 255]);
}

#[test]
fn a_damaged_picture_is_a_warning_or_over_a_limit() {
    let (rng, files, mut options) = (&mut Rng::with_seed(1), all_files(), LoadOptions::default());
    options.limits.texture_size = 64;
    let mut outcomes = std::collections::BTreeSet::new();
    for _ in 0..3000 {
        let mut file = rng.choice(&files).unwrap().clone();
        for _ in 0..rng.u32(1..4) {
            let at = rng.usize(4..file.len());
            file[at] = [0, 255, rng.u8(..), file[at] ^ 1 << rng.u32(..8)][rng.usize(..4)];
        }
        file.truncate(if rng.u32(..8) == 0 { rng.usize(..file.len()) } else { file.len() });
        match RigBuilder::from_bytes("a.glb", &with_picture(&file).glb(), &options) {
            Ok(builder) => _ = outcomes.insert(codes(&builder.build().unwrap()).concat()),
            refused => assert_refused(refused, "texture_size"),
        }
    }
    assert_eq!(Vec::from_iter(outcomes), ["", "texture-unreadable"]);
}

#[test]
fn a_compressed_rig_holds_no_pixels_until_they_are_asked_for() {
    const PIXELS: usize = 512 * 512;
    let [plain, born_compressed] = [Format::R8G8B8A8_UNORM, Format::BC3_UNORM]
        .map(|format| with_picture(&dds_file(format, 512, &quarters(512))).load());
    let compressed = plain.clone().compress_textures_over(PIXELS - 1);
    assert_eq!(compressed.hash(), plain.hash());
    assert!(plain.clone().compress_textures_over(PIXELS).to_bytes() == plain.to_bytes());
    for rig in [compressed, born_compressed] {
        let bytes = rig.to_bytes();
        let (cooked, held) = heap::held_by(|| Rig::from_bytes("a.rig", &bytes).unwrap());
        assert!((PIXELS..PIXELS * 3 / 2).contains(&held), "{held} bytes");
        assert_quarters(&cooked.textures()[0], 6);

        // Cooking it again loses nothing more.
        let mut builder = RigBuilder::from_bytes("a.rig", &bytes, &LoadOptions::default()).unwrap();
        builder.add_morph("unused", 0.0);
        assert_eq!(builder.build().unwrap().textures(), cooked.textures());
    }
}
