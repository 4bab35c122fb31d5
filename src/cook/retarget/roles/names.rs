//! What the usual names say about a joint.

use super::Role;

/// For each role, the words that end its names, the surest first. Some mean two things: Mixamo's
/// `Shoulder` is a clavicle and its `Leg` a shin, where motion capture means an upper arm and a thigh.
const VOCABULARY: &[(Role, &[&str])] = &[
    (Role::HIPS, &["hips", "pelvis", "hip"]),
    (Role::NECK, &["neck", "necklower", "lowerneck", "necktwist"]),
    (Role::HEAD, &["head"]),
    (Role::SHOULDER, &["clavicle", "collar", "shoulder"]),
    (Role::UPPER_ARM, &["upperarm", "uparm", "armupper", "humerus", "shldr", "arm", "shoulder"]),
    (Role::LOWER_ARM, &["forearm", "lowerarm", "lowarm", "armlower", "radius", "elbow"]),
    (Role::HAND, &["hand", "wrist"]),
    (Role::UPPER_LEG, &["thigh", "upperleg", "upleg", "legupper", "femur", "leg", "hip"]),
    (Role::LOWER_LEG, &["shin", "calf", "lowerleg", "lowleg", "leglower", "tibia", "leg", "knee"]),
    (Role::FOOT, &["foot", "ankle"]),
    (Role::TOES, &["toebase", "toes", "toe", "ball"]),
];
const FINGERS: [&[&str]; 5] =
    [&["thumb"], &["index"], &["middle", "mid"], &["ring"], &["little", "pinky", "pinkie"]];
/// Words that say nothing of where a joint is.
const FILLERS: &[&str] = &["bend", "bind", "bone", "def", "jnt", "joint", "stretch", "x"];
/// Controls, and the machinery behind them.
const DECOYS: &[&str] = &["ik", "fk", "ctrl", "control", "pole", "target", "mch", "org", "tweak"];
const ENDS: &[&str] = &["end", "nub", "leaf", "tip", "site", "top"];
const PALMS: &[&str] = &["metacarpal", "carpal", "palm", "in"];

/// A joint's name, taken apart.
pub(super) struct Name {
    pub side: Option<usize>,
    words: Vec<String>,
    /// The first digit after the word `finger`, by which Biped tells them apart.
    finger: Option<usize>,
    /// The words of the vocabulary that it ends in.
    part: Option<&'static str>,
}

impl Name {
    pub fn new(name: &str) -> Self {
        let mut own = Self { side: None, words: Vec::new(), finger: None, part: None };
        for word in split(name.rsplit([':', '|']).next().unwrap_or(name)) {
            if let Some(digit) = word.chars().next().and_then(|first| first.to_digit(10)) {
                let follows = own.words.last().is_some_and(|last| last == "finger");
                own.finger = own.finger.or(follows.then_some(digit as usize));
                continue;
            }
            let (side, word) = take_side(&word);
            own.side = side.or(own.side);
            if !word.is_empty() && !FILLERS.contains(&word) {
                own.words.push(word.to_owned());
            }
        }
        let ending = |count| own.words[own.words.len().saturating_sub(count)..].concat();
        own.part = known(&ending(2)).or_else(|| known(&ending(1))).filter(|_| !own.has(DECOYS));
        own
    }

    /// How surely it names a role, from 0 for the surest.
    pub fn rank(&self, role: Role) -> Option<usize> {
        let (_, words) = VOCABULARY.iter().find(|(own, _)| *own == role)?;
        words.iter().position(|&word| Some(word) == self.part)
    }

    /// Which finger it starts or continues, from 0 for the thumb. One for all is the middle one.
    pub fn finger(&self) -> Option<usize> {
        let named = |word: &String| FINGERS.iter().position(|names| names.contains(&&**word));
        let unnamed = self.has(&["finger", "fingers"]).then(|| self.finger.unwrap_or(2).min(4));
        let finger = self.words.iter().rev().find_map(named).or(unnamed)?;
        (!self.has(DECOYS) && (finger == 0 || !self.has(PALMS))).then_some(finger)
    }

    /// Whether it only marks where its parent ends.
    pub fn is_end(&self) -> bool {
        self.has(ENDS)
    }

    fn has(&self, words: &[&str]) -> bool {
        self.words.iter().any(|word| words.contains(&&**word))
    }
}

fn known(word: &str) -> Option<&'static str> {
    VOCABULARY.iter().flat_map(|(_, words)| *words).copied().find(|&known| known == word)
}

/// A side that is a word of its own, or is run into a known one, as in `Lefthand` and `lfemur`.
fn take_side(word: &str) -> (Option<usize>, &str) {
    let is_whole = |rest: &&str| {
        let mut fingers = FINGERS.iter().copied().flatten();
        rest.is_empty() || known(rest).is_some() || fingers.any(|finger| finger == rest)
    };
    let mut marks = [(0, "left"), (1, "right"), (0, "l"), (1, "r")].into_iter();
    let sided = marks.find_map(|(side, mark)| {
        let rest = word.strip_prefix(mark).filter(|rest| mark.len() > 1 || is_whole(rest));
        Some((Some(side), rest.or(word.strip_suffix(mark).filter(is_whole))?))
    });
    sided.unwrap_or((None, word))
}

/// Words and numbers, in lower case: `Bip01LUpperArm` is `bip 01 l upper arm`.
fn split(name: &str) -> Vec<String> {
    let letters = Vec::from_iter(name.chars());
    let mut words: Vec<String> = Vec::new();
    for (index, &letter) in letters.iter().enumerate().filter(|(_, c)| c.is_alphanumeric()) {
        let before = index.checked_sub(1).map_or(' ', |before| letters[before]);
        let opens_word = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        let starts = !before.is_alphanumeric()
            || before.is_numeric() != letter.is_numeric()
            || letter.is_uppercase() && (before.is_lowercase() || opens_word);
        match words.last_mut().filter(|_| !starts) {
            Some(word) => word.extend(letter.to_lowercase()),
            None => words.push(letter.to_lowercase().collect()),
        }
    }
    words
}
