//! Random choices, all from one seed.

use std::ops::Range;

pub struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn within(&mut self, range: Range<u32>) -> u32 {
        self.0.u32(range)
    }

    pub fn index(&mut self, len: usize) -> usize {
        self.within(0..len as u32) as usize
    }

    pub fn one_in(&mut self, n: u32) -> bool {
        self.within(0..n) == 0
    }

    pub fn flip(&mut self) -> bool {
        self.one_in(2)
    }

    pub fn one_of<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.index(items.len())]
    }

    /// `None` if there is nothing to pick.
    pub fn pick<T>(&mut self, mut items: impl Iterator<Item = T> + Clone) -> Option<T> {
        let count = items.clone().count();
        items.nth(self.index(count.max(1)))
    }

    /// Each of `items` with even chance, and one at least.
    pub fn some<T: Copy, C: FromIterator<T>>(&mut self, items: &[T]) -> C {
        let sure = self.index(items.len().max(1));
        (0..items.len()).filter(|&index| index == sure || self.flip()).map(|it| items[it]).collect()
    }

    pub fn weighted<T: Copy>(&mut self, choices: &[(T, u32)]) -> T {
        let mut roll = self.within(0..choices.iter().map(|choice| choice.1).sum());
        let reached = |choice: &&(T, u32)| roll.checked_sub(choice.1).map(|it| roll = it).is_none();
        choices.iter().find(reached).expect("the roll is below the sum of the weights").0
    }
}
