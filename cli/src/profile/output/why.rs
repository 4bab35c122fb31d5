//! Why the frame of a report's breakdown takes its time, as sentences and tables.

use super::tables::{Table, milliseconds};
use crate::output::{byte_size, grouped};
use crate::profile::advice::{Advice, CHARACTERS_PER_POSE, FIXED_COMPUTE};
use crate::profile::breakdown::{Breakdown, Cost, RigCost};
use crate::profile::report::{Explanation, Report};
use crate::profile::row::Step;

/// In a table. The JSON has them all.
const MOST_RIGS: usize = 10;

pub fn title(frame: &Breakdown) -> String {
    let characters = characters(frame.characters);
    match frame.frame {
        Some(number) => format!("Frame {number}, with {characters}, as states"),
        None => format!("A frame of {characters}, as states"),
    }
}

/// What takes the time and why, and then anything that is amiss.
pub fn causes(
    report: &Report,
    Explanation { breakdown: frame, advice }: &Explanation,
) -> Vec<String> {
    let (step, ms) = (frame.bottleneck, frame.cycled_ms.median);
    let time = if frame.with_draws {
        let share = 100.0 * frame.stages_ms[&step] / frame.stages_ms.values().sum::<f64>();
        let verdict = if ms <= report.budget_ms { "within" } else { "over" };
        let (ms, step) = (milliseconds(ms), step.name());
        format!(
            "It takes {ms} ms, which is {verdict} the budget, and {share:.0}% of that is {step}."
        )
    } else {
        "It is too slow to draw in the time allowed; allow more --seconds to time it.".to_owned()
    };
    let mut lines = vec![format!("{time} {}", cause(report, frame))];
    if (ms > report.budget_ms || !frame.with_draws) && !advice.iter().any(|advice| advice.fits) {
        lines.push("None of the changes that were tried would cut much of that.".to_owned());
    }
    lines.extend((frame.over_budget > 0).then(|| {
        format!(
            "CrowdOptions::pose_budget is spent, so the pose of {} is a shared one, and may look \
             wrong. Try --pose-budget-mib, up to 128, or a larger --pose-error.",
            characters(frame.over_budget)
        )
    }));
    lines.extend((frame.left_out > 0).then(|| {
        format!("Left out as invalid, or for want of a rig: {}.", characters(frame.left_out))
    }));
    lines
}

fn cause(report: &Report, frame: &Breakdown) -> String {
    let Cost { own_poses, upload_bytes, palette_bytes, .. } = frame.cost;
    let poses = |of: fn(&RigCost) -> usize| count(frame.rigs.iter().map(of).sum());
    let (posing, culling) = (CHARACTERS_PER_POSE * own_poses, frame.characters as u64);
    match frame.bottleneck {
        Step::Draw => triangles(report, frame),
        Step::Compute if posing + culling < FIXED_COMPUTE => {
            "With so few characters, that is mostly what the passes cost in any frame.".to_owned()
        }
        Step::Compute if posing > culling => format!(
            "The GPU poses {} singly. Too near to share a pose: {}. Blending layers: {}. With \
             overrides or morph weights: {}.",
            characters(own_poses as usize),
            poses(|rig| rig.near_poses),
            poses(|rig| rig.blending_poses),
            poses(|rig| rig.overridden_poses),
        ),
        Step::Compute => format!(
            "The GPU culls and sorts every character, seen or not, and this view leaves out {}.",
            characters(frame.culled)
        ),
        Step::Pose => format!(
            "The CPU poses those with a whole palette or more than 32 overrides, and uploads {} \
             for them.",
            byte_size(palette_bytes)
        ),
        Step::Record => format!(
            "Draw calls number {}: one for each level, material and part of the rigs in use, and \
             more where blended characters alternate.",
            frame.draw_calls
        ),
        Step::Update | Step::Pack | Step::Map | Step::Transfer => {
            let kinds = frame.uploads.iter().filter(|(_, bytes)| **bytes > 0);
            let kinds = kinds.map(|(name, &bytes)| format!("{name} {}", byte_size(bytes)));
            format!(
                "Everybody is written and uploaded in every frame, which is {}: {}.",
                byte_size(upload_bytes),
                Vec::from_iter(kinds).join(", ")
            )
        }
    }
}

fn triangles(report: &Report, frame: &Breakdown) -> String {
    let levels = frame.rigs.iter().flat_map(|rig| rig.levels.iter().map(move |level| (rig, level)));
    let Some((rig, level)) = levels.max_by_key(|(_, level)| level.triangles) else {
        return "Nobody is in view, so that is the clearing of the picture.".to_owned();
    };
    let is_off = |key: &str| report.setup.settings[key] == "off";
    let remark = if is_off("lod") {
        " Without --no-lod, far characters have fewer."
    } else if is_off("cull") {
        " Without --no-cull, those that cannot be seen have none."
    } else if level.level + 1 >= rig.level_count {
        " It has no coarser level, so draw fewer: pass Occluders if your world hides some."
    } else {
        ""
    };
    format!(
        "It has {} triangles, and {} of them are {}'s level {}, on {}.{remark}",
        grouped(frame.cost.triangles),
        percent(level.triangles, frame),
        rig.name,
        level.level,
        characters(level.drawn),
    )
}

/// The flags of each piece of advice that fits, and what it is and does.
pub fn advice(Explanation { breakdown, advice }: &Explanation) -> Vec<[String; 2]> {
    let line = |Advice { flags, text, cost, .. }: &Advice| {
        let figures = |cost: Cost| {
            [
                ("Triangles", grouped(cost.triangles)),
                ("Own poses", grouped(cost.own_poses)),
                ("Uploads", byte_size(cost.upload_bytes)),
            ]
        };
        let changes = figures(breakdown.cost).into_iter().zip(figures(*cost));
        let changes = (changes.filter(|(from, to)| from != to))
            .map(|((name, from), (_, to))| format!(" {name} go from {from} to {to}."));
        [flags.clone(), text.clone() + &String::from_iter(changes)]
    };
    advice.iter().filter(|advice| advice.fits).map(line).collect()
}

/// Those that have any rows.
pub fn tables(frame: &Breakdown) -> Vec<Table> {
    let all = [by_rig(frame), by_level(frame), by_feature(frame)];
    all.into_iter().filter(|table| table.lines.len() > 1).collect()
}

fn by_rig(frame: &Breakdown) -> Table {
    let mut note = "Near, blending and overridden are why a character has a pose of its own; the \
                    rest share theirs."
        .to_owned();
    if frame.too_small > 0 {
        note += &format!(" Not drawn for falling between pixels: {}.", count(frame.too_small));
    }
    if frame.rigs.len() > MOST_RIGS {
        note += &format!(" --json has all {} rigs.", frame.rigs.len());
    }
    let headings = [
        "rig",
        "characters",
        "drawn",
        "triangles",
        "share",
        "near",
        "blending",
        "overridden",
        "bytes",
    ];
    let rows = frame.rigs.iter().take(MOST_RIGS).map(|rig| {
        [
            rig.name.clone(),
            count(rig.characters),
            count(rig.drawn),
            grouped(rig.triangles),
            percent(rig.triangles, frame),
            count(rig.near_poses),
            count(rig.blending_poses),
            count(rig.overridden_poses),
            byte_size(rig.upload_bytes),
        ]
    });
    Table::of(("By rig", note), headings, rows)
}

fn by_level(frame: &Breakdown) -> Table {
    let rows = frame.rigs.iter().take(MOST_RIGS).flat_map(|rig| {
        rig.levels.iter().map(|level| {
            [
                rig.name.clone(),
                level.level.to_string(),
                count(level.drawn),
                grouped(level.triangles / level.drawn as u64),
                grouped(level.triangles),
                percent(level.triangles, frame),
            ]
        })
    });
    let headings = ["rig", "level", "drawn", "each", "triangles", "share"];
    Table::of(("By level of detail", "Level 0 is the full rig.".to_owned()), headings, rows)
}

fn by_feature(frame: &Breakdown) -> Table {
    let signed = |number: i64, written: fn(u64) -> String| {
        ["-", "", "+"][(number.signum() + 1) as usize].to_owned() + &written(number.unsigned_abs())
    };
    let rows = frame.features.iter().map(|feature| {
        [
            feature.name.name().to_owned(),
            count(feature.characters),
            signed(feature.triangles, grouped),
            signed(feature.own_poses, grouped),
            signed(feature.upload_bytes, byte_size),
        ]
    });
    let note = "What each adds, against the same frame without it.".to_owned();
    Table::of(
        ("By feature", note),
        ["feature", "characters", "triangles", "own poses", "bytes"],
        rows,
    )
}

fn count(number: usize) -> String {
    grouped(number as u64)
}

fn characters(number: usize) -> String {
    format!("{} character{}", count(number), if number == 1 { "" } else { "s" })
}

fn percent(triangles: u64, frame: &Breakdown) -> String {
    format!("{:.0}%", 100.0 * triangles as f64 / frame.cost.triangles.max(1) as f64)
}
