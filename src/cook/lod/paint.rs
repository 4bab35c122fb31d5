//! Fits vertex colours and normals to what is seen of the full rig.
//!
//! Each pixel of a level asks for the look of the rig's nearest pixel in the same shot, plus a bias
//! that builds up for as long as the two pictures' means differ.

use glam::{Mat3A, Vec2, Vec3, Vec3A, Vec4};

use super::figure::Figure;
use super::light::{Look, Means, SUNS, brightness};
use super::study::{Shot, Study};
use super::surface::{Piece, Spot};
use crate::rig::geometry::normal_matrix;
use crate::rig::{AlphaMode, Tinting};

const ROUNDS: usize = 5;
/// How many times more a shot's mean paint matters than its pixels.
const PAINT_WEIGHT: f32 = 3.0;
/// The same for its brightness under the suns.
const LIGHT_WEIGHT: f32 = 15.0;
/// How far a bias in that brightness changes the paint, and the normal.
const BRIGHTENING: f32 = 3.0;
const TURNING: f32 = 4.0;
/// The share of a difference in means that one round adds to the bias.
const BIAS_RATE: f32 = 0.7;
/// The pixels' worth of trust in a vertex's own values, so that one seldom seen keeps them.
const INERTIA: f32 = 2.0;

/// A pixel of the level.
struct Sample {
    /// Among the vertices of all pieces; `None` on a piece that keeps its look.
    spot: Option<Spot>,
    side: f32,
    start: Look,
    wanted: Look,
}

/// One shot of the level.
struct Canvas<'a> {
    shot: &'a Shot,
    samples: Vec<Sample>,
    bias: Means,
}

/// Whether a piece's look is all in its vertices.
fn is_paintable(piece: &Piece) -> bool {
    let material = &piece.material;
    material.tinting == Tinting::VertexAlpha
        && material.base_color.truncate() == Vec3::ONE
        && material.base_color_texture.is_none()
        && !matches!(material.alpha, AlphaMode::Mask(_))
        && !piece.mesh.colors.is_empty()
}

pub(super) fn fit_looks(pieces: &mut [Piece], study: &Study) {
    let (mut paints, mut normals, mut influences) = (Vec::new(), Vec::new(), Vec::new());
    let mut firsts = Vec::new();
    for piece in pieces.iter() {
        firsts.push(is_paintable(piece).then_some(paints.len()));
        if is_paintable(piece) {
            paints.extend_from_slice(&piece.mesh.colors);
            normals.extend(piece.mesh.normals.iter().map(|&normal| Vec3A::from(normal)));
            normals.resize(paints.len(), Vec3A::ZERO);
            influences.extend_from_slice(&piece.mesh.influences);
        }
    }
    let size = ((paints.len() as f32).sqrt() * 2.5).clamp(20.0, 40.0) as usize;
    let mut poses: Vec<(Vec<Mat3A>, Vec<Canvas>)> = Vec::new();
    for (pose, shots) in study.poses.iter().zip(&study.shots) {
        let figure = Figure::new(pieces, pose);
        let turns = influences.iter().map(|each| turn(each.blend(&pose.palette).matrix3));
        let canvases = shots.iter().map(|shot| Canvas::new(pieces, &firsts, &figure, shot, size));
        poses.push((turns.collect(), canvases.collect()));
    }

    for _ in 0..ROUNDS {
        let mut steps = vec![(Vec4::ZERO, Vec3A::ZERO, INERTIA); paints.len()];
        for (turns, canvases) in &mut poses {
            let posed: Vec<Vec3A> = turns.iter().zip(&normals).map(|(t, &n)| *t * n).collect();
            for canvas in canvases {
                canvas.compare(&paints, &posed, |vertex, change, weight| {
                    let (paint, normal, total) = &mut steps[vertex];
                    *paint += change.paint * weight;
                    *normal += turns[vertex].transpose_mul_vec3a(change.normal) * weight;
                    *total += weight;
                });
            }
        }
        for (vertex, (paint, normal, total)) in steps.into_iter().enumerate() {
            paints[vertex] = (paints[vertex] + paint / total).max(Vec4::ZERO).min(Vec4::ONE);
            // A flat-shaded vertex has none.
            if normals[vertex] != Vec3A::ZERO {
                normals[vertex] = (normals[vertex] + normal / total).normalize_or(normals[vertex]);
            }
        }
    }

    for (piece, first) in pieces.iter_mut().zip(firsts) {
        let Some(first) = first else { continue };
        let mesh = piece.mesh.to_mut();
        mesh.colors = paints[first..][..mesh.positions.len()].to_vec();
        mesh.normals.iter_mut().zip(&normals[first..]).for_each(|(own, &new)| *own = new.into());
    }
}

/// What a skinning matrix does to normals, without its scale.
fn turn(matrix: Mat3A) -> Mat3A {
    let unit = |m: Mat3A| m * m.x_axis.abs().max_element().recip();
    let turn = normal_matrix(unit(matrix));
    Some(turn * turn.x_axis.length_recip()).filter(Mat3A::is_finite).unwrap_or(Mat3A::ZERO)
}

impl<'a> Canvas<'a> {
    fn new(
        pieces: &[Piece],
        firsts: &[Option<usize>],
        figure: &Figure,
        shot: &'a Shot,
        size: usize,
    ) -> Self {
        let samples = figure.hits(&shot.camera, size).into_iter().map(|hit| {
            let pixel = Vec2::new((hit.pixel % size) as f32, (hit.pixel / size) as f32) + 0.5;
            let among_all = |first| hit.spot.corners.map(|corner| corner + first as u32);
            Sample {
                spot: firsts[hit.piece].map(|first| Spot { corners: among_all(first), ..hit.spot }),
                side: if hit.is_back { -1.0 } else { 1.0 },
                start: Look {
                    paint: pieces[hit.piece].paint(&hit.spot),
                    normal: figure.normal(&hit, &shot.camera).into(),
                },
                wanted: shot.look_near(pixel / size as f32),
            }
        });
        Self { shot, samples: samples.collect(), bias: Means::ZERO }
    }

    /// Calls `ask` with a vertex, the change that a pixel wants of it, and a weight.
    fn compare(
        &mut self,
        paints: &[Vec4],
        normals: &[Vec3A],
        mut ask: impl FnMut(usize, Look, f32),
    ) {
        let look = |sample: &Sample| {
            sample.spot.map_or(sample.start, |spot| Look {
                paint: spot.mix(paints),
                normal: (spot.mix(normals) * sample.side).normalize_or(sample.start.normal),
            })
        };
        let looks: Vec<Look> = self.samples.iter().map(look).collect();
        let Shot { suns, means: wanted, .. } = self.shot;
        let (own, bias) = (Means::of(&looks, suns), &mut self.bias);
        bias.paint += (wanted.paint - own.paint - bias.paint / PAINT_WEIGHT) * BIAS_RATE;
        let usual = brightness(wanted.paint).max(1e-3);
        bias.lit += ((wanted.lit - own.lit) / usual - bias.lit / LIGHT_WEIGHT) * BIAS_RATE;
        let lit = bias.lit / SUNS as f32;

        for (sample, look) in self.samples.iter().zip(looks) {
            let Some(spot) = sample.spot else { continue };
            let brighter = suns.shade(look.normal).dot(lit) * BRIGHTENING;
            let towards = sample.wanted.normal + suns.gradient(look.normal, lit) * TURNING;
            let change = Look {
                paint: sample.wanted.paint + bias.paint + wanted.paint.with_w(0.0) * brighter
                    - look.paint,
                normal: towards.reject_from_normalized(look.normal) * sample.side,
            };
            for (corner, weight) in spot.corners.into_iter().zip(spot.weights) {
                ask(corner as usize, change, weight.max(0.0));
            }
        }
    }
}
