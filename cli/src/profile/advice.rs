//! What to try on a slow frame. Each change is first run for its counts, so none is offered that would
//! not cut them.

use anyhow::Result;
use serde::Serialize;
use throng::CrowdOptions;

use super::breakdown::{Breakdown, Cost};
use super::feature::Feature;
use super::row::{Stages, Step};
use super::runner::{Depth, Runner};
use super::shot::{RetainedShot, Shot};

/// The least share of a figure, or of a frame's time, that is worth a line.
const WORTH: f64 = 0.1;
/// An own pose is a walk of the skeleton, which is roughly the work of culling so many characters.
pub const CHARACTERS_PER_POSE: u64 = 20;
/// The compute passes and the shared poses cost about so many characters, however few there are.
pub const FIXED_COMPUTE: u64 = 4000;

#[derive(Serialize)]
pub struct Advice {
    /// To add to the command.
    pub flags: String,
    /// The same change, in a game.
    pub text: String,
    /// Whether it cuts the work of the stages that take this frame's time.
    pub fits: bool,
    /// The frame's, after the change.
    #[serde(flatten)]
    pub cost: Cost,
}

/// What a run has set, and so what is left to try.
pub struct Choices {
    pub options: CrowdOptions,
    pub has_levels: bool,
    pub changing: f64,
}

/// The most promising first.
pub fn gather(
    runner: &mut Runner,
    shot: Shot,
    frame: &Breakdown,
    Choices { options, has_levels, changing }: &Choices,
) -> Result<Vec<Advice>> {
    let mut all = Vec::new();
    let mut offer = |flags: String, text: String, cost: Cost| {
        let cuts = cuts(frame.characters, frame.cost, cost);
        let is_worth = cuts.iter().any(|&(_, share)| share >= WORTH);
        if is_worth {
            let flags = frame.frame.map(|it| format!("--frame {it} ")).unwrap_or_default() + &flags;
            let gain = gain(&cuts, &frame.stages_ms, frame.with_draws);
            all.push((gain, Advice { flags, text, fits: gain >= WORTH / 2.0, cost }));
        }
        is_worth
    };

    type Field = fn(&mut CrowdOptions) -> &mut f32;
    let level: (_, Field, _) =
        ("level", |options| &mut options.level_error, "coarser levels then come nearer");
    let pose: (_, Field, _) =
        ("pose", |options| &mut options.pose_error, "nearer characters then share poses");
    for (name, field, price) in has_levels.then_some(level).into_iter().chain([pose]) {
        let mut options = options.clone();
        // Beyond four times, the picture suffers more than a profile should advise.
        for _ in 0..2 {
            let pixels = (2.0 * *field(&mut options)).clamp(1.0, f32::MAX);
            *field(&mut options) = pixels;
            let text = format!("Raise CrowdOptions::{name}_error to {pixels}; {price}.");
            let cost = runner.probe_with(shot, options.clone())?.into();
            if offer(format!("--{name}-error {pixels}"), text, cost) {
                break;
            }
        }
    }

    // Only a recording can do without a feature.
    for feature in frame.features.iter().filter(|_| frame.frame.is_some()) {
        let flags = format!("--without {}", feature.name.name());
        offer(flags, remedy(feature.name).to_owned(), feature.without);
    }

    let mut retained = RetainedShot::new(shot, *changing);
    // The first frame uploads everybody.
    runner.probe(retained.advance(shot.rigs), Depth::Upload)?;
    let Cost { upload_bytes, .. } =
        runner.probe(retained.advance(shot.rigs), Depth::Upload)?.into();
    let text = "Keep the crowd in a Population, as the retained strategy does; give --changing the \
                share that your game sets in a frame.";
    offer(format!("--changing {changing}"), text.to_owned(), Cost { upload_bytes, ..frame.cost });

    all.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(all.into_iter().map(|(_, advice)| advice).collect())
}

fn remedy(feature: Feature) -> &'static str {
    match feature {
        Feature::Layers => "Shorten fades, and play one clip on far characters.",
        Feature::Overrides => "Give joint overrides only to near characters.",
        Feature::Morphs => "Set morph weights only on near characters.",
        Feature::Palettes => "Use overrides instead of whole palettes, and end settled ragdolls.",
        Feature::HiddenMeshes => "Make the meshes that are hidden into parts of the rig.",
        Feature::UserData => "Give user data to fewer characters.",
        Feature::Appearances => "Leave far characters in their rig's own appearance.",
        Feature::Ghosts => "Draw fewer ghosts, since the CPU sorts them.",
    }
}

/// Some stages, and the share of their work that a change takes away.
type Cut = (&'static [Step], f64);

fn cuts(characters: usize, before: Cost, after: Cost) -> [Cut; 4] {
    let culling = FIXED_COMPUTE + characters as u64;
    let cut = |work: &dyn Fn(Cost) -> u64| {
        (work(before) as f64 - work(after) as f64) / work(before).max(1) as f64
    };
    [
        (&[Step::Draw], cut(&|cost| cost.triangles)),
        (&[Step::Compute], cut(&|cost| culling + CHARACTERS_PER_POSE * cost.own_poses)),
        (&[Step::Pose], cut(&|cost| cost.palette_bytes)),
        (&[Step::Update, Step::Pack, Step::Map, Step::Transfer], cut(&|cost| cost.upload_bytes)),
    ]
}

/// The share of the frame's time that would go, if each stage's followed its work. A frame that was
/// too slow to draw counts as all drawing.
fn gain(cuts: &[Cut], stages_ms: &Stages, with_draws: bool) -> f64 {
    let time =
        |step: &Step| if with_draws { stages_ms[step] } else { f64::from(*step == Step::Draw) };
    let saved = cuts.iter().map(|(steps, share)| share * steps.iter().map(time).sum::<f64>());
    saved.sum::<f64>() / stages_ms.keys().map(time).sum::<f64>().max(f64::MIN_POSITIVE)
}

#[test]
fn a_change_gains_only_where_the_time_goes() {
    use Step::*;

    let before = Cost { triangles: 1000, own_poses: 500, upload_bytes: 8000, palette_bytes: 2000 };
    let gain_if = |slow: Step, characters, after: Cost, with_draws| {
        let steps = [Update, Pose, Pack, Map, Record, Transfer, Compute, Draw];
        let stages = steps.map(|step| (step, if step == slow { 10.0 } else { 0.0 })).into();
        gain(&cuts(characters, before, after), &stages, with_draws)
    };
    let changes = [
        (Draw, Cost { triangles: 500, ..before }),
        (Compute, Cost { own_poses: 0, ..before }),
        (Pose, Cost { palette_bytes: 1000, ..before }),
        (Pack, Cost { upload_bytes: 4000, ..before }),
    ];
    for (slow, _) in changes {
        for (helped, after) in changes {
            assert_eq!(gain_if(slow, 6000, after, true), if helped == slow { 0.5 } else { 0.0 });
            assert_eq!(gain_if(slow, 6000, after, false), if helped == Draw { 0.5 } else { 0.0 });
        }
    }
    // A few poses are not why a million characters take long to compute.
    assert!(gain_if(Compute, 1_000_000, changes[1].1, true) < 0.01);
}
