//! A knockout's bracket, in which the two best seeds can meet only in the final, the best four only in the
//! semi-finals, and so on. The lines that no bot fills give the best seeds their byes.

/// Returns a seed's line in a bracket of this many stages, counting both from 0. With eight lines the seeds,
/// counted from 1, are in the order 1, 8, 4, 5, 2, 7, 3, 6.
fn line(stages: u32, seed: usize) -> usize {
    let Some(later_stages) = stages.checked_sub(1) else { return 0 };
    let lines = 1 << stages;
    // Each seed of the better half has the upper line of its pairing, against its mirror image.
    if seed < lines / 2 { 2 * line(later_stages, seed) } else { 2 * line(later_stages, lines - 1 - seed) + 1 }
}

/// Returns the position, from the top, of the pairing that a seed has in a stage if it gets there.
pub(super) fn slot(stages: u32, seed: usize, stage: u32) -> usize {
    line(stages, seed) >> (stage + 1)
}

/// Says whether `stage` is the one in which two seeds meet, if both get that far.
pub(super) fn can_meet(stages: u32, seeds: [usize; 2], stage: u32) -> bool {
    let [a, b] = seeds.map(|seed| line(stages, seed));
    (a ^ b) >> stage == 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eight_seeds_take_the_usual_lines() {
        let mut seeds: Vec<usize> = (1..=8).collect();
        seeds.sort_by_key(|seed| line(3, seed - 1));
        assert_eq!(seeds, [1, 8, 4, 5, 2, 7, 3, 6]);
        assert_eq!([0, 1, 2].map(|stage| can_meet(3, [0, 3], stage)), [false, true, false]);
    }
}
