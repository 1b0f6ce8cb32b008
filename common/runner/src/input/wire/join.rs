//! Puts the pieces of a line end to end, whatever their order and direction.

use std::collections::BTreeMap;

/// Why the pieces are not one line. Each holds the index of a piece at fault.
pub enum Fault {
    Branch(usize),
    Separate(usize),
}

/// The order of the pieces, each with whether it runs backwards. `ends` numbers the two ends of
/// each piece, and pieces meet where the numbers are equal.
///
/// The line starts at its lowest-numbered free end. A loop starts at its lowest-numbered joint,
/// towards the lower of the two neighbours. One piece alone keeps its direction.
pub fn order(ends: &[[usize; 2]]) -> Result<Vec<(usize, bool)>, Fault> {
    if ends.len() < 2 {
        return Ok(ends.iter().map(|_| (0, false)).collect());
    }
    let mut meeting: BTreeMap<usize, Vec<(usize, bool)>> = BTreeMap::new();
    for (piece, pair) in ends.iter().enumerate() {
        for (&joint, backwards) in pair.iter().zip([false, true]) {
            let leaving = meeting.entry(joint).or_default();
            leaving.push((piece, backwards));
            if leaving.len() > 2 {
                return Err(Fault::Branch(piece));
            }
        }
    }
    let far_end = |(piece, backwards): (usize, bool)| ends[piece][usize::from(!backwards)];
    let start = meeting.iter().min_by_key(|&(&joint, leaving)| (leaving.len(), joint));
    let mut joint = start.map_or(0, |(&joint, _)| joint);
    let mut used = vec![false; ends.len()];
    let mut order = Vec::with_capacity(ends.len());
    while let Some(&next) =
        meeting[&joint].iter().filter(|(piece, _)| !used[*piece]).min_by_key(|&&way| far_end(way))
    {
        used[next.0] = true;
        order.push(next);
        joint = far_end(next);
    }
    used.iter().position(|&used| !used).map_or(Ok(order), |piece| Err(Fault::Separate(piece)))
}

/// The items of all the pieces in that order. Each joint appears once.
pub fn follow<T: Copy>(order: &[(usize, bool)], pieces: &[impl AsRef<[T]>]) -> Vec<T> {
    let mut line = Vec::new();
    for &(piece, backwards) in order {
        let (piece, shared) = (pieces[piece].as_ref(), usize::from(!line.is_empty()));
        if backwards {
            line.extend(piece.iter().rev().skip(shared));
        } else {
            line.extend(piece.iter().skip(shared));
        }
    }
    line
}
