//! Plays every clip, and compares what would be drawn with the file's own curves.

use std::convert::Infallible;
use std::ops::RangeInclusive;

use super::{Findings, codes};
use crate::animation::{Layer, Pose, PosedMesh};
use crate::rig::{Aabb, ClipId, Mesh, Rig};

/// Fractions of a clip. The inner ones are irrational, to fall between keys.
const MOMENTS: [f32; 4] = [0.381_966, std::f32::consts::FRAC_1_SQRT_2, 0.0, 1.0];
/// How far a vertex may stray, as a fraction of the character's size.
const TOLERANCE: f32 = 2e-3;
/// And of a clip's greatest distance from the origin, since floats and baking both lose more out there.
const FAR_TOLERANCE: f32 = 3e-4;
/// In metres. A person exported a hundred times too small or too large is outside it.
const LIKELY_SIZE: RangeInclusive<f32> = 0.05..=25.0;
/// A clip's size over the size at rest.
const LIKELY_GROWTH: RangeInclusive<f32> = 0.1..=10.0;
/// A character's middle is within this many times its size of the origin.
const LIKELY_OFFSET: f32 = 3.0;

/// What is compared with the reference: a renderer, or a stand-in for one.
pub(super) trait Player {
    type Error;
    /// How a finding refers to it.
    const NAME: &str;

    /// Each mesh's vertices; without a layer, at rest.
    fn vertices(&mut self, layer: Option<Layer>) -> Result<Vec<PosedMesh>, Self::Error>;

    /// Whether anything can be seen of a pose that fills `bounds`.
    fn shows(&mut self, layer: Option<Layer>, bounds: &Aabb) -> Result<bool, Self::Error>;
}

/// The baked clips, on the CPU.
pub(super) struct Baked<'a>(pub &'a Rig);

impl Player for Baked<'_> {
    type Error = Infallible;
    const NAME: &'static str = "the baked clip";

    fn vertices(&mut self, layer: Option<Layer>) -> Result<Vec<PosedMesh>, Infallible> {
        Ok(skin(self.0, &Pose::new(self.0, layer.as_slice(), None).expect("its own clip")))
    }

    fn shows(&mut self, _: Option<Layer>, _: &Aabb) -> Result<bool, Infallible> {
        Ok(true)
    }
}

pub(super) fn check<P: Player>(
    rig: &Rig,
    player: &mut P,
    findings: &mut Findings,
) -> Result<(), P::Error> {
    let mut audition = Audition { rig, player, findings, rest_size: 0.0 };
    let rest = audition.play(None)?;
    audition.rest_size = rest.size();
    let clips = (0..rig.clips().len()).map(|clip| audition.play(Some(ClipId::new(clip))));
    let clips: Vec<Played> = clips.collect::<Result<_, _>>()?;

    if rest.is_blank() && clips.iter().all(Played::is_blank) {
        let message = "no pose shows anything; look for a scale or an opacity of zero";
        findings.add(codes::DRAWS_NOTHING, "", message);
        return Ok(());
    }
    if rest.seen {
        judge_placement(&rest.largest, findings);
    }
    for (clip, played) in rig.clips().iter().zip(clips) {
        let (place, growth) = (format_args!("clip {:?}", clip.name()), played.size() / rest.size());
        if played.is_blank() {
            let message = "it shows nothing; look for a scale of zero";
            findings.add(codes::CLIP_DRAWS_NOTHING, place, message);
        } else if rest.seen && played.seen && !LIKELY_GROWTH.contains(&growth) {
            let message = format_args!(
                "the character is {:.3} m across in it, and {:.3} m at rest; export both in the \
                 same units",
                played.size(),
                rest.size()
            );
            findings.add(codes::CLIP_SIZE_SUSPECT, place, message);
        }
    }
    Ok(())
}

fn judge_placement(at_rest: &Aabb, findings: &mut Findings) {
    let (size, offset) = (at_rest.size().max_element(), at_rest.center().length());
    if !LIKELY_SIZE.contains(&size) {
        let message =
            format_args!("it is {size:.3} m across; check the exporter's units and scale");
        findings.add(codes::SIZE_SUSPECT, "", message);
    }
    if offset > LIKELY_OFFSET * size {
        let message = format_args!("it stands {offset:.3} m from the origin, which it turns about");
        findings.add(codes::FAR_FROM_ORIGIN, "", message);
    }
}

struct Audition<'a, 'b, P> {
    rig: &'a Rig,
    player: &'a mut P,
    findings: &'a mut Findings<'b>,
    rest_size: f32,
}

/// How a clip, or the rest pose, came out.
struct Played {
    /// Around the largest of its poses.
    largest: Aabb,
    seen: bool,
    finite: bool,
}

impl Played {
    fn size(&self) -> f32 {
        self.largest.size().max_element().max(0.0)
    }

    fn is_blank(&self) -> bool {
        self.finite && !self.seen
    }
}

impl<P: Player> Audition<'_, '_, P> {
    /// Reports at most one mismatch for a clip, since one fault shows at many times and vertices.
    fn play(&mut self, clip: Option<ClipId>) -> Result<Played, P::Error> {
        let rig = self.rig;
        let reach = &rig.bounds.clips[clip.map_or(rig.clips().len(), ClipId::index)];
        let far = reach.min.abs().max(reach.max.abs()).max_element();
        let mut played = Played { largest: Aabb::EMPTY, seen: false, finite: true };
        let mut matches = true;
        for layer in moments(rig, clip) {
            let pose = Pose::reference(rig, layer.as_slice(), None).expect("its own clip");
            let (expected, found) = (skin(rig, &pose), self.player.vertices(layer)?);
            let unsound = first_not_finite(&expected).or_else(|| first_not_finite(&found));
            if let Some((mesh, vertex)) = unsound {
                let place = place_of(rig, layer, &rig.meshes()[mesh], vertex);
                let message = "a vertex is not finite; look for a huge scale or key";
                self.findings.add(codes::POSE_NOT_FINITE, place, message);
                return Ok(Played { finite: false, ..played });
            }

            let bounds = Aabb::around(expected.iter().flat_map(|mesh| &mesh.positions).copied());
            let size = bounds.size().max_element();
            if size > played.size() {
                played.largest = bounds;
            }
            let tolerance = TOLERANCE * size.max(self.rest_size) + FAR_TOLERANCE * far;
            matches = matches && self.compare(layer, &expected, &found, tolerance);
            played.seen = played.seen || size > 0.0 && self.player.shows(layer, &bounds)?;
        }
        Ok(played)
    }

    fn compare(
        &mut self,
        layer: Option<Layer>,
        expected: &[PosedMesh],
        found: &[PosedMesh],
        tolerance: f32,
    ) -> bool {
        let Some((mesh, vertex, distance)) = furthest_astray(expected, found, tolerance) else {
            return true;
        };
        let what = if distance.is_finite() {
            format!("puts vertex {vertex} {distance:.4} m from where the file does")
        } else {
            "loses vertices".to_owned()
        };
        let place = place_of(self.rig, layer, &self.rig.meshes()[mesh], vertex);
        let advice = "unless the keys there are extreme, the fault is throng's or the driver's";
        self.findings.add(
            codes::POSE_MISMATCH,
            place,
            format_args!("{} {what}; {advice}", P::NAME),
        );
        false
    }
}

fn moments(rig: &Rig, clip: Option<ClipId>) -> Vec<Option<Layer>> {
    let Some(clip) = clip else { return vec![None] };
    let duration = rig.clips()[clip.index()].duration();
    let mut layers = MOMENTS.map(|moment| Some(Layer::new(clip, moment * duration))).to_vec();
    layers.dedup();
    layers
}

fn skin(rig: &Rig, pose: &Pose) -> Vec<PosedMesh> {
    rig.meshes().iter().map(|mesh| pose.skin(mesh)).collect()
}

/// A mesh and a vertex of it.
fn first_not_finite(meshes: &[PosedMesh]) -> Option<(usize, usize)> {
    (meshes.iter().enumerate()).find_map(|(index, mesh)| {
        Some((index, mesh.positions.iter().position(|p| !p.is_finite())?))
    })
}

/// The mesh, vertex and distance of the worst vertex past `tolerance`. A lost one is infinitely far.
fn furthest_astray(
    expected: &[PosedMesh],
    found: &[PosedMesh],
    tolerance: f32,
) -> Option<(usize, usize, f32)> {
    let distances = expected.iter().zip(found).enumerate().flat_map(|(mesh, (expected, found))| {
        expected.positions.iter().enumerate().map(move |(vertex, position)| {
            let found = found.positions.get(vertex);
            let distance = found.map(|found| position.as_dvec3().distance(found.as_dvec3()));
            (mesh, vertex, distance.map_or(f32::INFINITY, |distance| distance as f32))
        })
    });
    distances.filter(|&(.., distance)| distance > tolerance).max_by(|a, b| a.2.total_cmp(&b.2))
}

/// Names the moment, the mesh, and the joint that moves a vertex most.
fn place_of(rig: &Rig, layer: Option<Layer>, mesh: &Mesh, vertex: usize) -> String {
    let moment = layer.map_or("rest pose".to_owned(), |layer| {
        format!("clip {:?} at {:.3} s", rig.clips()[layer.clip().index()].name(), layer.time())
    });
    let joint = &rig.joints()[mesh.influences[vertex].joints[0].index()];
    format!("{moment}, mesh {:?}, joint {:?}", mesh.name, joint.name)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::check::Finding;

    /// Spoils the first mesh in the clip `run`.
    struct Faulty<'a>(Baked<'a>, fn(&mut PosedMesh));

    impl Player for Faulty<'_> {
        type Error = Infallible;
        const NAME: &'static str = "the GPU";

        fn vertices(&mut self, layer: Option<Layer>) -> Result<Vec<PosedMesh>, Infallible> {
            let mut meshes = self.0.vertices(layer)?;
            if layer.map(|layer| layer.clip()) == self.0.0.clip("run").ok() {
                self.1(&mut meshes[0]);
            }
            Ok(meshes)
        }

        fn shows(&mut self, _: Option<Layer>, _: &Aabb) -> Result<bool, Infallible> {
            Ok(true)
        }
    }

    #[test]
    fn a_faulty_renderer_is_caught_once_for_the_clip() {
        let (rig, severities) = (Rig::mannequin(), BTreeMap::new());
        let only_finding = |fault| {
            let mut findings = Findings::new(&severities);
            let Ok(()) = check(&rig, &mut Faulty(Baked(&rig), fault), &mut findings);
            let report = findings.into_report(String::new(), None);
            let [Finding { code, place, message, .. }] = report.findings() else {
                panic!("{report}")
            };
            assert!(place.starts_with("clip \"run\" at") && !report.passed(), "{report}");
            format!("{code}: {message}")
        };
        let moved = only_finding(|mesh| mesh.positions[7].x += 0.01);
        assert!(moved.starts_with("pose-mismatch: the GPU puts vertex 7 0.01"), "{moved}");
        let lost = only_finding(|mesh| mesh.positions.clear());
        assert!(lost.starts_with("pose-mismatch: the GPU loses vertices"), "{lost}");
        assert!(only_finding(|mesh| mesh.positions[7].x = f32::NAN).starts_with("pose-not-finite"));
    }
}
