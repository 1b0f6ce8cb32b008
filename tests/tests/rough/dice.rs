//! Seeded chance, and a harness that names the seed that panicked or hung.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// The SplitMix64 generator.
pub struct Dice(u64);

impl Dice {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((z ^ (z >> 31)) % limit as u64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.below(1 << 30) as f64 / f64::from(1 << 30)
    }

    pub fn pick<T: Clone>(&mut self, all: &[T]) -> T {
        all[self.below(all.len())].clone()
    }
}

/// Tries `property` with `count` seeds. It returns whether the seed gave it anything to check,
/// which at least a `share` of them must.
///
/// `SEEDS=0..100000` makes a longer search, and `SEEDS=41..42` repeats one seed.
pub fn for_seeds(count: u64, share: f64, property: fn(&mut Dice) -> bool) {
    let seeds = std::env::var("SEEDS").map_or(0..count, |text| {
        let (first, end) = text.split_once("..").expect("SEEDS is a range");
        first.parse().unwrap()..end.parse().unwrap()
    });
    let (mut failed, mut checked) = (Vec::new(), 0);
    for seed in seeds.clone() {
        let (done, wait) = mpsc::channel();
        let thread = std::thread::Builder::new().name(format!("seed {seed}"));
        thread.spawn(move || done.send(property(&mut Dice(seed)))).unwrap();
        // A seed takes milliseconds, so no machine is this slow.
        match wait.recv_timeout(Duration::from_secs(120)) {
            Ok(useful) => checked += u32::from(useful),
            Err(RecvTimeoutError::Disconnected) => failed.push(seed),
            Err(RecvTimeoutError::Timeout) => panic!("seed {seed} hangs"),
        }
    }
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
    let least = (share * seeds.count() as f64).floor();
    assert!(f64::from(checked) >= least, "only {checked} seeds checked anything");
}
