//! The route that reports on stored games.

use outflank_arena::report;
use outflank_arena::tournament::journal;
use outflank_arena::wire::json;
use outflank_arena::wire::report::{Output, ReportRequest};
use outflank_arena::wire::tournament::TournamentReport;

use crate::http::call::Call;
use crate::http::reply::Reply;
use crate::ops;
use crate::ops::report::ReportQuery;

/// Rank and rate stored games, or export them
///
/// No bot is called. Each game is replayed, and refused if its moves do not give its result. An `output` other
/// than `report` and `standings` is a file: `text/csv`, `text/plain` or `application/x-ndjson`.
#[utoipa::path(post, path = "/v1/{game}/report", operation_id = "report", tag = "files",
    request_body(content = ReportRequest, example = json!({"players": ["Ann", "Bo"], "games": []})),
    responses((status = 200, description = "The standings, as `tournament` gives them.", body = TournamentReport)))]
pub(crate) async fn report(mut call: Call) -> Reply {
    let max_bytes = call.limits().tournament_bytes;
    let reading = call.read_body(max_bytes, |body, game_type, limits| {
        ReportQuery::new(json::read(body)?, game_type, limits)
    });
    let mut query = reading.await?;
    let output = query.output;
    let title = query.title.take();

    let results = ops::report::report(&call.caller.context, query, &mut call.memory, |_, _| {}).await?;
    let game_type = call.game_type;
    match output {
        Output::Report => call.reply(results),
        Output::Standings => call.reply(TournamentReport { games: Vec::new(), ..results }),
        Output::Csv => call.reply_with_file("standings.csv", "text/csv; charset=utf-8", move |out| {
            out.write_all(&report::csv::standings(&results)?)
        }),
        Output::Export => {
            let name = format!("games.{}", game_type.file_extension);
            call.reply_with_file(&name, "text/plain; charset=utf-8", move |mut out| {
                report::export::write(&results, game_type, title.as_deref(), &mut out).map(drop)
            })
        }
        Output::Journal => call.reply_with_file("games.ndjson", "application/x-ndjson", move |mut out| {
            journal::write(&results, &mut out)
        }),
    }
}
