//! The search's constants. Scores are in [`DISC`](super::score::DISC)s.

use crate::tuning::tuning;

tuning! {
    /// The weight of a node's own evaluation in its score at depth 1, in 64ths.
    blend_1 = 23, step 7, in 0..=48;
    blend_2 = 15, step 6, in 0..=48;
    blend_3 = 13, step 5, in 0..=48;
    blend_4 = 6, step 5, in 0..=48;
    blend_deeper = 0, step 3, in 0..=48;

    /// The margin by which the evaluation alone cuts a search to depth 1, in hundredths of a standard
    /// deviation. The other confidences have that unit too.
    static_confidence_1 = 92, step 35, in 10..=500;
    static_confidence_2 = 142, step 30, in 10..=500;
    static_confidence_3 = 176, step 30, in 10..=500;
    /// What each move fewer than usual adds to those margins, in 1024ths.
    margin_per_missing_move = 54, step 40, in 0..=160;
    /// How far above the evaluation the middle of those margins lies.
    static_bias = 33, step 80, in -512..=512;

    /// The margin by which a probe cuts a deeper search, and what each further ply adds to it.
    probe_confidence = 179, step 20, in 50..=500;
    confidence_per_ply = 9, step 5, in -5..=20;
    /// How far above a probe's score the middle of its margins lies.
    probe_bias = 101, step 60, in -512..=512;
    /// The share of that margin that the evaluation must reach for a probe to be made, in hundredths.
    lean = 51, step 30, in 0..=200;
    /// The margin by which the evaluation cuts a deeper search with no probe.
    unprobed_confidence = 318, step 45, in 50..=800;
    /// The margin by which a shallower table entry does.
    entry_confidence = 133, step 40, in 10..=800;

    /// What each reply that a move leaves takes from its priority.
    reply_penalty = 57, step 35, in 0..=512;
    /// The most that its history adds.
    priority_by_history = 145, step 120, in 0..=1024;

    /// A late move's reduction, in hundredths of a ply, and the terms that change it.
    reduction = 45, step 40, in -300..=300;
    reduction_per_disc = 22, step 10, in 0..=100;
    reduction_per_reply = 9, step 8, in 0..=50;
    reduction_per_ply = 0, step 8, in -20..=50;
    reduction_by_history = 100, step 50, in 0..=500;

    /// Half the width of the first aspiration window.
    aspiration = 227, step 80, in 16..=1024;
    /// From this many empty squares, the midgame search solves a node that it cannot cut.
    solved_from = 8, step 1, in 0..=11;

    /// What each reply takes from a move's priority in the solver. A corner counts twice.
    solver_reply_penalty = 320, step 80, in 0..=1024;
    /// A move is sure to cut off when it beats `alpha` by a disc for each empty square, and this much.
    sure_lead = 512, step 384, in -1280..=2560;
    /// A move this far below `alpha` is sure to fail, so its exact value does not matter.
    sure_deficit = 1536, step 384, in 0..=4096;
    /// From this many empty squares, the solver values moves by a shallow search.
    ordering_search_from = 16, step 1, in 12..=24;
    /// The depth that each further empty square adds to that search, in hundredths of a ply.
    ordering_depth_per_empty = 34, step 12, in 0..=100;

    /// The empty squares that a player with a second on its clock is expected to solve.
    solved_in_a_second = 19, step 2, in -40..=30;
    /// The moves that the clock is spread over beyond those before that, in tenths.
    spare_moves = 20, step 8, in 10..=100;
    /// The most that a move may take, in hundredths of its usual time.
    longest_move = 300, step 70, in 100..=600;
    /// How much of that usual time may have gone when an iteration begins, and what doubt adds, in hundredths.
    settled_time = 55, step 15, in 10..=200;
    time_for_doubt = 90, step 40, in 0..=400;
}
