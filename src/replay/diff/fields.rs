//! How each field is compared.

use std::fmt::Debug;
use std::mem::discriminant;

use glam::{Affine3A, Quat, Vec3};

use super::Tally;
use crate::animation::{CharacterState, Extras, JointChange, JointOverride, Layer};
use crate::replay::{Camera, Lens, Moment};
use crate::rig::{Appearance, ColorId, PartId};

impl Tally {
    pub(super) fn compare_states(&mut self, states: [&CharacterState; 2]) {
        self.positions("position", states.map(|s| s.position));
        self.rotations("rotation", states.map(|s| s.rotation));
        self.shares("scale", states.map(|s| s.scale.to_array()), self.tolerance.scale);
        self.shares("tint", states.map(|s| s.tint.to_array()), self.tolerance.tint);
        self.equal("views", states.map(|s| s.views));
        self.equal("teleported", states.map(|s| s.is_teleported()));
        self.equal("highlighted", states.map(|s| s.is_highlighted()));
        self.equal("ghost", states.map(|s| s.is_ghost()));

        let layers = states.map(CharacterState::layers);
        for layers in self.pairs("clips", layers, |layer| layer.clip.index()) {
            self.times("clips.time", layers.map(Layer::time));
            self.weights("clips.weight", layers.map(Layer::weight));
            self.equal("clips.mask", layers.map(Layer::mask));
            self.equal("clips.additive", layers.map(Layer::is_additive));
            self.equal("clips.looping", layers.map(Layer::is_looping));
            self.equal("clips.backwards", layers.map(Layer::is_backwards));
        }
    }

    pub(super) fn compare_appearances(&mut self, appearances: [Option<Appearance>; 2]) {
        let both = match appearances {
            [Some(a), Some(b)] if a != b => [a, b],
            _ => return self.equal("appearance", appearances.map(|each| each.is_some())),
        };
        self.equal("appearance.parts", both.map(|a| Vec::from_iter(a.shown().map(PartId::index))));
        for color in (0..Appearance::MAX_COLORS).map(ColorId::new) {
            let values = both.map(|each| each.color(color).to_array());
            self.shares("appearance.colors", values, self.tolerance.tint);
        }
        self.equal("appearance.texture_set", both.map(|each| each.texture_set().index()));
    }

    pub(super) fn compare_extras(&mut self, extras: [Option<&Extras>; 2]) {
        if let [None, None] = extras {
            return;
        }
        let extras = extras.map(|extras| extras.unwrap_or(Extras::NONE));
        for morphs in self.pairs("morphs", extras.map(|e| &*e.morph_weights), |m| m.0.index()) {
            self.weights("morphs.weight", morphs.map(|&(_, weight)| weight));
        }
        let overrides = extras.map(|e| &*e.overrides);
        for overrides in self.pairs("overrides", overrides, |each| each.joint.index()) {
            self.compare_overrides(overrides);
        }
        self.equal("palette", extras.map(|e| e.palette.len()));
        for (a, b) in extras[0].palette.iter().zip(&extras[1].palette) {
            let axes = |matrix: &Affine3A| matrix.matrix3.to_cols_array();
            self.shares("palette.axes", [a, b].map(axes), self.tolerance.scale);
            self.positions("palette.translation", [a, b].map(|matrix| matrix.translation.into()));
        }
        self.equal("hidden_meshes", extras.map(|e| &e.hidden_meshes));
        self.shares("user_data", extras.map(|e| e.user_data.to_array()), 0.0);
    }

    fn compare_overrides(&mut self, overrides: [&JointOverride; 2]) {
        use JointChange::{Aim, AimChain, Rotation, Transform, Turn, TwoBoneIk};
        self.weights("overrides.weight", overrides.map(|each| each.weight));
        match overrides.map(|each| each.change) {
            [Transform(a), Transform(b)] => {
                self.positions("overrides.translation", [a.translation, b.translation]);
                self.rotations("overrides.rotation", [a.rotation, b.rotation]);
                let scales = [a.scale.to_array(), b.scale.to_array()];
                self.shares("overrides.scale", scales, self.tolerance.scale);
            }
            [Rotation(a), Rotation(b)] => self.rotations("overrides.rotation", [a, b]),
            [Turn(a), Turn(b)] => self.rotations("overrides.turn", [a, b]),
            [Aim { axis, target }, Aim { axis: other_axis, target: other_target }] => {
                let axes = [axis.to_array(), other_axis.to_array()];
                self.shares("overrides.axis", axes, self.tolerance.rotation);
                self.positions("overrides.target", [target, other_target]);
            }
            [
                AimChain { end, axis, target, max_yaw, max_pitch },
                AimChain {
                    end: other_end,
                    axis: other_axis,
                    target: other_target,
                    max_yaw: other_yaw,
                    max_pitch: other_pitch,
                },
            ] => {
                self.equal("overrides.end", [end.index(), other_end.index()]);
                let axes = [axis.to_array(), other_axis.to_array()];
                self.shares("overrides.axis", axes, self.tolerance.rotation);
                self.positions("overrides.target", [target, other_target]);
                let limits = [[max_yaw, max_pitch], [other_yaw, other_pitch]];
                self.shares("overrides.limits", limits, self.tolerance.rotation);
            }
            [
                TwoBoneIk { middle, end, target, pole },
                TwoBoneIk {
                    middle: other_middle,
                    end: other_end,
                    target: other_target,
                    pole: other_pole,
                },
            ] => {
                self.equal("overrides.middle", [middle.index(), other_middle.index()]);
                self.equal("overrides.end", [end.index(), other_end.index()]);
                self.positions("overrides.target", [target, other_target]);
                self.positions("overrides.pole", [pole, other_pole]);
            }
            changes => self.note("overrides", f64::INFINITY, changes),
        }
    }

    pub(super) fn compare_moments(&mut self, [a, b]: &[Moment; 2], starts: [f64; 2]) {
        /// Subtracting different starts rounds differently.
        const SLACK: f64 = 1e-9;
        let since_start = |tally: &mut Self, field, [a, b]: [f64; 2]| {
            let times = [a - starts[0], b - starts[1]];
            tally.within(field, (times[0] - times[1]).abs(), tally.tolerance.time + SLACK, times);
        };
        since_start(self, "time", [a.time, b.time]);
        let events = [&*a.events, &*b.events];
        for events in self.pairs("events", events, |event| (&event.name, event.character)) {
            since_start(self, "events.time", events.map(|event| event.time));
            self.bytes("events.data", events.map(|event| &*event.data));
        }
        self.bytes("data", [&a.data, &b.data]);
        match [a.camera, b.camera] {
            [Some(a), Some(b)] => self.compare_cameras([a, b]),
            cameras => self.equal("camera", cameras),
        }
    }

    fn compare_cameras(&mut self, cameras: [Camera; 2]) {
        self.positions("camera.position", cameras.map(|camera| camera.position));
        self.rotations("camera.rotation", cameras.map(|camera| camera.rotation));
        self.equal("camera.cut", cameras.map(|camera| camera.cut));
        let lenses = cameras.map(|camera| camera.lens);
        let sizes = lenses.map(|(Lens::Perspective(size) | Lens::Orthographic(size))| [size]);
        let is_same_kind = discriminant(&lenses[0]) == discriminant(&lenses[1]);
        let distance = if is_same_kind { share(sizes) } else { f64::INFINITY };
        self.within("camera", distance, self.tolerance.scale, lenses);
    }

    /// The items of two lists side by side, or none if their keys differ.
    fn pairs<'a, T, K: PartialEq + Debug>(
        &mut self,
        field: &'static str,
        lists: [&'a [T]; 2],
        key: fn(&'a T) -> K,
    ) -> impl Iterator<Item = [&'a T; 2]> + use<'a, T, K> {
        let is_same = lists[0].iter().map(key).eq(lists[1].iter().map(key));
        if !is_same {
            self.equal(field, lists.map(|list| list.iter().map(key).collect::<Vec<K>>()));
        }
        lists[0].iter().zip(lists[1]).map(|(a, b)| [a, b]).filter(move |_| is_same)
    }

    fn bytes(&mut self, field: &'static str, bytes: [&[u8]; 2]) {
        const SHOWN: usize = 16;
        if bytes[0] != bytes[1] {
            let first = bytes[0].iter().zip(bytes[1]).take_while(|(a, b)| a == b).count();
            let shown = bytes.map(|bytes| &bytes[first..bytes.len().min(first + SHOWN)]);
            self.note(field, f64::INFINITY, shown.map(|bytes| BytesFrom(first, bytes)));
        }
    }

    fn positions(&mut self, field: &'static str, [a, b]: [Vec3; 2]) {
        let values = [a.to_array(), b.to_array()];
        let distance = unless_same(values, || a.as_dvec3().distance(b.as_dvec3()));
        self.within(field, distance, self.tolerance.position, values);
    }

    fn rotations(&mut self, field: &'static str, [a, b]: [Quat; 2]) {
        let values = [a.to_array(), b.to_array()];
        let angle = unless_same(values, || {
            let [a, b] = [a, b].map(|quat| quat.as_dquat().normalize());
            // From the chord, since an arc cosine is coarse near zero.
            4.0 * ((a - b).length().min((a + b).length()) / 2.0).asin()
        });
        self.within(field, angle, self.tolerance.rotation, values);
    }

    fn times(&mut self, field: &'static str, [a, b]: [f32; 2]) {
        let distance = unless_same([[a], [b]], || (f64::from(a) - f64::from(b)).abs());
        self.within(field, distance, self.tolerance.time, [a, b]);
    }

    fn weights(&mut self, field: &'static str, weights: [f32; 2]) {
        self.within(field, share(weights.map(|weight| [weight])), self.tolerance.weight, weights);
    }

    fn shares<const N: usize>(&mut self, field: &'static str, values: [[f32; N]; 2], max: f64) {
        self.within(field, share(values), max, values);
    }

    fn within<T: Debug>(&mut self, field: &'static str, distance: f64, max: f64, values: [T; 2]) {
        if distance > max {
            self.note(field, distance, values);
        }
    }
}

/// The largest difference between components, as a share of the larger.
fn share<const N: usize>([a, b]: [[f32; N]; 2]) -> f64 {
    let of_pair = |(a, b): (f32, f32)| {
        unless_same([[a], [b]], || {
            (f64::from(a) - f64::from(b)).abs() / f64::from(a.abs().max(b.abs()))
        })
    };
    a.into_iter().zip(b).map(of_pair).fold(0.0, f64::max)
}

/// Zero if the numbers are the same, NaNs included; infinite if `distance` cannot tell.
fn unless_same<const N: usize>([a, b]: [[f32; N]; 2], distance: impl FnOnce() -> f64) -> f64 {
    if a.iter().zip(b).all(|(&a, b)| a == b || a.is_nan() && b.is_nan()) {
        return 0.0;
    }
    Some(distance()).filter(|distance| !distance.is_nan()).unwrap_or(f64::INFINITY)
}

struct BytesFrom<'a>(usize, &'a [u8]);

impl Debug for BytesFrom<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:02x?} from byte {}", self.1, self.0)
    }
}
