//! A whole game of each kind, and an error, with OpenAPI Generator's `rust` client.

use openapi::apis::configuration::Configuration;
use openapi::apis::{Error, engine_api, rules_api};
use openapi::models::{EngineRequest, GameName, PlayRequest, StateRequest};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let base_path = std::env::args().nth(1).ok_or("give the service's URL")?;
    let service = Configuration { base_path, ..Configuration::new() };
    // The client tells a field that is left out from one that is null, so an optional one has two layers.
    let seed = || Some(Some("01".to_owned()));

    for game in [GameName::Reversi, GameName::Checkers, GameName::Backgammon, GameName::Go] {
        let size = (game == GameName::Go).then_some(Some(7));
        let mut state =
            rules_api::get_state(&service, game, StateRequest { seed: seed(), size, ..StateRequest::new() })
                .await?;
        while !state.legal.is_empty() {
            let events = Some(Some(state.events));
            let question = EngineRequest {
                events: events.clone(),
                seed: seed(),
                level: Some(Some(3)),
                ..EngineRequest::new()
            };
            let chosen = engine_api::get_move(&service, game, question).await?.r#move;
            state = rules_api::play(
                &service,
                game,
                PlayRequest { events, seed: seed(), ..PlayRequest::new(chosen) },
            )
            .await?;
        }
        assert!(state.result.flatten().is_some(), "{game}");
    }

    let refused = rules_api::play(&service, GameName::Reversi, PlayRequest::new("a1".to_owned())).await;
    assert!(matches!(refused, Err(Error::ResponseError(reply)) if reply.content.contains("no_flip")));
    println!("rust: ok");
    Ok(())
}
