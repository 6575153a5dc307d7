//! Mock bots, good and bad.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

use outflank::game::{Game, Record, Setup};
use outflank::reversi::Reversi;
use serde_json::{Value, json};
use wiremock::matchers::any;
use wiremock::{Mock, MockServer, Request, Respond, ResponseTemplate};

pub async fn mock(respond: impl Respond + 'static) -> MockServer {
    let server = MockServer::builder().start().await;
    Mock::given(any()).respond_with(respond).mount(&server).await;
    server
}

pub async fn calls(bot: &MockServer) -> Vec<Request> {
    bot.received_requests().await.unwrap()
}

pub fn says(text: impl Into<String>) -> ResponseTemplate {
    ResponseTemplate::new(200).set_body_string(text)
}

/// The first legal move for a fragment request's target: the board with the disc added, and with its flips too.
pub fn first_move(target: &str) -> [String; 2] {
    let field = |name: &str| target.split(['?', '&']).find_map(|pair| pair.strip_prefix(name)).unwrap();
    let board = field("board=");
    let piece = field("piece=");
    let mut record = Record::<Reversi>::start(&Setup::from_board(board, piece.parse().unwrap())).unwrap();
    let chosen = record.legal()[0];
    let mut added = board.to_owned();
    let index = chosen.square().unwrap().index();
    added.replace_range(index..=index, piece);
    record.play(piece.parse().unwrap(), chosen).unwrap();
    [added, record.game().board()]
}

pub fn fragment_bot(request: &Request) -> ResponseTemplate {
    says(&first_move(request.url.as_str())[0])
}

pub fn json_bot(request: &Request) -> ResponseTemplate {
    says(json!({"move": request.body_json::<Value>().unwrap()["legal"][0], "extra": 1}).to_string())
}

/// A server below HTTP, for what wiremock cannot do. `serve` gets each request's target and its
/// number on the connection, and says whether to keep the connection.
pub fn raw(
    address: &str,
    serve: impl Fn(&str, usize, &mut TcpStream) -> bool + Send + Sync + 'static,
) -> Option<u16> {
    let listener = TcpListener::bind(address).ok()?;
    let serve = Arc::new(serve);
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let serve = serve.clone();
            let mut lines = BufReader::new(stream.try_clone().unwrap()).lines().map_while(Result::ok);
            std::thread::spawn(move || {
                for number in 0.. {
                    let head: Vec<String> = lines.by_ref().take_while(|line| !line.is_empty()).collect();
                    if !head
                        .first()
                        .is_some_and(|line| serve(line.split(' ').nth(1).unwrap(), number, &mut stream))
                    {
                        break;
                    }
                }
            });
        }
    });
    Some(port)
}

/// The URL of a [`raw`] server on IPv4.
pub fn raw_url(serve: impl Fn(&str, usize, &mut TcpStream) -> bool + Send + Sync + 'static) -> String {
    format!("http://127.0.0.1:{}", raw("127.0.0.1:0", serve).unwrap())
}

pub fn answer_well(target: &str, stream: &mut TcpStream) -> bool {
    stream
        .write_all(
            format!("HTTP/1.1 200 OK\r\nContent-Length: 64\r\n\r\n{}", first_move(target)[0]).as_bytes(),
        )
        .is_ok()
}

/// A bot that takes every request and answers none.
pub fn silent_url() -> String {
    raw_url(|_, _, _| true)
}

/// A bot that hangs up on every request.
pub fn dead_url() -> String {
    raw_url(|_, _, _| false)
}
