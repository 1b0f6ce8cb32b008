//! Which tiles of the Cholesky factor are not zero. It is found once, and holds until a cut.

use super::tile::GROUP;

/// The most tiles in a factor, which then takes 230 MB.
const MOST_TILES: usize = 200_000;

#[derive(Clone, Default)]
pub(super) struct Pattern {
    /// Each particle's place: its group's number times `GROUP`, plus its seat in the group.
    pub place: Vec<usize>,
    /// The places that no particle has.
    pub spare: Vec<usize>,
    /// Column j has the tiles `start[j]..start[j + 1]`, from the diagonal down.
    pub start: Vec<usize>,
    /// The row of each tile.
    pub row: Vec<u32>,
    /// The whole factor would be too large, so all that couples two groups is left out.
    pub only_diagonal: bool,
}

impl Pattern {
    /// For `count` particles that interact in `pairs`, the first of them perhaps in a `grid`.
    pub fn new(count: usize, grid: Option<[usize; 2]>, pairs: &[[u32; 2]]) -> Self {
        let groups = groups(count, grid, pairs);
        let mut group_of = vec![0; count];
        for (number, group) in groups.iter().enumerate() {
            group.iter().for_each(|&i| group_of[i] = number);
        }
        let joined =
            neighbours(groups.len(), pairs.iter().map(|p| p.map(|i| group_of[i as usize])));
        let rank = elimination_order(&joined);

        let mut pattern = Self { place: vec![0; count], start: vec![0], ..Self::default() };
        let mut below = vec![Vec::new(); groups.len()];
        for ((group, joined), &j) in groups.iter().zip(&joined).zip(&rank) {
            group.iter().zip(j * GROUP..).for_each(|(&i, place)| pattern.place[i] = place);
            pattern.spare.extend(j * GROUP + group.len()..(j + 1) * GROUP);
            below[j].extend(joined.iter().map(|&other| rank[other] as u32));
        }
        // Eliminating a group joins all of its later neighbours to the first of them.
        for j in 0..groups.len() {
            let mut rows = std::mem::take(&mut below[j]);
            rows.retain(|&i| i > j as u32);
            rows.sort_unstable();
            rows.dedup();
            if let Some(&first) = rows.first() {
                below[first as usize].extend(&rows);
            }
            pattern.row.push(j as u32);
            pattern.row.extend(rows);
            pattern.start.push(pattern.row.len());
            if pattern.row.len() > MOST_TILES {
                let (start, row) =
                    ((0..=groups.len()).collect(), (0..groups.len() as u32).collect());
                return Self { start, row, only_diagonal: true, ..pattern };
            }
        }
        pattern
    }

    pub fn columns(&self) -> usize {
        self.start.len().saturating_sub(1)
    }

    /// The tile that couples particles `i` and `j`, and their places.
    #[inline(always)]
    pub fn find(&self, i: usize, j: usize) -> Option<(usize, usize, usize)> {
        let (a, b) = (*self.place.get(i)?, *self.place.get(j)?);
        let (row, column) = ((a.max(b) / GROUP) as u32, a.min(b) / GROUP);
        let first = self.start[column];
        let down = self.row[first..self.start[column + 1]].iter().position(|&r| r == row)?;
        Some((first + down, a, b))
    }
}

/// For each of `count` things, itself and all that it is paired with, in order.
fn neighbours(count: usize, pairs: impl Iterator<Item = [usize; 2]>) -> Vec<Vec<usize>> {
    let mut lists: Vec<Vec<usize>> = (0..count).map(|i| vec![i]).collect();
    for [a, b] in pairs {
        for (from, to) in [(a, b), (b, a)] {
            if let Err(at) = lists[from].binary_search(&to) {
                lists[from].insert(at, to);
            }
        }
    }
    lists
}

/// A grid is tiled with 2×2 patches. Elsewhere a group grows from a particle by taking in the one
/// with the most ties to it.
fn groups(count: usize, grid: Option<[usize; 2]>, pairs: &[[u32; 2]]) -> Vec<Vec<usize>> {
    let [columns, rows] = grid.unwrap_or([0, 0]);
    let mut groups = vec![Vec::new(); columns.div_ceil(2) * rows.div_ceil(2)];
    for k in 0..columns * rows {
        groups[k % columns / 2 + k / columns / 2 * columns.div_ceil(2)].push(k);
    }
    if columns * rows == count {
        return groups;
    }
    let ties = neighbours(count, pairs.iter().map(|pair| pair.map(|i| i as usize)));
    let mut taken: Vec<bool> = (0..count).map(|i| i < columns * rows).collect();
    for seed in 0..count {
        let (mut group, mut next) = (Vec::new(), Some(seed).filter(|&i| !taken[i]));
        while let Some(member) = next.filter(|_| group.len() < GROUP) {
            taken[member] = true;
            group.push(member);
            let free = group.iter().flat_map(|&i| &ties[i]).copied().filter(|&i| !taken[i]);
            next = free.min_by_key(|i| {
                group.iter().filter(|&&other| ties[other].binary_search(i).is_err()).count()
            });
        }
        groups.extend(Some(group).filter(|group| !group.is_empty()));
    }
    groups
}

/// The place of each group in an order that keeps the factor sparse: approximate minimum degree.
fn elimination_order(joined: &[Vec<usize>]) -> Vec<usize> {
    let mut starts = vec![0];
    joined.iter().for_each(|list| starts.push(starts[starts.len() - 1] + list.len()));
    amd::order(joined.len(), &starts, &joined.concat(), &amd::Control::default())
        .map_or_else(|_| (0..joined.len()).collect(), |(_, rank, _)| rank)
}
