//! Telling a program's answer from the other lines that it writes.
//!
//! A JSON line does not say which question it answers. A line of debugging, or a second copy of an answer,
//! would put every later answer one question behind if it were taken for one.

use std::sync::Arc;
use std::time::Duration;

use outflank_engines::erased::AnyRecord;
use outflank_rules::game::Cause;
use outflank_rules::game::text::tidy;

use super::blame::Blame;
use super::program::{Heard, Program, Request};
use super::question::Question;
use super::remote::read_json_reply;
use super::timing::{Stall, Timing};
use crate::wire::Problem;
use crate::wire::bot::BotReply;
use crate::wire::referee::FaultCode;

/// This many lines that are no answer are passed over for one question.
const MAX_STRAY_LINES: usize = 1000;
/// How long a process that has never answered is given to follow a line that is no move with one that is.
const FIRST_ANSWER_PATIENCE: Duration = Duration::from_secs(1);

/// What is known of one process's answers.
#[derive(Default)]
pub(super) struct Answers {
    /// The last line that was taken for an answer.
    last: Option<String>,
    /// Whether a second copy of that line has come since.
    is_last_repeated: bool,
    /// Whether the process has ever written an answer twice.
    has_repeated: bool,
}

impl Answers {
    /// Notes a line that is no answer to any question.
    pub(super) fn note_unasked(&mut self, line: &str) {
        if self.last.as_deref() == Some(line) {
            (self.is_last_repeated, self.has_repeated) = (true, true);
        }
    }

    /// Takes `line` for the answer to the question about `record`, unless it is a stray. A process that writes
    /// its answers twice still owes the copy of its last one, even where that would be legal again.
    fn accept(&mut self, line: &str, record: &dyn AnyRecord) -> bool {
        let is_owed_copy = self.has_repeated && !self.is_last_repeated && self.last.as_deref() == Some(line);
        if is_owed_copy || is_stray(line, self.last.as_deref(), record) {
            self.note_unasked(line);
            return false;
        }
        (self.last, self.is_last_repeated) = (Some(line.to_owned()), false);
        true
    }
}

impl Program {
    /// Listens on, within the same time, while the program's lines are no answer to `question`. Where no answer
    /// follows, the first of those lines stands as its reply. That line is returned too, for a fault to quote.
    pub(super) async fn pass_over_strays(
        self: &Arc<Self>,
        mut heard: Heard,
        question: Question<'_>,
    ) -> Result<(Heard, Option<String>), Problem> {
        let mut first_stray = None;
        let mut allowed = question.time.allowed;
        for strays in 0.. {
            let (Ok(line), Some(session)) = (&heard.line, heard.idle.as_mut()) else { break };
            if session.answers.accept(line, question.record) {
                return Ok((heard, None));
            }
            if first_stray.is_none() && session.answers.last.is_none() {
                allowed = allowed.min(heard.timing.taken + FIRST_ANSWER_PATIENCE);
            }
            first_stray.get_or_insert_with(|| line.clone());
            if strays == MAX_STRAY_LINES {
                heard.idle.take();
                break;
            }

            // A program that was not paused has had the time in which its line was looked at.
            let Timing { taken, stall } = heard.timing;
            let is_paused = cfg!(unix) && !self.spec.options.ponders;
            let used = if is_paused { taken } else { taken + heard.at.elapsed() };
            heard = self.hear(heard.idle, Request::NextLine, used, allowed).await?;
            if heard.timing.stall == Stall::Negligible {
                heard.timing.stall = stall;
            }
        }

        // A crash says more than the line before it, and a stall may have kept the answer from being seen.
        let is_plain_timeout = heard.timing.stall == Stall::Negligible
            && matches!(&heard.line, Err(Blame::Bot(failure)) if failure.code == FaultCode::Timeout);
        if let Some(stray) = first_stray.as_ref().filter(|_| heard.line.is_ok() || is_plain_timeout) {
            heard.line = Ok(stray.clone());
        }
        Ok((heard, first_stray))
    }
}

/// Reads a program's answer. A line that names no move is passed on as it is, for the rules to refuse.
pub(super) fn read_line(line: &str) -> BotReply {
    read_json_reply(tidy(line)).unwrap_or_else(|_| BotReply::bare(line))
}

/// Whether `line` is no answer to the question about `record`: it names no move, or it is an illegal repeat of
/// the answer to the question before. Any line answers the news of a result.
fn is_stray(line: &str, last_answer: Option<&str>, record: &dyn AnyRecord) -> bool {
    let chosen = read_line(line).chosen;
    if record.turn().is_none() || record.position().legal_spelling(&chosen).is_some() {
        return false;
    }
    let refusal = record.boxed_clone().play_as_player(&chosen).err();
    refusal.is_some_and(|refusal| refusal.cause() == Cause::NotAMove || last_answer == Some(line))
}

#[cfg(test)]
mod tests {
    use outflank_engines::catalog;
    use outflank_rules::game::Settings;
    use outflank_rules::game::rng::Rng;

    use super::*;
    use crate::referee::practice::{begin, play_at_random};

    #[test]
    fn a_copy_of_an_answer_is_never_taken_for_the_next_however_late_it_comes() {
        let mut rng = Rng::new(8);
        let go = catalog::find("go").unwrap();
        for writes_twice in [false, true] {
            let mut record = begin(go, Settings::default(), &"08".parse().unwrap()).unwrap();
            let mut answers = Answers::default();
            for turn in 0..60 {
                // A pass is always legal, so only the habit tells its copy from another pass.
                let is_pass = turn > 0 && rng.below(3) > 0;
                let chosen = if is_pass { "pass".to_owned() } else { record.legal()[1].clone() };
                assert!(answers.accept(&chosen, record.as_ref()), "{chosen} in turn {turn}");
                record.play_as_player(&chosen).unwrap();
                play_at_random(record.as_mut(), 1, &mut rng);

                if writes_twice && rng.below(2) == 0 {
                    answers.note_unasked(&chosen);
                } else if writes_twice {
                    assert!(!answers.accept(&chosen, record.as_ref()), "the copy of {chosen} in turn {turn}");
                }
            }
        }
    }

    #[test]
    fn in_any_position_a_move_is_an_answer_and_chatter_is_not() {
        let mut rng = Rng::new(7);
        for game_type in catalog::names().into_iter().filter_map(catalog::find) {
            let mut record = begin(game_type, Settings::default(), &"07".parse().unwrap()).unwrap();
            for _ in 0..20 {
                let legal = record.legal();
                let chosen = &legal[rng.below(legal.len())];
                for answer in [chosen, &format!(r#"{{"move": "{chosen}"}}"#), "resign"] {
                    assert!(!is_stray(answer, Some(answer), record.as_ref()), "{answer}");
                }
                for chatter in ["thinking", "depth 3: +0.5", r#"{"nodes": 9}"#, "{", "[1, 2]"] {
                    assert!(is_stray(chatter, None, record.as_ref()), "{chatter} in {game_type:?}");
                }
                play_at_random(record.as_mut(), 1, &mut rng);
            }
        }
    }
}
