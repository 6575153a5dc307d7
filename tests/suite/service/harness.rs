//! Running the binary. Every wait for it ends within [`PATIENCE`], so a hang fails its test.

use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use reqwest::{Client, Method, RequestBuilder};
use serde_json::{Value, json};
use tempfile::NamedTempFile;
use tokio::task::JoinSet;

/// Far longer than anything takes, even on a busy machine.
pub const PATIENCE: Duration = Duration::from_secs(180);
const POLL: Duration = Duration::from_millis(5);

pub const START: &str = "...........................OX......XO...........................";

pub fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_outflank"));
    command.args(arguments);
    command
}

/// The same under a limit, which is given as `ulimit` takes it.
#[cfg(unix)]
pub fn limited(limit: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!(r#"ulimit {limit} && exec "$0" "$@""#), env!("CARGO_BIN_EXE_outflank")]);
    command.args(arguments);
    command
}

#[cfg(unix)]
pub fn signal(pid: u32, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {pid}")]).status().unwrap().success());
}

/// A request for a search that lasts until its caller leaves.
pub fn long_think() -> Value {
    json!({"transcript": "f5d6c3d3c4f4f6f3e6e7d7g6", "time_ms": 60_000, "book": false})
}

/// Asks `is_done` until it gives a value.
#[track_caller]
pub fn wait_for<T>(what: &str, mut is_done: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(value) = is_done() {
            return value;
        }
        assert!(began.elapsed() < PATIENCE, "{what} never came");
        std::thread::sleep(POLL);
    }
}

/// A child that ends when this is dropped. It prints to a file, so it never waits for a reader.
pub struct Process {
    pub child: Child,
    output: NamedTempFile,
}

impl Process {
    pub fn spawn(command: &mut Command) -> Process {
        let output = NamedTempFile::new().unwrap();
        let child = command.stdin(Stdio::null()).stdout(output.reopen().unwrap()).spawn().unwrap();
        Process { child, output }
    }

    /// One that prints elsewhere.
    pub fn with_output(command: &mut Command, output: Stdio) -> Process {
        let child = command.stdin(Stdio::null()).stdout(output).spawn().unwrap();
        Process { child, output: NamedTempFile::new().unwrap() }
    }

    pub fn output(&self) -> String {
        std::fs::read_to_string(&self.output).unwrap()
    }

    pub fn exit_code(&mut self) -> i32 {
        wait_for("the exit", || self.child.try_wait().unwrap()).code().unwrap()
    }

    fn first_line(&mut self) -> String {
        wait_for("the first line", || {
            assert_eq!(self.child.try_wait().unwrap(), None, "it has exited");
            self.output().split_once('\n').map(|(line, _)| line.to_owned())
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Runs a command to its end: the exit code, the output and the errors.
pub fn run(arguments: &[&str]) -> (i32, String, String) {
    let errors = NamedTempFile::new().unwrap();
    let mut process = Process::spawn(command(arguments).stderr(errors.reopen().unwrap()));

    let code = process.exit_code();
    (code, process.output(), std::fs::read_to_string(errors).unwrap())
}

/// What a command that must succeed prints, when it is given `input`.
pub fn output_for(arguments: &[&str], input: &str) -> String {
    let [typed, output] = [(); 2].map(|()| NamedTempFile::new().unwrap());
    std::fs::write(&typed, input).unwrap();
    let child =
        command(arguments).stdin(typed.reopen().unwrap()).stdout(output.reopen().unwrap()).spawn().unwrap();

    let mut process = Process { child, output };
    assert_eq!(process.exit_code(), 0);
    process.output()
}

/// What a command that must succeed prints with `--json`.
#[track_caller]
pub fn json_of(arguments: &[&str]) -> Value {
    let (code, output, errors) = run(&[arguments, &["--json"]].concat());
    assert_eq!(code, 0, "{arguments:?}: {errors}");
    serde_json::from_str(&output).unwrap()
}

/// The command must exit with `code`, and say this on standard error.
#[track_caller]
pub fn assert_exits(arguments: &[&str], code: i32, message: &str) {
    let (actual, _, errors) = run(arguments);
    assert!(actual == code && errors.contains(message), "{arguments:?}: {actual}, {errors}");
}

/// The words of `line`, and then `more`, which may hold spaces.
pub fn words<'a>(line: &'a str, more: &[&'a str]) -> Vec<&'a str> {
    line.split(' ').chain(more.iter().copied()).collect()
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A path for a test's own file, which does not exist yet.
pub fn scratch(name: &str) -> String {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = std::fs::remove_file(&path);
    path.to_str().unwrap().to_owned()
}

pub fn file(name: &str, content: impl AsRef<[u8]>) -> String {
    let path = scratch(name);
    std::fs::write(&path, content).unwrap();
    path
}

/// The path of a file in `tests/inputs`.
pub fn input(name: &str) -> String {
    format!("{}/tests/inputs/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// A running `serve` or `bridge`, which ends when this is dropped.
pub struct Server {
    pub process: Process,
    pub url: String,
    client: Client,
}

impl Server {
    /// A service that may call bots on loopback.
    pub fn start() -> Server {
        Server::with(&["--allow-bots", "loopback"])
    }

    pub fn with(flags: &[&str]) -> Server {
        Server::spawn(command(&["serve", "--bind", "127.0.0.1:0", "--log", "off"]).args(flags))
    }

    pub fn spawn(command: &mut Command) -> Server {
        let mut process = Process::spawn(command);
        let url = process.first_line().split_whitespace().last().unwrap().to_owned();

        #[allow(deprecated, reason = "reqwest wants a provider even for plain HTTP")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client = Client::builder().no_proxy().tls_certs_only([]).timeout(PATIENCE).build().unwrap();
        Server { process, url, client }
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, format!("{}{path}", self.url))
    }

    pub fn posting(&self, path: &str, body: &Value) -> RequestBuilder {
        self.request(Method::POST, path).header("content-type", "application/json").body(body.to_string())
    }

    pub async fn text(&self, path: &str) -> String {
        self.request(Method::GET, path).send().await.unwrap().text().await.unwrap()
    }

    /// The reply to a request that must succeed.
    pub async fn post(&self, path: &str, body: Value) -> Value {
        let response = self.posting(path, &body).send().await.unwrap();
        let status = response.status();
        let text = response.text().await.unwrap();
        assert_eq!(status, 200, "{path} {body}: {text}");
        serde_json::from_str(&text).unwrap()
    }

    pub fn uploading(&self, path: &str, file: impl Into<Vec<u8>>) -> RequestBuilder {
        self.request(Method::POST, path).body(file.into())
    }

    /// The reply to a file that must be read.
    pub async fn upload(&self, path: &str, file: impl Into<Vec<u8>>) -> Value {
        let response = self.uploading(path, file).send().await.unwrap();
        let status = response.status();
        let text = response.text().await.unwrap();
        assert_eq!(status, 200, "{path}: {text}");
        serde_json::from_str(&text).unwrap()
    }

    /// The problem for a request that must be refused with this status and code.
    pub async fn refuse(&self, path: &str, body: Value, status: u16, code: &str) -> Value {
        problem(self.posting(path, &body), status, code).await
    }

    pub async fn stream(&self, path: &str, body: Value) -> reqwest::Response {
        self.posting(path, &body).header("accept", "application/x-ndjson").send().await.unwrap()
    }

    /// A connection for a test that speaks HTTP itself.
    pub fn connect(&self) -> TcpStream {
        let connection = TcpStream::connect(&self.url["http://".len()..]).unwrap();
        connection.set_read_timeout(Some(PATIENCE)).unwrap();
        connection
    }

    /// Its caller leaves when the set is dropped.
    pub fn in_background(&self, path: &str, body: Value) -> JoinSet<reqwest::Result<reqwest::Response>> {
        JoinSet::from_iter([self.posting(path, &body).send()])
    }

    /// Fills the queue of a server that has one search slot, until the result is dropped.
    pub async fn fill_search_queue(&self) -> impl Sized + use<> {
        let callers: Vec<_> = (0..33)
            .map(|_| self.in_background("/v1/reversi/move", json!({"nodes": 300_000_000, "book": false})))
            .collect();
        self.await_metric("outflank_searches 33").await;
        callers
    }

    /// Waits until the metrics have this line.
    pub async fn await_metric(&self, line: &str) {
        self.await_metric_that(|metric| metric == line).await;
    }

    pub async fn await_metric_that(&self, is_wanted: impl Fn(&str) -> bool) {
        let began = Instant::now();
        loop {
            let metrics = self.text("/metrics").await;
            if metrics.lines().any(&is_wanted) {
                return;
            }
            assert!(began.elapsed() < Duration::from_secs(20), "the metrics never showed it:\n{metrics}");
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }
}

pub async fn problem(request: RequestBuilder, status: u16, code: &str) -> Value {
    let response = request.send().await.unwrap();
    let actual = response.status().as_u16();
    let content_type = response.headers()["content-type"].clone();
    let problem: Value = serde_json::from_str(&response.text().await.unwrap()).unwrap();
    assert_eq!(
        (actual, &problem["status"], problem["code"].as_str()),
        (status, &status.into(), Some(code)),
        "{problem}"
    );
    assert_eq!(content_type, "application/problem+json");
    problem
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// One field of each item of a list.
pub fn column(items: &Value, field: &str) -> Value {
    list(items).iter().map(|item| item[field].clone()).collect()
}

#[track_caller]
pub fn assert_mentions(value: &Value, text: &str) {
    assert!(value.as_str().unwrap().contains(text), "{value} does not mention {text}");
}

/// A report without what differs from run to run.
pub fn timeless(mut value: Value) -> Value {
    match &mut value {
        Value::Object(fields) => {
            fields.retain(|key, _| !key.ends_with("ms") && key != "game_id" && key != "stored_games");
            fields.values_mut().for_each(|field| *field = timeless(field.take()));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| *item = timeless(item.take())),
        _ => {}
    }
    value
}
