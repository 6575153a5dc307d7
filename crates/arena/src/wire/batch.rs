//! Many positions in one request.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::Problem;
use super::engine::{Analysis, MoveReply};
use super::macros::{request, request_with_game, with_strength};

with_strength!(request! {
    /// Positions, what to find in each, and one strength for them all. A time is for each position.
    struct BatchRequest {
        // Each stays text until its turn, so that a bad one spoils no other.
        #[schema(value_type = Vec<BatchPosition>)]
        pub positions: Vec<Box<RawValue>>,
        /// By default `move`.
        pub operation: Option<Operation>,
        /// For an analysis: score only the best so many moves, and spend the work on them. By default, all.
        #[schema(minimum = 1)]
        pub top: Option<u32>,
    }
});

request_with_game! {
    /// A game, named as on `/move`.
    struct BatchPosition {}
}

/// Which route's reply each position gets.
#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    #[default]
    Move,
    Analyse,
}

/// The reply for one position of a batch. The spec describes it as one flat object with the fields of all
/// three variants.
#[derive(Serialize)]
#[serde(untagged)]
pub enum BatchResult {
    Move(Box<MoveReply>),
    Analysis(Analysis),
    Problem { problem: Problem },
}

/// What was found in each position.
#[derive(Serialize, ToSchema)]
pub struct BatchReply {
    /// One result for each of `positions`, in the same order.
    #[schema(value_type = Vec<Object>)]
    pub results: Vec<BatchResult>,
}
