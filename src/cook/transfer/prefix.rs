//! Joint names without the prefixes that tools put before them.

use std::collections::BTreeMap;

/// Each may be followed by a number, as in `mixamorig2` and `Bip001`.
const USUAL: &[&str] = &[
    "mixamorig",
    "armature",
    "skeleton",
    "character",
    "valvebiped",
    "bip",
    "rig",
    "cc",
    "base",
    "def",
    "bind",
    "bn",
    "jnt",
];
/// Most of a skeleton may share one of these, and still it is part of each name.
const SIDES: &[&str] = &["l", "r", "left", "right"];

/// A name's words in lower case, after any namespace and any of the usual prefixes.
pub(crate) fn words(name: &str) -> Vec<String> {
    let name = name.rsplit([':', '|']).next().unwrap_or(name).to_lowercase();
    // three.js drops the colon, and leaves `mixamorigHips`.
    let rest = name.strip_prefix(USUAL[0]).map(|rest| rest.trim_start_matches(char::is_numeric));
    let name = rest.filter(|rest| !rest.is_empty()).unwrap_or(&name);
    let all = Vec::from_iter(name.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()));
    let mut rest = &all[..];
    while rest.first().is_some_and(|word| USUAL.contains(&word.trim_end_matches(char::is_numeric)))
        && is_name(&rest[1..])
    {
        rest = &rest[1..];
    }
    rest.iter().map(|&word| word.to_owned()).collect()
}

/// Takes off the first [`words`] that most of a skeleton's joints share, such as a character's name.
pub(crate) fn strip_shared(joints: &mut [&mut Vec<String>]) {
    // No real prefix has more words, and each costs a pass.
    for _ in 0..8 {
        let is_prefixed = |name: &[String]| name.len() > 1 && is_name(&name[1..]);
        let mut counts = BTreeMap::<&str, usize>::new();
        for name in joints.iter().filter(|name| is_prefixed(name)) {
            *counts.entry(&name[0]).or_default() += 1;
        }
        let is_shared =
            |&(word, count): &(&str, usize)| 2 * count > joints.len() && !SIDES.contains(&word);
        let Some(shared) = counts.into_iter().find(is_shared).map(|(word, _)| word.to_owned())
        else {
            return;
        };
        for name in joints.iter_mut().filter(|name| is_prefixed(name) && name[0] == shared) {
            name.remove(0);
        }
    }
}

/// Whether these words say more than a number and a side.
fn is_name(words: &[impl AsRef<str>]) -> bool {
    let mut words = words.iter().map(AsRef::as_ref);
    words.any(|word| !SIDES.contains(&word) && word.chars().any(char::is_alphabetic))
}
