//! The routes that read users' files.

use outflank_arena::files::roster::ChosenColumns;
use outflank_arena::files::source::Source;
use outflank_arena::wire::Problem;
use outflank_arena::wire::files::{FileGames, GamesParameters, Roster, RosterParameters};
use outflank_engines::catalog;
use outflank_engines::erased::GameType;
use outflank_rules::game::text::quote;

use crate::http::call::Call;
use crate::http::reply::Reply;
use crate::http::request;
use crate::ops;
use crate::ops::files::Commands;

/// Read a file of games
///
/// The body is the file as it was saved, in any format and encoding that `outflank replay` reads. A game
/// that is refused has a `problem`, and the games after it are still read.
#[utoipa::path(post, path = "/v1/games/read", operation_id = "readGames", tag = "files",
    params(
        ("game" = Option<String>, Query, description = "The game's name. By default it is told from the content."),
        ("encoding" = Option<String>, Query, description = "The file's encoding, such as `windows-1252`. By default it is detected, and a guess is named in `notices`."),
        ("number" = Option<u32>, Query, description = "Only the game with this number, from 1.", minimum = 1),
        ("moves" = Option<bool>, Query, description = "False leaves out the transcripts and the event logs."),
    ),
    request_body(content = String, content_type = "application/octet-stream", description = "The file.",
        example = "[Black \"Ann\"]\n1. f5 d6"),
    responses((status = 200, description = "Its games.", body = FileGames)))]
pub(crate) async fn read_games(mut call: Call<()>) -> Reply {
    let parameters: GamesParameters = request::query(call.query(), &["number", "moves"])?;
    let game_type = parameters.game.as_deref().map(find_game).transpose()?;
    let encoding = parameters.encoding.as_deref().map(str::parse).transpose()?;

    let max_bytes = call.limits().file_bytes;
    let is_wanted = call.is_wanted();
    let read = move |bytes, limits: &_| {
        ops::files::read_games(Source::uploaded(bytes, encoding), game_type, parameters, limits, is_wanted)
    };
    let games = call.read_file(max_bytes, ops::files::games_need, read).await?;
    call.reply_in_pieces(games)
}

/// Read a roster
///
/// The body is a sign-up form's or a spreadsheet's CSV, or a list with a bot on each line. No bot is called.
#[utoipa::path(post, path = "/v1/rosters/read", operation_id = "readRoster", tag = "files",
    params(
        ("name_column" = Option<String>, Query, description = "The column of names: its header, or its number from 1."),
        ("bot_column" = Option<String>, Query, description = "The column of addresses: its header, or its number from 1."),
        ("encoding" = Option<String>, Query, description = "The file's encoding, such as `windows-1252`. By default it is detected, and a guess is named in `notices`."),
        ("game" = Option<String>, Query, description = "The game that the bots are checked for; by default Reversi."),
    ),
    request_body(content = String, content_type = "application/octet-stream", description = "The file.",
        example = "Name,URL\nAnn,level:1\nBo,level:2"),
    responses((status = 200, description = "Its bots, and what is wrong with its other rows.", body = Roster)))]
pub(crate) async fn read_roster(mut call: Call<()>) -> Reply {
    let RosterParameters { name_column, bot_column, encoding, game } = request::query(call.query(), &[])?;
    let encoding = encoding.as_deref().map(str::parse).transpose()?;
    let game_type = game.as_deref().map_or(Ok(catalog::DEFAULT), find_game)?;
    let columns = ChosenColumns { name: name_column, bot: bot_column };

    let max_bytes = call.limits().body_bytes;
    let is_wanted = call.is_wanted();
    let read = move |bytes: Vec<u8>, limits: &_| {
        ops::files::read_roster(
            &Source::uploaded(bytes, encoding),
            &columns,
            Commands::Refused,
            game_type,
            limits,
            is_wanted,
        )
    };
    let roster = call.read_file(max_bytes, ops::files::roster_need, read).await?;
    call.reply(roster)
}

fn find_game(name: &str) -> Result<GameType, Problem> {
    catalog::find(name).ok_or_else(|| {
        let games = catalog::names().join(", ");
        Problem::bad_field("game", format!("is {}, but the games are {games}.", quote(name)))
    })
}
