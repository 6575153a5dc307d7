use crate::games::reversi::{
    Move, Reversi,
    bits::InstructionSet,
    engine::{Knowledge, TUNE, deepen::Reach, solver::Solver},
    obf,
};
use std::sync::atomic::Ordering::Relaxed;
fn set(t: &str) {
    for x in &TUNE {
        x.store(0, Relaxed)
    }
    for kv in t.split(',').filter(|x| x.contains(':')) {
        let (k, v) = kv.split_once(':').unwrap();
        TUNE[k.parse::<usize>().unwrap()].store(v.parse().unwrap(), Relaxed);
    }
}
fn cpu() -> f64 {
    std::fs::read_to_string("/proc/self/schedstat")
        .unwrap()
        .split(' ')
        .next()
        .unwrap()
        .parse::<f64>()
        .unwrap()
        / 1e9
}
pub fn run(file: std::path::PathBuf, sets: Vec<String>) {
    if let Some(spec) = file.to_str().unwrap().strip_prefix("duel") {
        let (rounds, nodes) = spec.split_once('x').unwrap();
        let nodes: u64 = nodes.parse().unwrap();
        for s in sets {
            let ch = |t: String| {
                let mut p = super::player::Player::new(Knowledge::embedded(), 2);
                move |g: &Reversi| {
                    set(&t);
                    p.table.age();
                    Move::Place(p.search(g.discs(), Reach { nodes, ..Reach::UNLIMITED }).moves[0].square)
                }
            };
            let (mut a, mut b, mut d) = (ch(s.clone()), ch(String::new()), super::Duel::default());
            for o in std::fs::read_to_string("/tmp/h.txt").unwrap().lines().take(rounds.parse().unwrap()) {
                d.play_round(
                    &crate::game::Record::from_transcript(o, &Default::default()).unwrap(),
                    &mut a,
                    &mut b,
                );
            }
            println!("{s}: {d}");
        }
        return;
    }
    let text = std::fs::read_to_string(file).unwrap();
    let mut solver = Solver::new(InstructionSet::best(), 1, 16);
    for s in sets {
        set(&s);
        let (t, mut n, mut sum) = (cpu(), 0, 0);
        for (_, p) in obf::positions(&text) {
            let r = solver.solve(p.unwrap());
            n += r.nodes;
            sum += r.score;
        }
        println!("{s:<30} {:>7.1}M {:.2}s sum {sum}", n as f64 / 1e6, cpu() - t);
    }
}
