//! Seeded simulations of bots that repeat their games, from few openings.
//!
//! Each match draws its openings afresh, so the true lead is the mean over all the openings that might have
//! been drawn. Run the tests with `--nocapture` to see their counts.

use std::collections::HashMap;

use outflank_rules::game::Side;
use outflank_rules::game::rng::Rng;

use super::bradley_terry::joint_ratings;
use super::elo::{ELO_PER_LOG_ODDS, EloEstimate, Sample, expected_score};
use super::evidence::{Evidence, Observation};
use super::posterior::Posterior;
use super::sprt::Sprt;

const OPENINGS: [usize; 4] = [1, 2, 5, 20];

/// How a pair of bots plays.
#[derive(Clone, Copy)]
struct Habits {
    name: &'static str,
    /// The chance that a game follows the pair's usual line for its opening and colours, with Black and with
    /// White. Any other game is new.
    usual: [f64; 2],
    /// The chance that the first bot forfeits at its first move.
    forfeits: f64,
}

const HABITS: [Habits; 8] = [
    Habits { name: "never repeat", usual: [0.0; 2], forfeits: 0.0 },
    Habits { name: "deterministic", usual: [1.0; 2], forfeits: 0.0 },
    Habits { name: "95% usual", usual: [0.95; 2], forfeits: 0.0 },
    Habits { name: "50% usual", usual: [0.5; 2], forfeits: 0.0 },
    Habits { name: "usual as Black", usual: [1.0, 0.0], forfeits: 0.0 },
    Habits { name: "70% forfeits", usual: [0.0; 2], forfeits: 0.7 },
    Habits { name: "deterministic, 10% forfeits", usual: [1.0; 2], forfeits: 0.1 },
    Habits { name: "deterministic, 70% forfeits", usual: [1.0; 2], forfeits: 0.7 },
];

impl Habits {
    /// Returns the first bot's true lead, if it takes `score` of the games that it plays out.
    fn lead(self, score: f64) -> f64 {
        let score = score * (1.0 - self.forfeits);
        ELO_PER_LOG_ODDS * (score / (1.0 - score)).ln()
    }
}

struct Match {
    habits: Habits,
    /// The first bot's mean score in the games that it plays out.
    score: f64,
    /// The usual games of each opening.
    usual: Vec<[Observation; 2]>,
    rounds: usize,
    evidence: Evidence,
    /// Every game, as if all were independent.
    unweighted: Sample,
}

impl Match {
    fn new(habits: Habits, score: f64, openings: usize, rng: &mut Rng) -> Match {
        let usual = (0..openings).map(|_| Side::BOTH.map(|side| new_game(side, score, rng))).collect();
        Match {
            habits,
            score,
            usual,
            rounds: 0,
            evidence: Evidence::default(),
            unweighted: Sample::default(),
        }
    }

    fn play_round(&mut self, rng: &mut Rng) {
        let opening = self.rounds % self.usual.len();
        let games = [0, 1].map(|colour| {
            let usual = self.usual[opening][colour];
            if rng.unit() < self.habits.forfeits {
                Observation { half_points: 0, fingerprint: !usual.fingerprint, is_forfeit: true, ..usual }
            } else if rng.unit() < self.habits.usual[colour] {
                usual
            } else {
                new_game(usual.side, self.score, rng)
            }
        });
        self.rounds += 1;
        self.evidence.add_round(opening as u64, &games);
        self.unweighted.add_round(2, f64::from(games[0].half_points + games[1].half_points) / 2.0);
    }

    fn play(&mut self, rounds: usize, rng: &mut Rng) -> Sample {
        (0..rounds).for_each(|_| self.play_round(rng));
        self.evidence.sample()
    }
}

/// Plays a game that has not been seen before, in which draws are possible and Black has an edge.
fn new_game(side: Side, score: f64, rng: &mut Rng) -> Observation {
    let room = score.min(1.0 - score);
    let score = score + room * if side == Side::Black { 0.1 } else { -0.1 };
    let luck = rng.unit();
    let half_points = u32::from(luck < score - 0.05 * room) + u32::from(luck < score + 0.05 * room);
    Observation { side, half_points, fingerprint: rng.unit().to_bits(), is_forfeit: false }
}

fn covers(rating: EloEstimate, elo: f64) -> bool {
    rating.low <= elo && elo <= rating.high
}

fn assert_close(a: f64, b: f64, what: &str) {
    assert!((a - b).abs() < 1e-9, "{what}: {a} is not {b}");
}

#[test]
fn repeats_never_move_the_score() {
    let mut rng = Rng::new(1);
    for habits in HABITS {
        for openings in OPENINGS {
            let mut played = Match::new(habits, 0.8, openings, &mut rng);
            let sample = played.play(100, &mut rng);
            assert_close(sample.points / sample.games, played.unweighted.points / 200.0, habits.name);
            if habits.usual == [0.0; 2] {
                assert_close(sample.games, 200.0, habits.name);
            }
        }
    }
}

#[test]
fn a_deterministic_pair_adds_nothing_after_one_round_from_each_opening() {
    let mut rng = Rng::new(2);
    let sprt = Sprt::new(0.0, 100.0, 0.05, 0.05);
    for openings in OPENINGS {
        let mut played = Match::new(HABITS[1], 0.6, openings, &mut rng);
        let once = played.play(openings, &mut rng);
        for _ in 0..50 {
            let again = played.play(1, &mut rng);
            assert_close(again.rating().low, once.rating().low, "the low end");
            assert_close(again.rating().high, once.rating().high, "the high end");
            assert_close(sprt.log_likelihood_ratio(&again), sprt.log_likelihood_ratio(&once), "the LLR");
        }
        assert_eq!(played.evidence.distinct_games() as usize, 2 * openings);
    }
}

#[test]
fn openings_that_lead_to_the_same_games_count_as_one() {
    let mut rng = Rng::new(3);
    let games = Side::BOTH.map(|side| new_game(side, 0.5, &mut rng));
    let mut evidence = Evidence::default();
    (0..10).for_each(|round| evidence.add_round(round % 4, &games));
    assert_close(evidence.sample().games, 2.0, "the games");
}

#[test]
fn one_odd_game_does_not_make_all_the_repeats_count() {
    let mut rng = Rng::new(4);
    for is_forfeit in [false, true] {
        let mut played = Match::new(HABITS[1], 0.5, 1, &mut rng);
        played.play(100, &mut rng);
        let odd = Observation { is_forfeit, ..new_game(Side::Black, 0.5, &mut rng) };
        played.evidence.add_round(0, &[odd, played.usual[0][1]]);
        assert!((2.0..2.1).contains(&played.evidence.sample().games));
    }
}

#[test]
fn pair_intervals_cover_about_95_percent_from_few_openings() {
    let mut rng = Rng::new(5);
    for habits in HABITS {
        let counts = OPENINGS.map(|openings| {
            let is_covered = |_: &u32| {
                let score = 0.3 + 0.5 * rng.unit();
                let sample = Match::new(habits, score, openings, &mut rng).play(100, &mut rng);
                covers(sample.rating(), habits.lead(score))
            };
            (0..1000).filter(is_covered).count()
        });
        println!("pair, {}: {counts:?} of 1000", habits.name);
        // Two or four games have so few outcomes that an interval must hold the truth more often.
        assert!(counts.iter().all(|&count| count >= 925) && counts[3] <= 980, "{}: {counts:?}", habits.name);
    }
}

/// Games that never repeat are taken for independent. Where such bots are better from some openings than from
/// others, the interval is therefore for the lead from the openings that were played.
#[test]
fn without_repeats_the_interval_is_for_the_openings_that_were_played() {
    let mut rng = Rng::new(8);
    let counts = OPENINGS.map(|openings| {
        let is_covered = |_: &u32| {
            let scores: Vec<f64> = (0..openings).map(|_| 0.4 + 0.3 * rng.unit()).collect();
            let mut evidence = Evidence::default();
            for opening in (0..openings).cycle().take(100) {
                let games = Side::BOTH.map(|side| new_game(side, scores[opening], &mut rng));
                evidence.add_round(opening as u64, &games);
            }
            covers(evidence.sample().rating(), HABITS[0].lead(scores.iter().sum::<f64>() / openings as f64))
        };
        (0..1000).filter(is_covered).count()
    });
    println!("pair, uneven openings: {counts:?} of 1000");
    assert!(counts.iter().all(|count| (925..=980).contains(count)), "{counts:?}");
}

#[test]
fn joint_intervals_cover_about_95_percent_from_few_openings() {
    let mut rng = Rng::new(6);
    // The first bot is so much the weakest that it has this rating even if it forfeits most of its games.
    let truth = [-250.0, -30.0, 40.0, 90.0, 150.0];
    for habits in HABITS {
        let counts = OPENINGS.map(|openings| {
            let mut covered = 0;
            for _ in 0..200 {
                let play = |[a, b]: [usize; 2]| {
                    let habits = if a == 0 { habits } else { Habits { forfeits: 0.0, ..habits } };
                    let score = expected_score(truth[a] - truth[b]) / (1.0 - habits.forfeits);
                    ([a, b], Match::new(habits, score, openings, &mut rng).play(40, &mut rng))
                };
                let pairs: Vec<_> = (0..5).flat_map(|a| (a + 1..5).map(move |b| [a, b])).map(play).collect();
                let ratings = joint_ratings(truth.len(), &pairs, None).into_iter().zip(truth);
                covered += ratings.filter(|&(rating, elo)| covers(rating, elo)).count();
            }
            covered
        });
        println!("joint, {}: {counts:?} of 1000", habits.name);
        assert!(counts.iter().all(|&count| count >= 925) && counts[3] <= 980, "{}: {counts:?}", habits.name);
    }
}

/// Rates a bot as `outflank rate` does, and says whether the interval holds its true rating. Opponents within one
/// band of ratings share their usual lines, as engines do that differ only in how often they err.
fn rating_is_covered(habits: Habits, openings: usize, rng: &mut Rng) -> bool {
    const TOP: u32 = 600;
    const BAND: u32 = 100;

    let truth = 100 + rng.below(400) as i32;
    let mut posterior = Posterior::new(TOP);
    let mut usual = HashMap::new();
    for opening in (0..openings).cycle().take(20) {
        let opponent = posterior.interval().best_opponent(TOP);
        let score = expected_score(f64::from(truth) - f64::from(opponent));
        let games = [0, 1].map(|colour| {
            let new = new_game(Side::BOTH[colour], score, rng);
            let usual = *usual.entry((opening, colour, opponent / BAND)).or_insert(new);
            if rng.unit() < habits.usual[colour] { usual } else { new_game(new.side, score, rng) }
        });
        posterior.add_round(opponent, opening as u64, &games);
    }
    let interval = posterior.interval();
    (interval.low..=interval.high).contains(&truth)
}

#[test]
fn a_single_bots_interval_covers_about_95_percent_from_few_openings() {
    let mut rng = Rng::new(9);
    for habits in HABITS.into_iter().filter(|habits| habits.forfeits == 0.0) {
        let counts = [1, 2, 5]
            .map(|openings| (0..100).filter(|_| rating_is_covered(habits, openings, &mut rng)).count());
        println!("rate, {}: {counts:?} of 100", habits.name);
        // Of 300, 95% is 285, with a standard deviation of 3.8.
        assert!((273..=297).contains(&counts.iter().sum::<usize>()), "{}: {counts:?}", habits.name);
    }
}

/// Returns whether the test accepts H1, or `None` if it has no verdict after 200 rounds.
fn accepts_h1(sprt: &Sprt, mut played: Match, rng: &mut Rng) -> Option<bool> {
    (0..200).find_map(|_| {
        let llr = sprt.log_likelihood_ratio(&played.play(1, rng));
        (llr <= sprt.lower || sprt.upper <= llr).then_some(llr > 0.0)
    })
}

#[test]
fn the_sequential_test_keeps_its_error_rates_from_few_openings() {
    let mut rng = Rng::new(7);
    // In the games that are played out, these are leads of 0 and 147 Elo.
    let [score0, score1] = [0.5, 0.7];
    for habits in HABITS {
        let sprt = Sprt::new(habits.lead(score0), habits.lead(score1), 0.05, 0.05);
        for (score, is_h1) in [(score0, false), (score1, true)] {
            let verdicts = OPENINGS.map(|openings| {
                let test = |_| accepts_h1(&sprt, Match::new(habits, score, openings, &mut rng), &mut rng);
                (0..400).filter_map(test).collect::<Vec<_>>()
            });
            let count =
                |wanted| verdicts.each_ref().map(|all| all.iter().filter(|&&h1| h1 == wanted).count());
            let [right, wrong] = [is_h1, !is_h1].map(count);
            println!(
                "SPRT, {}, H{}: {wrong:?} wrong and {right:?} right of 400",
                habits.name,
                u8::from(is_h1)
            );

            // 5% is 20, with a standard deviation of 4.4.
            assert!(wrong.iter().all(|&count| count <= 32), "{}: {wrong:?}", habits.name);
            if habits.usual == [0.0; 2] {
                assert!(right.iter().all(|&count| count >= 320), "{}: {right:?}", habits.name);
            }
        }
    }
}
