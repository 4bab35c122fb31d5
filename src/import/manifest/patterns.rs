//! Names with wildcards.

use std::collections::BTreeSet;

use super::at;
use crate::rig::RigError;
use crate::rig::error::find;

/// The names that match, each once.
pub(super) fn select<'a>(
    key: &str,
    kind: &'static str,
    patterns: &[String],
    names: impl Iterator<Item = &'a str>,
) -> Result<Vec<String>, RigError> {
    let names = BTreeSet::from_iter(names);
    check_patterns(key, kind, patterns, names.iter().copied())?;
    Ok(names.into_iter().filter(|name| any_matches(patterns, name)).map(str::to_owned).collect())
}

/// A pattern that matches nothing is a typing mistake.
pub(super) fn check_patterns<'a>(
    key: &str,
    kind: &'static str,
    patterns: &[String],
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<(), RigError> {
    let unmatched = patterns.iter().find(|p| !names.clone().any(|name| matches(p, name)));
    unmatched.map_or(Ok(()), |pattern| find(kind, pattern, names).map(drop).map_err(at(key)))
}

pub(super) fn any_matches(patterns: &[String], name: &str) -> bool {
    patterns.iter().any(|pattern| matches(pattern, name))
}

/// `*` stands for any run of characters.
fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = name.strip_prefix(start).and_then(|name| name.strip_suffix(end));
    let skip_to = |name: &str, part| name.find(part).map(|at| at + str::len(part));
    between.is_some_and(|between| {
        middle
            .split('*')
            .try_fold(0, |at, part| Some(at + skip_to(&between[at..], part)?))
            .is_some()
    })
}
