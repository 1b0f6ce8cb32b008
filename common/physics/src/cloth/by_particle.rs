//! Neighbours, and other things of which each particle has a few.

/// A list for each particle, all in one array.
pub(crate) struct ByParticle<T> {
    starts: Vec<usize>,
    items: Vec<T>,
}

impl<T: Copy + Default> ByParticle<T> {
    pub fn new(count: usize, entries: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0; count + 1];
        entries.clone().for_each(|(i, _)| starts[i as usize] += 1);
        (1..=count).for_each(|i| starts[i] += starts[i - 1]);
        let mut items = vec![T::default(); starts[count]];
        entries.for_each(|(i, item)| {
            starts[i as usize] -= 1;
            items[starts[i as usize]] = item;
        });
        Self { starts, items }
    }

    pub fn of(&self, i: usize) -> &[T] {
        &self.items[self.starts[i]..self.starts[i + 1]]
    }
}
