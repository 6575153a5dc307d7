//! The schedule's shape, and the statistics against known figures and seeded simulations.

use std::collections::HashSet;

use outflank_engines::catalog;
use outflank_rules::game::rng::Rng;

use super::Tournament;
use super::formats::schedule::Schedule;
use super::sequential_test::SequentialTest;
use crate::statistics::bradley_terry::joint_ratings;
use crate::statistics::elo::{EloEstimate, Sample, expected_score};
use crate::wire::tournament::{SprtSpec, Verdict};
use crate::wire::{Limits, json};

fn game_by_game(wins: u32, draws: u32, losses: u32) -> Sample {
    let mut sample = Sample::default();
    for (count, points) in [(wins, 1.0), (draws, 0.5), (losses, 0.0)] {
        (0..count).for_each(|_| sample.add_round(1, points));
    }
    sample
}

fn sprt(elo0: f64, elo1: f64) -> SequentialTest {
    SequentialTest::new(SprtSpec { elo0, elo1, alpha: None, beta: None }).unwrap()
}

/// A round with some draws, whose opening favours one colour, for a bot that leads by `elo`.
fn play_round(sample: &mut Sample, elo: f64, rng: &mut Rng) {
    let score = expected_score(elo);
    let room = score.min(1.0 - score);
    let bias = 0.8 * room * rng.unit();
    let draws = 0.3 * room;

    let mut game = |score: f64| match rng.unit() {
        luck if luck < draws => 0.5,
        luck => f64::from(luck < score + draws / 2.0),
    };
    sample.add_round(2, game(score + bias) + game(score - bias));
}

fn play_match(rounds: u32, elo: f64, rng: &mut Rng) -> Sample {
    let mut sample = Sample::default();
    (0..rounds).for_each(|_| play_round(&mut sample, elo, rng));
    sample
}

fn covers(rating: EloEstimate, elo: f64) -> bool {
    rating.low <= elo && elo <= rating.high
}

#[test]
fn a_round_robin_has_each_pair_once_and_lets_all_bots_play_at_the_same_time() {
    for bots in 2..12 {
        let schedule = Schedule::round_robin(bots);
        assert_eq!(schedule.pairs.iter().collect::<HashSet<_>>().len(), bots * (bots - 1) / 2);
        for session in schedule.pairs.chunks(bots / 2) {
            assert_eq!(session.iter().flatten().collect::<HashSet<_>>().len(), bots / 2 * 2);
        }
        let rounds = (0..2).flat_map(|round| (0..schedule.pairs.len()).map(move |pair| (pair, round)));
        for (index, fixture) in rounds.flat_map(|(pair, round)| schedule.round(pair, round)).enumerate() {
            assert_eq!([fixture.index, schedule.find(fixture.key()).unwrap().index], [index; 2]);
        }
    }
}

#[test]
fn a_known_match_gives_the_known_figures() {
    let sample = game_by_game(880, 1863, 759);
    let rating = sample.rating();
    let llr = sprt(0.0, 5.0).judge(&sample).llr;
    assert_eq!(
        format!("{:.1} ± {:.1}, {llr:.2}", rating.elo, (rating.high - rating.low) / 2.0),
        "12.0 ± 7.9, 2.95"
    );
}

#[test]
fn extreme_matches_give_finite_figures_and_real_intervals() {
    for (wins, draws, losses) in [(0, 0, 20), (20, 0, 0), (0, 20, 0), (0, 0, 0), (50_000, 0, 0)] {
        let sample = game_by_game(wins, draws, losses);
        assert!(sprt(-1500.0, -500.0).judge(&sample).llr.is_finite());
        for EloEstimate { elo, low, high } in
            joint_ratings(2, &[([0, 1], sample)], None).into_iter().chain([sample.rating()])
        {
            assert!(
                low.is_finite() && high.is_finite() && low < elo && elo < high,
                "{wins}-{draws}-{losses}"
            );
        }
    }
    assert!(game_by_game(20, 0, 0).rating().low > 100.0);
}

#[test]
fn pair_intervals_cover_about_95_percent() {
    let mut rng = Rng::new(1);
    for (rounds, elo) in [(10, 0.0), (25, 100.0), (100, 30.0), (100, 300.0)] {
        let covered = (0..2000).filter(|_| covers(play_match(rounds, elo, &mut rng).rating(), elo)).count();
        assert!((1870..=1960).contains(&covered), "{covered} of 2000 at {rounds} rounds and {elo} Elo");
    }
}

#[test]
fn joint_intervals_cover_about_95_percent() {
    let mut rng = Rng::new(2);
    let truth = [-250.0, -100.0, -20.0, 30.0, 120.0, 220.0];
    let [round_robin, gauntlet] =
        [Schedule::round_robin, Schedule::gauntlet].map(|format| format(truth.len()).pairs);
    for (schedule, rounds) in [(&round_robin, 5), (&round_robin, 40), (&gauntlet, 40)] {
        let mut covered = 0;
        for _ in 0..400 {
            let play = |[a, b]: [usize; 2]| ([a, b], play_match(rounds, truth[a] - truth[b], &mut rng));
            let pairs: Vec<_> = schedule.iter().copied().map(play).collect();
            covered += joint_ratings(truth.len(), &pairs, None)
                .into_iter()
                .zip(truth)
                .filter(|&(rating, elo)| covers(rating, elo))
                .count();
        }
        assert!(
            (2230..=2350).contains(&covered),
            "{covered} of 2400 with {} pairs and {rounds} rounds",
            schedule.len()
        );
    }
}

#[test]
fn the_sequential_test_keeps_its_error_rates() {
    let mut rng = Rng::new(3);
    for (elo0, elo1) in [(0.0, 20.0), (0.0, 100.0), (-50.0, 200.0)] {
        for (truth, wrong) in [(elo0, Verdict::H1), (elo1, Verdict::H0)] {
            let test = sprt(elo0, elo1);
            let mut errors = 0;
            for _ in 0..2000 {
                let mut sample = Sample::default();
                while test.judge(&sample).verdict == Verdict::Undecided {
                    play_round(&mut sample, truth, &mut rng);
                }
                errors += u32::from(test.judge(&sample).verdict == wrong);
            }
            // 5% is 100, with a standard deviation of 10.
            assert!(errors <= 125, "{errors} of 2000 for {elo0} to {elo1}, at {truth}");
        }
    }
}

#[test]
fn by_default_the_warm_up_outlasts_a_free_host_that_takes_a_minute_to_wake() {
    let request = br#"{"bots": [{"url": "https://bot.invalid/"}, {"level": 0}]}"#;
    let request = json::read(request).unwrap();
    let tournament = Tournament::new(request, catalog::DEFAULT, &Limits::COMMAND_LINE).unwrap();
    assert!(tournament.plan.clock.warm_up.longest().as_secs() > 60);
}
