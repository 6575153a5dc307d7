//! A game's settings, from the properties of its SGF.

use crate::game::header::Field;
use crate::game::sgf::{MainLine, Property};
use crate::game::{Refusal, Settings, Side};
use crate::go::Counting;
use crate::go::point::Size;
use crate::go::rule_set::RuleSet;
use crate::go::terms::is_komi;

/// What `AP` holds in an export.
pub(super) const APPLICATION: &str = "Outflank";
/// The properties with which every transcript begins, and the others that it may have.
const TRANSCRIPT_START: [&str; 5] = ["FF", "GM", "SZ", "KM", "RU"];
const TRANSCRIPT_REST: [&str; 7] = ["HA", "RE", "AB", "AW", "PL", "B", "W"];

/// What `AP` holds in the files of the Fox server, in lower case.
const FOX_APPLICATIONS: [&str; 2] = ["foxwq", "yuanyu"];
/// From here up a komi is in hundredths, whoever wrote it.
const SURELY_HUNDREDTHS: f64 = 200.0;

/// Tells a user what [`FileSettings::with`] does for a game that [`lacks_komi`].
pub(in crate::go) const KOMI_GUESS: &str = "This game is the first that has no komi (`KM`). Such a game is taken to have \
     had none, unless its result has a half point or is missing, in which case it gets the default komi.";

pub(in crate::go) fn lacks_komi(game: &MainLine) -> bool {
    game.find("KM").is_none()
}

/// What a file says of its game's settings.
pub(super) struct FileSettings {
    pub size: Size,
    pub komi: Option<f64>,
    /// The komi if neither the file nor the request gives one. `None` stands for the default.
    likely_komi: Option<f64>,
    pub handicap: Option<u8>,
    pub rule_set: Option<RuleSet>,
    /// Whether Outflank wrote it, so that it means exactly what it says.
    pub is_own: bool,
}

impl FileSettings {
    pub(super) fn read(game: &MainLine) -> Result<FileSettings, Refusal> {
        let mut file = FileSettings {
            size: game.find("SZ").map_or(Ok(Size::LARGEST), read_size)?,
            komi: None,
            likely_komi: likely_komi(game),
            handicap: read_handicap(game)?,
            rule_set: game.find("RU").and_then(|rules| RuleSet::read(&rules.text())),
            is_own: is_transcript(game) || was_written_by(game, &APPLICATION.to_lowercase()),
        };
        file.komi = game.find("KM").map(|komi| file.read_komi(komi, game)).transpose()?;
        Ok(file)
    }

    /// Returns the file's settings, with the `asked` ones where the file has none. The two must agree.
    pub(super) fn with(&self, asked: &Settings) -> Result<Settings, Refusal> {
        let written = Settings {
            size: Some(self.size.lines() as u8),
            komi: self.komi,
            handicap: self.handicap,
            scoring: self.rule_set.map(|rule_set| rule_set.counting().name().to_owned()),
            ..Settings::default()
        };
        asked.check_agree(&written)?;

        let mut settings =
            Settings { ko: Some("simple".to_owned()), komi: self.likely_komi, ..Settings::default() };
        for (name, value) in asked.iter().chain(written.iter()) {
            settings.set(name, value);
        }
        Ok(settings)
    }

    fn read_komi(&self, property: &Property, game: &MainLine) -> Result<f64, Refusal> {
        // Some servers write a decimal comma.
        let text = property.text().replace(',', ".");
        let points = text.parse().ok().map(|written| {
            if self.is_own { written } else { self.in_points(written, text.contains('.'), game) }
        });
        points
            .or_else(|| komi_in_words(&text))
            .filter(|&points| is_komi(points))
            .ok_or_else(|| property.refuse("is not a multiple of 0.5 from -1000 to 1000"))
    }

    /// Fox writes komi in hundredths, and Chinese records give it in stones, which are two points each.
    /// So `750`, `375` and `3.75` are all 7.5.
    fn in_points(&self, written: f64, has_decimals: bool, game: &MainLine) -> f64 {
        let is_from_fox = FOX_APPLICATIONS.iter().any(|name| was_written_by(game, name));
        // A handicap game does not give White fifty points as well.
        let is_too_much = written.abs() >= SURELY_HUNDREDTHS || written > 0.0 && self.handicap > Some(0);
        let is_in_hundredths = !has_decimals && written % 25.0 == 0.0 && (is_from_fox || is_too_much);
        let komi = if is_in_hundredths { written / 100.0 } else { written };

        let has_quarter = (2.0 * komi).fract().abs() == 0.5;
        // Fox counts in stones under Chinese rules. Where the rules are not named, a komi this small is taken so too.
        let counting = self.rule_set.map(RuleSet::counting);
        let is_chinese = counting == Some(Counting::Area) || counting.is_none() && komi <= 4.0;
        let is_in_stones = komi.abs() < 5.0 && (has_quarter || is_in_hundredths && is_chinese && komi > 2.0);
        if is_in_stones { 2.0 * komi } else { komi }
    }
}

/// The record of a finished game leaves its komi out because it had none, as other programs also suppose. But a
/// margin with a half point shows that it had one, and moves without a result may have been typed for a new game.
fn likely_komi(game: &MainLine) -> Option<f64> {
    let header = game.header();
    let result = header.get(Field::Result).filter(|_| lacks_komi(game))?;
    (![".5", ",5", "半", "반"].iter().any(|half| result.contains(half))).then_some(0.0)
}

/// Reads a komi such as `黑贴3又3/4子`, which is 3¾ stones, or `6目半`, which is 6½ points.
fn komi_in_words(text: &str) -> Option<f64> {
    const BLACK_GIVES: [&str; 6] = ["黑贴", "黑貼", "贴", "貼", "コミ", "덤"];

    let amount = BLACK_GIVES.iter().find_map(|words| text.strip_prefix(words)).unwrap_or(text);
    let amount =
        amount.replace("points", "").replace(['又', '子', '目', '집'], " ").replace(['半', '반'], " 1/2");
    let number = |digits: &str| digits.parse::<f64>().ok().filter(|number| number.is_sign_positive());
    let total = match amount.split_whitespace().collect::<Vec<_>>()[..] {
        [whole] => number(whole)?,
        [whole, fraction] => {
            let (numerator, denominator) = fraction.split_once('/')?;
            number(whole)? + number(numerator)? / number(denominator)?
        }
        _ => return None,
    };
    Some(if text.contains('子') { 2.0 * total } else { total })
}

fn read_size(property: &Property) -> Result<Size, Refusal> {
    let text = property.text();
    let is_named = |size: &Size| [size.lines().to_string(), format!("{0}:{0}", size.lines())].contains(&text);
    Size::all().find(is_named).ok_or_else(|| property.refuse("is not a square board of 5 to 19 lines"))
}

fn read_handicap(game: &MainLine) -> Result<Option<u8>, Refusal> {
    let Some(property) = game.find("HA") else { return Ok(None) };
    if let Ok(stones) = property.text().parse() {
        return Ok(Some(stones));
    }

    // Some files have the komi here. That does no harm where the game shows how it begins.
    let black_begins = game.properties.iter().find_map(Property::mover) == Some(Side::Black);
    if black_begins || game.find("AB").is_some() {
        return Ok(None);
    }
    Err(property.refuse("is not a number of stones"))
}

/// A file may name several programs.
fn was_written_by(game: &MainLine, application: &str) -> bool {
    let mut named = game.properties.iter().filter(|property| property.name == "AP");
    named.any(|property| property.text().to_lowercase().starts_with(application))
}

/// A transcript names no program, so it is known by its properties and their order.
fn is_transcript(game: &MainLine) -> bool {
    let mut names = game.properties.iter().map(|property| property.name.as_str());
    names.by_ref().take(TRANSCRIPT_START.len()).eq(TRANSCRIPT_START)
        && names.all(|name| TRANSCRIPT_REST.contains(&name))
}
