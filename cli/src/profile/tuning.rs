//! The flags that try what a profile advises.

use std::collections::BTreeMap;

use throng::CrowdOptions;

use super::feature::Feature;
use crate::args;
use crate::scene::SceneArgs;

#[derive(clap::Args)]
pub struct TuningArgs {
    /// Measure and explain only this frame of a recording, counting from 0.
    #[arg(long, value_name = "K")]
    pub frame: Option<usize>,
    /// Take a feature away from a recording's characters; may be repeated.
    #[arg(long, value_name = "FEATURE", value_enum)]
    pub without: Vec<Feature>,
    /// How far a level of detail may stray from the full rig [default: 1]
    #[arg(long, value_name = "PIXELS", conflicts_with = "no_lod", value_parser = pixels)]
    level_error: Option<f32>,
    /// How far a shared pose may stray from a character's own [default: 1]
    #[arg(long, value_name = "PIXELS", value_parser = pixels)]
    pose_error: Option<f32>,
    /// GPU memory for poses [default: 64]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u8).range(1..=128))]
    pose_budget_mib: Option<u8>,
    /// The share of the retained population that is set anew in each frame [default: 0.02]
    #[arg(long, value_name = "SHARE", value_parser = args::share)]
    changing: Option<f64>,
}

fn pixels(text: &str) -> Result<f32, &'static str> {
    let number = text.parse().ok().filter(|pixels: &f32| pixels.is_finite() && *pixels >= 0.0);
    number.ok_or("expected a finite number of pixels, zero or more")
}

impl TuningArgs {
    pub fn changing(&self) -> f64 {
        self.changing.unwrap_or(0.02)
    }

    pub fn crowd_options(&self, scene: &SceneArgs) -> CrowdOptions {
        let mut options = scene.crowd_options();
        options.level_error = self.level_error.unwrap_or(options.level_error);
        options.pose_error = self.pose_error.unwrap_or(options.pose_error);
        options.pose_budget =
            self.pose_budget_mib.map_or(options.pose_budget, |mib| usize::from(mib) << 20);
        options
    }

    /// Only those that were given, so that a baseline from before they existed means the same.
    pub fn settings(&self) -> BTreeMap<String, String> {
        let mut without = Vec::from_iter(self.without.iter().map(|feature| feature.name()));
        without.sort_unstable();
        without.dedup();
        let all = [
            ("frame", self.frame.map(|it| it.to_string())),
            ("without", (!without.is_empty()).then(|| without.join("+"))),
            ("level-error", self.level_error.map(|it| it.to_string())),
            ("pose-error", self.pose_error.map(|it| it.to_string())),
            ("pose-budget-mib", self.pose_budget_mib.map(|it| it.to_string())),
            ("changing", self.changing.map(|it| it.to_string())),
        ];
        all.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
    }
}
