//! Holding each bot of a run to one version: that of its stored games, or else the first that it reports.

use std::sync::Arc;

use outflank_rules::game::Side;

use super::changes::changed_bot;
use super::contest::Games;
use super::plan::Plan;
use crate::wire::Problem;
use crate::wire::conditions::BotIdentity;

/// The identities under which a run stores its bots' games, by place in the field.
pub(super) struct Lineup {
    seats: Vec<Seat>,
}

struct Seat {
    name: Arc<str>,
    identity: Arc<BotIdentity>,
    /// Whether a call or a stored game has told the bot's version, or that it has none.
    is_told: bool,
}

impl Lineup {
    /// Gives each of the plan's bots the version that the stored `games` tell, if they tell any.
    pub(super) fn new(plan: &Plan, games: &Games) -> Lineup {
        let entered = plan.bots.iter().zip(&plan.identities);
        let mut seats: Vec<_> = entered
            .map(|(bot, identity)| Seat {
                name: bot.name.clone(),
                identity: identity.clone(),
                is_told: false,
            })
            .collect();

        for (key, game) in games {
            for (side, (_, stored)) in Side::BOTH.into_iter().zip(game.identities()) {
                let Some(seat) = seats.get_mut(key.bots()[side]) else { continue };
                // An older release stored no versions, and a bot may have forfeited before it reported one.
                let had_none = game.game_id.is_some() && game.fault.is_none() && stored.same_as.is_none();
                match stored.counts_as().version {
                    Some(version) if !seat.is_told || seat.identity.version.is_none() => {
                        seat.tell(Some(version.to_owned()));
                    }
                    None if had_none && !seat.is_told => seat.tell(None),
                    _ => {}
                }
            }
        }
        Lineup { seats }
    }

    pub(super) fn identity(&self, bot: usize) -> &Arc<BotIdentity> {
        &self.seats[bot].identity
    }

    pub(super) fn is_told(&self, bot: usize) -> bool {
        self.seats[bot].is_told
    }

    /// Notes the `version` that a bot has now, and refuses one that differs from that of its games so far.
    pub(super) fn hold(&mut self, bot: usize, version: Option<String>) -> Result<(), Problem> {
        let seat = &mut self.seats[bot];
        if !seat.is_told {
            seat.tell(version);
        } else if !seat.identity.has_version(version.as_deref()) {
            return Err(changed_bot(&seat.name, &seat.identity, &seat.identity.with_version(version)));
        }
        Ok(())
    }
}

impl Seat {
    fn tell(&mut self, version: Option<String>) {
        self.identity = self.identity.with_version(version).into();
        self.is_told = true;
    }
}
