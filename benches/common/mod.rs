//! What the benchmarks share.

use std::process::{Command, Stdio};
use std::time::Duration;

use actix_web::{App, FromRequest, Handler, HttpServer, Responder, web};

/// Serves a bot on loopback, on a thread of its own, and returns its URL.
pub fn serve<Arguments: FromRequest + 'static>(
    bot: impl Handler<Arguments, Output: Responder + 'static> + Send,
) -> String {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    std::thread::spawn(|| {
        let server = HttpServer::new(move || App::new().default_service(web::to(bot.clone())));
        actix_web::rt::System::new()
            .block_on(server.workers(1).disable_signals().listen(listener).unwrap().run())
    });
    url
}

/// Runs `outflank`, and returns a note of its peak memory, where the system shows that.
pub fn outflank(arguments: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_outflank"));
    let mut child = command.args(arguments).stdout(Stdio::null()).spawn().unwrap();
    let mut peak = String::new();

    while child.try_wait().unwrap().is_none() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        if let Some(memory) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
            peak = format!(", peak memory {}", memory.trim());
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(child.wait().unwrap().success());
    peak
}
