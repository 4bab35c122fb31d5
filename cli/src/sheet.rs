//! A contact sheet: for each rig a heading, then a labelled strip of poses for each clip.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use image::{ImageFormat, Rgba, RgbaImage, imageops};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};
use throng::check::Report;
use throng::glam::camera::rh::{proj::directx::orthographic, view::look_at_mat4};
use throng::glam::{U8Vec4, Vec3};
use throng::{
    Aabb, CharacterState, ClipId, CrowdOptions, Frame, Layer, Pose, Rig, RigId, Rigs, View,
};

use crate::args::Poses;
use crate::output::{warn, write_file};
use crate::stage::Stage;

const WIDTH: u32 = 1536;
const MAX_HEIGHT: u32 = 8192;
const FONT: (FontWeight, RasterHeight) = (FontWeight::Regular, RasterHeight::Size16);
const LINE_HEIGHT: u32 = 20;
/// Poses are drawn this large and shrunk, which smooths their edges.
const DRAWN: u32 = 384;
/// Towards the camera: a three-quarter view of a character that faces +Z.
const EYE: Vec3 = Vec3::new(1.0, 0.5, 2.0);

const PAPER: Rgba<u8> = Rgba([14, 16, 22, 255]);
const LABEL: Rgba<u8> = Rgba([220, 224, 232, 255]);
const PASSED: Rgba<u8> = Rgba([130, 220, 140, 255]);
const FAILED: Rgba<u8> = Rgba([255, 120, 110, 255]);

/// A pose's side in pixels, and the fractions of a clip that its strip shows.
fn layout(clips: usize) -> (u32, &'static [f32]) {
    if clips <= 16 { (192, &[0.0, 0.3, 0.6, 0.9]) } else { (128, &[0.1, 0.5, 0.9]) }
}

pub struct Sheet {
    path: PathBuf,
    stage: Stage,
    rigs: Rigs,
    image: RgbaImage,
    /// The height filled so far.
    filled: u32,
    /// Clips that came after the sheet was full.
    left_out: usize,
}

impl Sheet {
    pub fn new(path: &Path, poses: Poses) -> Result<Self> {
        let mut exact = CrowdOptions::default();
        (exact.level_error, exact.pose_error) = (0.0, 0.0);
        Ok(Self {
            path: path.to_owned(),
            stage: Stage::new(poses, exact, [DRAWN; 2])?,
            rigs: Rigs::new(),
            image: RgbaImage::from_pixel(WIDTH, MAX_HEIGHT, PAPER),
            filled: 0,
            left_out: 0,
        })
    }

    pub fn add(&mut self, file: &Path, report: &Report) -> Result<()> {
        if let Some(top) = self.take_row(LINE_HEIGHT) {
            let (verdict, color) =
                if report.passed() { ("ok", PASSED) } else { ("FAILED", FAILED) };
            let name = file.file_name().unwrap_or(file.as_os_str()).display();
            self.label([0, top], WIDTH, &format!("{name}: {verdict}"), color);
        }
        let Some(rig) = report.rig() else { return Ok(()) };
        let id = self.rigs.add(rig.clone());
        let drawn = self.add_clips(id, rig);
        self.rigs.remove(id);
        // A rig that the renderer refuses is in the report, and must not stop the others.
        drawn.or_else(|error| match error.downcast_ref() {
            Some(throng::RenderError::OverLimit { .. }) => Ok(()),
            _ => Err(error),
        })
    }

    pub fn write(mut self) -> Result<()> {
        if self.left_out > 0 {
            let note = format!("{} more clips did not fit on the sheet", self.left_out);
            warn(&note);
            self.label([0, self.filled], WIDTH, &note, FAILED);
            self.filled += LINE_HEIGHT;
        }
        let image = imageops::crop_imm(&self.image, 0, 0, WIDTH, self.filled).to_image();
        write_file(&self.path, |file| Ok(image.write_to(file, ImageFormat::Png)?))
    }

    fn add_clips(&mut self, id: RigId, rig: &Rig) -> Result<()> {
        let (side, moments) = layout(rig.clips().len());
        let strip_width = side * moments.len() as u32;
        let mut strips = Vec::from_iter(rig.clips().iter().enumerate().map(|(index, clip)| {
            let at = |moment| Some(Layer::new(ClipId::new(index), moment * clip.duration()));
            let label = format!("{} ({:.2} s)", clip.name(), clip.duration());
            (label, Vec::from_iter(moments.iter().map(at)))
        }));
        if strips.is_empty() {
            strips.push(("rest pose".into(), vec![None]));
        }
        for row in strips.chunks((WIDTH / strip_width) as usize) {
            let Some(top) = self.take_row(LINE_HEIGHT + side) else {
                self.left_out += row.len();
                continue;
            };
            for (left, (label, layers)) in (0..).step_by(strip_width as usize).zip(row) {
                self.label([left, top], strip_width, label, LABEL);
                for (x, state) in (left..).step_by(side as usize).zip(framed(id, rig, layers)?) {
                    let tile = imageops::thumbnail(&self.picture(state)?, side, side);
                    imageops::replace(&mut self.image, &tile, x.into(), (top + LINE_HEIGHT).into());
                }
                let rule = top + LINE_HEIGHT..self.filled;
                rule.for_each(|y| self.image.put_pixel(left, y, PAPER));
            }
        }
        Ok(())
    }

    /// The top of a new row, unless the sheet is full. A last line is kept for saying so.
    fn take_row(&mut self, height: u32) -> Option<u32> {
        let top = self.filled;
        (self.left_out == 0 && top + height + LINE_HEIGHT <= MAX_HEIGHT).then(|| {
            self.filled += height;
            top
        })
    }

    fn picture(&mut self, state: CharacterState) -> Result<RgbaImage> {
        let projection = orthographic(-1.0, 1.0, -1.0, 1.0, 0.1, 5.0);
        let view = View::new(look_at_mat4(EYE, Vec3::ZERO, Vec3::Y), projection, [DRAWN; 2]);
        let picture = self.stage.picture(&self.rigs, (&Frame::from_iter([state])).into(), view)?;
        RgbaImage::from_raw(DRAWN, DRAWN, picture.to_rgba8()).context("a picture is cut short")
    }

    /// Writes a line, cut to `width`. The font is ASCII; any other letter shows as `?`.
    fn label(&mut self, [left, top]: [u32; 2], width: u32, text: &str, color: Rgba<u8>) {
        let raster = |letter| get_raster(letter, FONT.0, FONT.1);
        let glyphs = text.chars().filter_map(|letter| raster(letter).or(raster('?')));
        let advance = get_raster_width(FONT.0, FONT.1) as u32;
        for (column, glyph) in (1..width / advance).zip(glyphs) {
            for (y, row) in (top + 3..).zip(glyph.rows()) {
                for (x, &coverage) in (left + column * advance..).zip(row) {
                    let [paper, ink] = [PAPER, color].map(|color| U8Vec4::from(color.0).as_vec4());
                    let mixed = paper.lerp(ink, f32::from(coverage) / 255.0);
                    self.image.put_pixel(x, y, Rgba(mixed.round().as_u8vec4().into()));
                }
            }
        }
    }
}

/// A character for each layer, centred on the origin, at one scale that fits all in the unit sphere.
fn framed(id: RigId, rig: &Rig, layers: &[Option<Layer>]) -> Result<Vec<CharacterState>> {
    let (mut centers, mut radius) = (Vec::new(), 0.0_f32);
    for layer in layers {
        let pose = Pose::new(rig, layer.as_slice(), None)?;
        let points = Vec::from_iter(rig.meshes().iter().flat_map(|mesh| pose.skin(mesh).positions));
        let center = Aabb::around(points.iter().copied()).center();
        radius = points.iter().map(|point| point.distance(center)).fold(radius, f32::max);
        centers.push(center);
    }
    let scale = if radius.is_normal() { 0.97 / radius } else { 1.0 };
    let place = |(&layer, center): (&Option<Layer>, Vec3)| {
        let state = CharacterState::new(0, id).with_layers(layer);
        state.with_scale(Vec3::splat(scale)).with_position(-center * scale)
    };
    Ok(layers.iter().zip(centers).map(place).collect())
}
