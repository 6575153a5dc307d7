//! The referee's calls a second beside a bare reqwest loop, against one instant bot on loopback.
//! The referee is a whole `outflank match`, start-up and report included.

mod common;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use actix_web::HttpRequest;

const CONCURRENCY: u64 = 16;
const BOARD: &str = "...........................OX......XO...........................";

static CALLS: AtomicU64 = AtomicU64::new(0);

/// Plays the first empty square that outflanks a disc.
async fn bot(request: HttpRequest) -> Vec<u8> {
    CALLS.fetch_add(1, Relaxed);
    let query = request.query_string().as_bytes();
    let mut board = query["board=".len()..][..64].to_vec();
    let piece = query[query.len() - 1];

    let at = |x: i32, y: i32| if (x | y) & !7 == 0 { board[(8 * y + x) as usize] } else { b'.' };
    let outflanks = |x: i32, y: i32, dx: i32, dy: i32| {
        let end = (1..8).find(|step| [b'.', piece].contains(&at(x + step * dx, y + step * dy)));
        end.is_some_and(|step| step > 1 && at(x + step * dx, y + step * dy) == piece)
    };
    let is_legal = |&square: &i32| {
        board[square as usize] == b'.'
            && (0..9).any(|way| outflanks(square % 8, square / 8, way % 3 - 1, way / 3 - 1))
    };

    if let Some(square) = (0..64).find(is_legal) {
        board[square as usize] = piece;
    }
    board
}

/// Runs `work`, and prints and returns the calls a second that the bot saw.
fn measure(name: &str, work: impl FnOnce() -> String) -> f64 {
    let before = CALLS.load(Relaxed);
    let began = Instant::now();
    let note = work();
    let calls = CALLS.load(Relaxed) - before;
    let seconds = began.elapsed().as_secs_f64();
    println!("{name}: {calls} calls in {seconds:.2} s, {:.0} a second{note}", calls as f64 / seconds);
    calls as f64 / seconds
}

/// The most that the HTTP client alone can do: the same request, with nothing done about the reply.
fn bare_loop(url: &str, calls: u64) -> String {
    #[allow(deprecated, reason = "reqwest wants a provider even for plain HTTP")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let url: reqwest::Url = format!("{url}?board={BOARD}&piece=X").parse().unwrap();

    let caller = async |_| {
        for _ in 0..calls / CONCURRENCY {
            client.get(url.clone()).send().await.unwrap().bytes().await.unwrap();
        }
    };
    actix_web::rt::System::new().block_on(futures_util::future::join_all((0..CONCURRENCY).map(caller)));
    String::new()
}

fn referee(url: &str, games: u64) -> String {
    let [games, at_once] = [games, CONCURRENCY].map(|number| number.to_string());
    common::outflank(&[
        "match",
        url,
        url,
        "--json",
        "--games",
        &games,
        "--concurrency",
        &at_once,
        "--bot-concurrency",
        &at_once,
    ])
}

fn main() {
    let url = common::serve(bot);
    for games in [2000, 20_000] {
        let bare = measure("bare loop", || bare_loop(&url, 200_000));
        let refereed = measure(&format!("{games} games"), || referee(&url, games));
        println!("the referee makes {:.0}% of the bare loop's calls", 100.0 * refereed / bare);
    }
}
