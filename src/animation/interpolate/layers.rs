//! One character's layers, between two frames.

use crate::animation::stack::LayerStack;
use crate::animation::{Layer, MAX_LAYERS};
use crate::rig::Rig;

/// The seconds that a layer has played to get from `from` to `to`; negative going backwards. `None`
/// if playing cannot have taken it there: it is another clip, or it has started again.
#[inline(always)]
fn played(rig: &Rig, from: &Layer, to: &Layer) -> Option<f32> {
    if (from.clip, from.mask(), from.is_additive()) != (to.clip, to.mask(), to.is_additive()) {
        return None;
    }
    let direction = if to.is_backwards() { -1.0 } else { 1.0 };
    let ahead = (to.time - from.time) * direction;
    let lap = if to.is_looping() { rig.clips()[to.clip.index()].duration() } else { 0.0 };
    let ahead = if ahead < 0.0 { ahead + lap } else { ahead };
    (0.0..f32::INFINITY).contains(&ahead).then_some(ahead * direction)
}

/// The layer `t` of the way, if `from` has played on into `to`. Both must fit `rig`.
#[inline(always)]
fn between(rig: &Rig, from: &Layer, to: &Layer, t: f32) -> Option<Layer> {
    let played = played(rig, from, to)?;
    let mut time = from.time + played * t;
    if (to.time < from.time) != to.is_backwards() && played != 0.0 {
        // It has wrapped; past that point, count back from where it arrives.
        let duration = rig.clips()[to.clip.index()].duration();
        if !(0.0..duration).contains(&time) {
            time = to.time - played * (1.0 - t);
        }
    }
    Some(to.with_time(time).with_weight(from.weight + (to.weight - from.weight) * t))
}

/// Writes the usual case to `out`: the same clips in the same order, none of them twice, at weights
/// of the same sum. Otherwise it returns `None`, and leaves `out` to be overwritten.
#[inline(always)]
pub(super) fn play_on(
    rig: &Rig,
    from: &[Layer],
    to: &[Layer],
    t: f32,
    out: &mut [Layer],
) -> Option<()> {
    if from.len() != to.len() {
        return None;
    }
    let mut drift = 0.0;
    for (index, ((start, end), place)) in from.iter().zip(to).zip(out).enumerate() {
        let is_usual = |layer: &Layer| (0.0..=1.0).contains(&layer.weight);
        if !is_usual(start)
            || !is_usual(end)
            || to[..index].iter().any(|other| other.clip == end.clip)
        {
            return None;
        }
        drift += if end.is_overlay() { 0.0 } else { end.weight - start.weight };
        *place = between(rig, start, end, t)?;
    }
    (drift.abs() < 1e-5).then_some(())
}

/// Layers that both ends have play on; the others fade out or in.
#[inline(never)]
pub(super) fn mix(rig: &Rig, from: &[Layer], to: &[Layer], t: f32) -> LayerStack {
    let sources = pair_up(rig, from, to);
    let (from_total, to_total) = (plain_total(from), plain_total(to));
    let mut stack = LayerStack::new();
    // Overlays apply in order, so each that is leaving keeps its place among those that stay.
    let mut leaving = (0..from.len()).filter(|&i| !sources.contains(&Some(i))).peekable();
    let fade = |layer: Layer, by: f32| layer.with_weight(layer.weight * by);
    for (end, source) in to.iter().zip(sources) {
        while let Some(index) = leaving.next_if(|&index| Some(index) < source) {
            stack.push(fade(normalised(&from[index], from_total), 1.0 - t));
        }
        let end = normalised(end, to_total);
        let start = source.map(|index| normalised(&from[index], from_total));
        stack.push(start.and_then(|start| between(rig, &start, &end, t)).unwrap_or(fade(end, t)));
    }
    leaving.for_each(|index| stack.push(fade(normalised(&from[index], from_total), 1.0 - t)));
    stack
}

/// For each layer of `to`, the one of `from` that became it. A clip that fades into itself is there
/// twice, so the nearest in time pair up first.
fn pair_up(rig: &Rig, from: &[Layer], to: &[Layer]) -> [Option<usize>; MAX_LAYERS] {
    let mut candidates = [(0.0, 0_u8, 0_u8); MAX_LAYERS * MAX_LAYERS];
    let mut count = 0;
    for (source, start) in (0..).zip(from) {
        for (target, end) in (0..).zip(to) {
            if let Some(seconds) = played(rig, start, end) {
                candidates[count] = (seconds.abs(), source, target);
                count += 1;
            }
        }
    }
    candidates[..count].sort_unstable_by(|a, b| a.0.total_cmp(&b.0));

    let mut sources = [None; MAX_LAYERS];
    for &(_, source, target) in &candidates[..count] {
        if !sources.contains(&Some(source.into())) {
            sources[usize::from(target)].get_or_insert(source.into());
        }
    }
    sources
}

fn plain_total(layers: &[Layer]) -> f32 {
    let plain = layers.iter().filter(|layer| !layer.is_overlay());
    plain.map(|layer| layer.weight.max(0.0)).sum::<f32>().clamp(f32::MIN_POSITIVE, f32::MAX)
}

/// With the weight that it has in effect.
fn normalised(layer: &Layer, plain_total: f32) -> Layer {
    let total = if layer.is_overlay() { 1.0 } else { plain_total };
    layer.with_weight((layer.weight / total).clamp(0.0, 1.0))
}
