//! Which characters of a run are in each of its draws.

use super::resident::LevelDraw;
use crate::rig::Appearance;
use crate::rig::draws::Condition;

#[derive(Default)]
pub(super) struct MemberLists {
    /// Each list of characters, followed by its start and length.
    pub words: Vec<u32>,
    /// Those of the run in hand that show each part.
    by_part: Vec<Vec<u32>>,
}

impl MemberLists {
    /// Calls `listed` for each draw that has anybody, with the place of its start, and its length.
    /// A character is an index into `appearances`.
    pub fn add<'a>(
        &mut self,
        run: &[u32],
        appearances: &[Appearance],
        draws: impl Iterator<Item = &'a LevelDraw> + Clone,
        mut listed: impl FnMut(&LevelDraw, u32, u32),
    ) {
        if draws.clone().any(|draw| draw.condition.part.is_some()) {
            self.sort_by_part(run, appearances);
        }
        let mut last = None;
        for draw in draws {
            let (_, (place, count)) = match last {
                Some(list @ (condition, _)) if condition == draw.condition => list,
                _ => *last.insert((draw.condition, self.list(run, appearances, draw.condition))),
            };
            if count > 0 {
                listed(draw, place, count);
            }
        }
    }

    /// A character shows few of its rig's parts, so this beats asking each about all.
    fn sort_by_part(&mut self, run: &[u32], appearances: &[Appearance]) {
        self.by_part.resize_with(Appearance::MAX_PARTS, Vec::new);
        self.by_part.iter_mut().for_each(Vec::clear);
        for &character in run {
            let mut parts = appearances[character as usize].parts();
            while parts != 0 {
                self.by_part[parts.trailing_zeros() as usize].push(character);
                parts &= parts - 1;
            }
        }
    }

    fn list(&mut self, run: &[u32], all: &[Appearance], condition: Condition) -> (u32, u32) {
        let showing = condition.part.map_or(run, |part| &self.by_part[part.index()]);
        let start = self.words.len();
        if condition.absent_from_sets == 0 {
            self.words.extend_from_slice(showing);
        } else {
            // Without a branch, which random appearances would make unpredictable.
            self.words.resize(start + showing.len(), 0);
            let mut end = start;
            for &character in showing {
                let set = all[character as usize].texture_set().index() % 32;
                self.words[end] = character;
                end += (!condition.absent_from_sets >> set & 1) as usize;
            }
            self.words.truncate(end);
        }
        let [start, end] = [start, self.words.len()].map(|place| place as u32);
        self.words.extend([start, end - start]);
        (end, end - start)
    }
}
