//! Kinds of argument that several commands take.

use std::num::NonZero;
use std::str::FromStr;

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

/// A number of characters that a crowd can hold.
pub fn characters(text: &str) -> Result<usize, String> {
    let limit = throng::MAX_CHARACTERS;
    match text.parse() {
        Ok(count) if count <= limit => Ok(count),
        Ok(_) => Err(format!("the limit is {limit} characters")),
        Err(error) => Err(format!("{error}")),
    }
}
