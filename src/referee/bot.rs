//! A bot, checked and ready to play.

use std::collections::HashSet;

use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use url::Url;

use super::secrets::Secrets;
use crate::game::hosted::FragmentCodec;
use crate::game::text::{quote, tidy};
use crate::games::any::Kind;
use crate::wire::engine::Strength;
use crate::wire::limits::within;
use crate::wire::referee::{BotSpec, Protocol};
use crate::wire::{Limits, Problem};

const LONGEST_NAME: usize = 200;
/// These frame the request, so they are the referee's to set.
const RESERVED_HEADERS: [&str; 4] = ["content-length", "transfer-encoding", "connection", "upgrade"];

pub(crate) struct Bot {
    pub name: String,
    /// The games that it plays at once.
    pub concurrency: u32,
    pub brain: Brain,
}

pub(crate) enum Brain {
    Engine { strength: Strength, book: bool },
    Remote(Box<Remote>),
}

pub(crate) struct Remote {
    pub(super) url: Url,
    pub(super) headers: HeaderMap,
    /// `None` for the `json` protocol.
    pub(super) fragment: Option<&'static dyn FragmentCodec>,
    pub(super) secrets: Secrets,
}

impl Remote {
    fn new(url: &str, spec: &BotSpec, kind: Kind) -> Result<Remote, Problem> {
        // The URL may hold secrets, so no message repeats it.
        let hint = "it must begin with http:// or https://";
        let url = Url::parse(tidy(url))
            .map_err(|cause| Problem::bad_request(format!("`url` is not a URL ({cause}): {hint}.")))?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(Problem::bad_request(format!("`url` is not a web address: {hint}.")));
        }
        let fragment = match (spec.protocol, kind.facts().fragment) {
            (Some(Protocol::Json), _) => None,
            (Some(Protocol::Fragment), None) => {
                return Err(Problem::bad_request(format!(
                    "`protocol` must be json for {}.",
                    kind.facts().name
                )));
            }
            (_, codec) => codec,
        };
        let given = spec.headers.clone().unwrap_or_default();
        let header = |(name, value): (&String, &String)| {
            let header = HeaderName::try_from(name.trim()).ok().zip(HeaderValue::try_from(value.trim()).ok());
            let header =
                header.filter(|(name, _)| !RESERVED_HEADERS.contains(&name.as_str()) && given.len() <= 64);
            let name = name.split(':').next().unwrap_or_default();
            header.ok_or_else(|| {
                Problem::bad_request(format!("`headers` has {}, which cannot be sent.", quote(name)))
            })
        };
        let headers = given.iter().map(header).collect::<Result<_, _>>()?;
        Ok(Remote { secrets: Secrets::of(&url, &given), url, headers, fragment })
    }
}

impl Bot {
    /// `place` is where the request has it, for messages.
    pub(crate) fn new(spec: &BotSpec, place: &str, kind: Kind, limits: &Limits) -> Result<Bot, Problem> {
        let placed =
            |problem: Problem| Problem { detail: format!("In `{place}`: {}", problem.detail), ..problem };
        Bot::check(spec, kind, limits).map_err(placed)
    }

    fn check(spec: &BotSpec, kind: Kind, limits: &Limits) -> Result<Bot, Problem> {
        let brain = match (&spec.url, Strength::read(spec.level, spec.time_ms, limits)?) {
            (Some(url), None) => Brain::Remote(Box::new(Remote::new(url, spec, kind)?)),
            (None, Some(strength)) => Brain::Engine { strength, book: spec.book.unwrap_or(true) },
            _ => {
                return Err(Problem::bad_request("A bot needs exactly one of `url`, `level` and `time_ms`."));
            }
        };
        let name = match (spec.name.as_deref().map(tidy), &brain) {
            (Some(name), _)
                if name.is_empty()
                    || name.chars().count() > LONGEST_NAME
                    || name.contains(char::is_control) =>
            {
                return Err(Problem::bad_request(format!(
                    "`name` must be 1 to {LONGEST_NAME} characters, on one line."
                )));
            }
            (Some(name), _) => name.to_owned(),
            (None, Brain::Engine { strength: Strength::Level(level), .. }) => format!("level {level}"),
            (None, Brain::Engine { strength: Strength::Time(time), .. }) => {
                format!("{} ms", time.as_millis())
            }
            (None, Brain::Remote(remote)) => {
                let place = &remote.url[url::Position::BeforeHost..url::Position::AfterPath];
                place.strip_suffix('/').filter(|_| remote.url.path() == "/").unwrap_or(place).to_owned()
            }
        };
        Ok(Bot {
            name,
            concurrency: within("concurrency", spec.concurrency.unwrap_or(1), 1..=u32::MAX)?,
            brain,
        })
    }

    pub(crate) fn is_remote(&self) -> bool {
        matches!(self.brain, Brain::Remote(_))
    }
}

/// Numbers each default name that is taken. `specs` are what `bots` were made from.
pub(crate) fn number_default_names(bots: &mut [Bot], specs: &[BotSpec]) {
    let chosen = bots.iter().zip(specs).filter(|(_, spec)| spec.name.is_some());
    let mut taken: HashSet<String> = chosen.map(|(bot, _)| bot.name.clone()).collect();
    for (bot, _) in bots.iter_mut().zip(specs).filter(|(_, spec)| spec.name.is_none()) {
        let (stem, mut number) = (bot.name.clone(), 1);
        while !taken.insert(bot.name.clone()) {
            number += 1;
            bot.name = format!("{stem} ({number})");
        }
    }
}
