//! The order in which rows are eliminated. A good one keeps the factor as sparse as the matrix.

/// The rows of an n×n symmetric matrix that is non-zero at `pairs`, in the order to eliminate them.
pub(super) fn elimination_order(n: usize, pairs: &[[u32; 2]]) -> Vec<u32> {
    let both_ways = pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]);
    let mut entries: Vec<[u32; 2]> = both_ways.chain((0..n as u32).map(|i| [i, i])).collect();
    entries.sort_unstable();
    entries.dedup();
    let starts: Vec<usize> =
        (0..=n).map(|j| entries.partition_point(|entry| (entry[0] as usize) < j)).collect();
    let rows: Vec<usize> = entries.iter().map(|entry| entry[1] as usize).collect();

    // A row with one neighbour or none fills nothing in, so loose ends go first. Taking them in
    // turn eats a chain from both ends at once, and the processor overlaps the two.
    let mut neighbours: Vec<usize> = starts.windows(2).map(|span| span[1] - span[0] - 1).collect();
    let mut order: Vec<usize> = (0..n).filter(|&j| neighbours[j] <= 1).collect();
    let mut done = 0;
    while let Some(&j) = order.get(done) {
        done += 1;
        for &k in &rows[starts[j]..starts[j + 1]] {
            if neighbours[k] > 1 {
                neighbours[k] -= 1;
                order.extend((neighbours[k] == 1).then_some(k));
            }
        }
    }
    // The rest go by approximate minimum degree.
    let by_degree = amd::order(n, &starts, &rows, &amd::Control::default());
    let by_degree = by_degree.map_or_else(|_| (0..n).collect(), |(order, ..)| order);
    order.extend(by_degree.into_iter().filter(|&j| neighbours[j] > 1));
    order.into_iter().map(|j| j as u32).collect()
}
