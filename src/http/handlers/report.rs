//! The route that reports on stored games.

use actix_web::HttpResponse;

use crate::http::call::Call;
use crate::ops::report::ReportQuery;
use crate::tournament::journal;
use crate::wire::report::{Output, ReportRequest};
use crate::wire::tournament::TournamentReport;
use crate::wire::{Problem, json};
use crate::{ops, report};

/// Rank and rate stored games, or export them
///
/// No bot is called. Each game is replayed, and refused if its moves do not give its result. An `output` other
/// than `report` and `standings` is a file: `text/csv`, `text/plain` or `application/x-ndjson`.
#[utoipa::path(post, path = "/v1/{game}/report", operation_id = "report", tag = "files",
    request_body(content = ReportRequest, example = json!({"players": ["Ann", "Bo"], "games": []})),
    responses((status = 200, description = "The standings, as `tournament` gives them.", body = TournamentReport)))]
pub(crate) async fn report(mut call: Call) -> Result<HttpResponse, Problem> {
    let most_bytes = call.limits().tournament_bytes;
    let reading =
        call.read_body(most_bytes, |body, kind, limits| ReportQuery::new(json::read(body)?, kind, limits));
    let mut query = reading.await?;
    let output = query.output;
    let title = query.title.take();

    let service = call.service().clone();
    let results = ops::report::report(&service.context, query, &mut call.memory, |_, _| {}).await?;
    let kind = call.kind;
    match output {
        Output::Report => call.reply(results),
        Output::Standings => call.reply(TournamentReport { games: Vec::new(), ..results }),
        Output::Csv => call.reply_with_file("standings.csv", "text/csv; charset=utf-8", move |out| {
            out.write_all(&report::csv::standings(&results)?)
        }),
        Output::Export => {
            let name = format!("games.{}", kind.facts().file_extension);
            call.reply_with_file(&name, "text/plain; charset=utf-8", move |mut out| {
                report::export::write(&results, kind, title.as_deref(), &mut out)
            })
        }
        Output::Journal => call.reply_with_file("games.ndjson", "application/x-ndjson", move |mut out| {
            journal::write(&results, &mut out)
        }),
    }
}
