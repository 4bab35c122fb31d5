//! Kinds of argument that several commands take.

use std::num::NonZero;
use std::path::PathBuf;
use std::str::FromStr;

use throng::LoadOptions;
use throng::replay::{Precision, RigSearch};

// The flags that every command takes.
#[derive(Clone, Copy, clap::Args)]
pub struct Global {
    /// Where characters are posed.
    #[arg(long, global = true, value_enum, default_value_t)]
    pub poses: Poses,
    /// Let a rig read buffers and textures from outside its own folder.
    #[arg(long, global = true)]
    pub allow_outside_folder: bool,
}

impl Global {
    /// Levels of detail take long to make, so only a command that uses them asks for them.
    pub fn load_options(self, levels_of_detail: bool) -> LoadOptions {
        let mut options = LoadOptions::default();
        options.levels_of_detail = levels_of_detail;
        options.allow_outside_folder = self.allow_outside_folder;
        options
    }
}

/// Where characters are posed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Poses {
    /// Palettes computed on the CPU, and uploaded.
    Cpu,
    /// States uploaded, and posed and culled on the GPU.
    #[default]
    Gpu,
}

/// A picture's width and height, written `1280x720`.
#[derive(Debug, Clone, Copy)]
pub struct Size(pub [u32; 2]);

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let side = |text: &str| text.parse().ok().filter(|pixels| (1..=16_384).contains(pixels));
        let sides =
            text.split_once(['x', 'X']).and_then(|(width, height)| side(width).zip(side(height)));
        sides
            .map(|(width, height)| Self([width, height]))
            .ok_or("expected WIDTHxHEIGHT, each from 1 to 16384")
    }
}

/// A finite number of seconds.
pub fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|time: &f64| time.is_finite())
        .ok_or("expected a finite number of seconds")
}

/// A finite number above zero.
pub fn positive(text: &str) -> Result<f64, &'static str> {
    seconds(text).ok().filter(|&number| number > 0.0).ok_or("expected a finite number above zero")
}

/// A share of a whole.
pub fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a number from 0 to 1")
}

/// A number of frames to time.
pub fn frames(text: &str) -> Result<NonZero<u32>, String> {
    text.parse().map_err(|_| format!("expected a whole number from 1 to {}", u32::MAX))
}

/// A live stream's token.
#[derive(clap::Args)]
pub struct Token {
    /// The stream's secret [default: the variable THRONG_TOKEN, which other users cannot see]
    #[arg(long)]
    token: Option<String>,
}

impl Token {
    pub fn get(&self) -> Option<String> {
        let variable = || std::env::var("THRONG_TOKEN").ok().filter(|token| !token.is_empty());
        self.token.clone().or_else(variable)
    }
}

#[derive(Clone, Copy, clap::Args)]
pub struct Rounding {
    /// Keep every bit, instead of rounding binary frames to 1 mm, 0.1°, 1 ms and 1%.
    #[arg(long)]
    lossless: bool,
}

impl Rounding {
    pub fn precision(self) -> Precision {
        if self.lossless { Precision::Lossless } else { Precision::Compact }
    }
}

// How a recording is written.
#[derive(Clone, Copy, clap::Args)]
pub struct Storage {
    #[command(flatten)]
    pub rounding: Rounding,
    /// Put the rigs' files into the output, for sharing.
    #[arg(long)]
    pub embed_rigs: bool,
}

#[derive(Default, clap::Args)]
pub struct RigFolders {
    /// A folder to look in for rigs that a recording or a stream lacks; may be repeated.
    #[arg(long = "rigs", value_name = "DIR")]
    pub folders: Vec<PathBuf>,
}

impl RigFolders {
    pub fn search(&self, options: LoadOptions) -> RigSearch {
        let mut search = RigSearch::default();
        (search.folders, search.options) = (self.folders.clone(), options);
        search
    }
}

/// A number of characters that a crowd can hold.
pub fn characters(text: &str) -> Result<usize, String> {
    let limit = throng::MAX_CHARACTERS;
    match text.parse() {
        Ok(count) if count <= limit => Ok(count),
        Ok(_) => Err(format!("the limit is {limit} characters")),
        Err(error) => Err(format!("{error}")),
    }
}
