//! The words of a BVH file, and the lines that they are on.

use std::fmt::Display;
use std::str::FromStr;

use crate::import::shortened;
use crate::rig::RigError;

/// What is left to read.
#[derive(Clone)]
pub(super) struct Text<'a> {
    rest: &'a str,
    /// Of the last word read, from 1.
    line: usize,
}

impl<'a> Text<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text.trim_end(), line: 1 }
    }

    /// Against the line of the last word read.
    pub fn error(&self, cause: impl Display) -> RigError {
        RigError::invalid(self.place(), cause)
    }

    pub fn place(&self) -> String {
        format!("line {}", self.line)
    }

    /// A brace or a colon is a word of its own. Empty at the end of the file.
    pub fn word(&mut self) -> &'a str {
        self.skip_space();
        let is_mark = |c: char| matches!(c, '{' | '}' | ':');
        match self.rest.starts_with(is_mark) {
            true => self.take(1),
            false => self.until(|c| c.is_whitespace() || is_mark(c)),
        }
    }

    /// Reads `word`, in any case, if it comes next.
    pub fn accept(&mut self, word: &str) -> bool {
        let mut ahead = self.clone();
        let found = ahead.word().eq_ignore_ascii_case(word);
        if found {
            *self = ahead;
        }
        found
    }

    pub fn expect(&mut self, word: &str) -> Result<(), RigError> {
        if self.accept(word) { Ok(()) } else { Err(self.unexpected(format_args!("`{word}`"))) }
    }

    /// Says that the next word is not what was `wanted`.
    pub fn unexpected(&mut self, wanted: impl Display) -> RigError {
        match self.word() {
            "" => self.error(format_args!("the file is cut short: expected {wanted}")),
            word => self.error(format_args!("expected {wanted}, not {:?}", shortened(word))),
        }
    }

    /// The next word as a value that `is_sound`, or an error that says what was `wanted`.
    pub fn value<T: FromStr>(
        &mut self,
        wanted: &str,
        is_sound: impl Fn(&T) -> bool,
    ) -> Result<T, RigError> {
        let mut before = self.clone();
        self.word().parse().ok().filter(is_sound).ok_or_else(|| before.unexpected(wanted))
    }

    /// A whole number up to `most`, which may be written as `3.0`.
    pub fn count(&mut self, wanted: &str, most: usize) -> Result<usize, RigError> {
        let is_sound = |count: &f64| count.fract() == 0.0 && (0.0..=most as f64).contains(count);
        self.value(wanted, is_sound).map(|count| count as usize)
    }

    pub fn number(&mut self) -> Result<f32, RigError> {
        self.value("a finite number such as -1.5", |number: &f32| number.is_finite())
    }

    /// The rest of the line, up to any brace. It may hold spaces.
    pub fn name(&mut self) -> &'a str {
        shortened(self.until(|c| matches!(c, '\n' | '\r' | '{')).trim())
    }

    /// The next line that is not blank.
    pub fn line(&mut self) -> Option<Self> {
        self.skip_space();
        let rest = self.until(|c| matches!(c, '\n' | '\r'));
        (!rest.is_empty()).then_some(Self { rest, line: self.line })
    }

    pub fn count_words(&self) -> usize {
        self.rest.split_whitespace().count()
    }

    fn skip_space(&mut self) {
        let space = self.until(|c| !c.is_whitespace());
        self.line += space.matches(['\n', '\r']).count() - space.matches("\r\n").count();
    }

    fn until(&mut self, is_end: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(is_end).unwrap_or(self.rest.len()))
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        taken
    }
}
