//! The routes that read users' files.

use actix_web::HttpResponse;

use crate::files::roster::ChosenColumns;
use crate::game::text::quote;
use crate::games::any::Kind;
use crate::http::call::Call;
use crate::ops::files::Commands;
use crate::wire::Problem;
use crate::wire::files::{FileGames, Roster};
use crate::{games, ops};

/// Read a file of games
///
/// The body is the file as it was saved, in any format and encoding that `outflank replay` reads. A game
/// that is refused has a `problem`, and the games after it are still read.
#[utoipa::path(post, path = "/v1/games/read", operation_id = "readGames", tag = "files",
    params(("game" = Option<String>, Query, description = "The game's name. By default it is told from the content.")),
    request_body(content = String, content_type = "application/octet-stream", description = "The file.",
        example = "[Black \"Ann\"]\n1. f5 d6"),
    responses((status = 200, description = "Its games.", body = FileGames)))]
pub(crate) async fn read_games(mut call: Call<()>) -> Result<HttpResponse, Problem> {
    let [game] = parameters(call.query(), ["game"])?;
    let kind = game.as_deref().map(find_game).transpose()?;

    let most_bytes = call.limits().file_bytes;
    let read = move |bytes, limits: &_| ops::files::read_games(bytes, kind, limits);
    let games = call.read_file(most_bytes, ops::files::games_need, read).await?;
    call.reply_in_pieces(games)
}

/// Read a roster
///
/// The body is a sign-up form's or a spreadsheet's CSV, or a list with a bot on each line. No bot is called.
#[utoipa::path(post, path = "/v1/rosters/read", operation_id = "readRoster", tag = "files",
    params(
        ("name_column" = Option<String>, Query, description = "The column of names: its header, or its number from 1."),
        ("bot_column" = Option<String>, Query, description = "The column of addresses: its header, or its number from 1."),
        ("game" = Option<String>, Query, description = "The game that the bots are checked for; by default Reversi."),
    ),
    request_body(content = String, content_type = "application/octet-stream", description = "The file.",
        example = "Name,URL\nAnn,level:1\nBo,level:2"),
    responses((status = 200, description = "Its bots, and what is wrong with its other rows.", body = Roster)))]
pub(crate) async fn read_roster(mut call: Call<()>) -> Result<HttpResponse, Problem> {
    let [name, bot, game] = parameters(call.query(), ["name_column", "bot_column", "game"])?;
    let kind = game.as_deref().map_or(Ok(games::DEFAULT), find_game)?;
    let columns = ChosenColumns { name, bot };

    let most_bytes = call.limits().body_bytes;
    let read = move |bytes: Vec<u8>, limits: &_| {
        ops::files::read_roster(&bytes, &columns, Commands::Refused, kind, limits)
    };
    let roster = call.read_file(most_bytes, ops::files::roster_need, read).await?;
    call.reply(roster)
}

/// The values that a query has for these `names`. Any other name is refused.
fn parameters<const N: usize>(query: &str, names: [&str; N]) -> Result<[Option<String>; N], Problem> {
    let mut values = [const { None }; N];
    for (name, value) in url::form_urlencoded::parse(query.as_bytes()) {
        let Some(place) = names.iter().position(|known| *known == name) else {
            let detail = format!("The query has {}, but takes only `{}`.", quote(&name), names.join("`, `"));
            return Err(Problem::bad_request(detail));
        };
        values[place] = Some(value.into_owned());
    }
    Ok(values)
}

fn find_game(name: &str) -> Result<Kind, Problem> {
    games::find(name).ok_or_else(|| {
        Problem::bad_request(format!(
            "`game` is {}, but the games are {}.",
            quote(name),
            games::names().join(", ")
        ))
    })
}
