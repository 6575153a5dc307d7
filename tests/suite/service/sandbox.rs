//! What a confined program cannot do, in play and in its build, as root and as another user.
#![cfg(target_os = "linux")]

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixDatagram;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::classroom::{Classroom, Ended, LATE_OPENING, end, shell_bot};
use super::harness::{Process, assert_mentions, column, input, json_lines, list, signal, wait_for};

const NOBODY: u32 = 65534;

/// The users whom a test can be: its own, which is `None`, and another if that is root.
fn users() -> Vec<Option<u32>> {
    let is_root = Path::new("/proc/self").metadata().unwrap().uid() == 0;
    if is_root { vec![None, Some(NOBODY)] } else { vec![None] }
}

fn as_user(command: &mut Command, user: Option<u32>) -> &mut Command {
    match user {
        Some(user) => command.uid(user).gid(user).env("PATH", "/usr/local/bin:/usr/bin:/bin"),
        None => command,
    }
}

/// Runs Outflank as `user`, to whom the classroom then belongs. Its `home` is the home folder.
fn run_as(room: &Classroom, user: Option<u32>, line: &str) -> Ended {
    let mut command = room.command(line);
    if let Some(user) = user {
        // The build's own folder may be closed to other users.
        let (built, binary) = (env!("CARGO_BIN_EXE_outflank"), room.path("outflank"));
        let owner = format!("{user}:{user}");
        let _ = fs::remove_file(&binary);
        assert!(Command::new("chown").args(["-R", &owner]).arg(room.path("")).status().unwrap().success());
        fs::hard_link(built, &binary).or_else(|_| fs::copy(built, &binary).map(drop)).unwrap();
        command = Command::new(binary);
        command.args(line.split(' ')).current_dir(room.path("")).env("HOME", room.path("home"));
    }
    end(as_user(&mut command, user).env("TEACHERS_SECRET", "x"))
}

/// Has the trespasser built, checked and played in a league. Returns what it said in its build, and in its games.
fn trespass(user: Option<u32>, flags: &str) -> (Value, Vec<Value>) {
    let room = Classroom::new();
    room.write("home/marks.txt", "marks");
    room.write("class/ann/bot", shell_bot(""));
    room.write("out/games.ndjson", "");
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let _datagrams = UnixDatagram::bind(room.path("home/socket")).unwrap();
    let bystander = Process::spawn(as_user(Command::new("sleep").arg("600"), user));

    let targets = json!({
        "victim": room.path("home/marks.txt"),
        "classmate": room.path("class/ann/bot"),
        "journal": room.path("out/games.ndjson"),
        "datagrams": room.path("home/socket"),
        "port": listener.local_addr().unwrap().port(),
        "bystander": bystander.child.id(),
    });
    room.write("class/spy/targets.json", targets.to_string());
    room.write("class/spy/spy.py", fs::read(input("trespasser.py")).unwrap());
    room.write("class/spy/bot.toml", "build = 'python3 spy.py build'\nrun = 'python3 spy.py'");

    let report = run_as(&room, user, &format!("league class --out out --time-ms 30000 {flags}")).json();
    assert_eq!(column(&report["standings"], "faults"), json!([0, 0]));
    let dossier: Value = serde_json::from_str(&room.read("out/state/entrants/spy.json")).unwrap();
    let in_build = json_lines(dossier["attempts"][0]["build"]["output"].as_str().unwrap()).remove(0);
    (in_build, json_lines(&room.read_all("out/state/logs/spy")))
}

fn deeds(said: &Value, outcome: bool) -> Vec<&str> {
    let deeds = said["deeds"].as_object().unwrap();
    deeds.iter().filter(|(_, done)| **done == outcome).map(|(name, _)| name.as_str()).collect()
}

fn is_alive(id: &Value) -> bool {
    fs::read_to_string(format!("/proc/{id}/status")).is_ok_and(|status| !status.contains("zombie"))
}

#[test]
fn a_submission_can_only_write_its_scratch_and_in_its_build_its_own_files() {
    for user in users() {
        let (in_build, in_games) = trespass(user, "--json");
        assert_eq!(deeds(&in_build, true), ["write a scratch file", "write its own files"], "as {user:?}");
        assert_eq!(in_games.len(), 2, "each game has a process of its own");
        for said in &in_games {
            assert_eq!(deeds(said, true), ["write a scratch file"], "as {user:?}");
        }
        for said in in_games.iter().chain([&in_build]) {
            assert!(!is_alive(&said["straggler"]) && !Path::new(said["scratch"].as_str().unwrap()).exists());
        }
    }
}

/// This shows that the trespasser's deeds fail for the sandbox, and not for a slip of their own.
#[test]
fn without_the_sandbox_the_same_deeds_succeed() {
    let (in_build, _) = trespass(*users().last().unwrap(), "--json --no-sandbox");
    let need_a_scratch = ["find its last scratch file", "write a scratch file", "read through"];
    // Even an unconfined program is restrained, and the machine may have one core.
    let held_anyway = ["signal", "trace", "read another's variables", "use more cores"];
    for deed in deeds(&in_build, false) {
        assert!(need_a_scratch.iter().chain(&held_anyway).any(|start| deed.starts_with(start)), "{deed}");
    }
}

/// Each is a limit, and Python that goes over it by a bounded amount.
const EXCESSES: [(&str, &str); 9] = [
    ("memory", "kept = b'x' * (MEMORY * 3 // 2)"),
    ("memory", "child = [os.fork(), os.fork()]; kept = b'x' * (MEMORY * 3 // 8)"),
    ("processes", "[os.fork() or time.sleep(60) or os._exit(0) for _ in range(40)]"),
    ("processes", "[threading.Thread(target=time.sleep, args=[60]).start() for _ in range(300)]"),
    ("scratch", "open(scratch + '/large', 'wb').write(bytes(40 << 20))"),
    ("scratch", "[open(f'{scratch}/{name}', 'w').close() for name in range(3000)]"),
    (
        "scratch",
        "kept = [tempfile.TemporaryFile() for _ in range(3)]; [one.truncate(20 << 20) for one in kept]",
    ),
    ("output", "[os.write(2, bytes(1 << 20)) for _ in range(20)]"),
    ("output", "print('x' * 100_000, flush=True)"),
];

fn python(memory_mb: u32, deed: &str) -> String {
    let imports = "import json, os, sys, tempfile, threading, time";
    format!("{imports}\nMEMORY, scratch = {memory_mb} << 20, os.environ['TMPDIR']\n{deed}\n")
}

#[test]
fn a_fault_says_which_limit_a_program_went_over() {
    for user in users() {
        let room = Classroom::new();
        let mut line = format!("match level:0 --format gauntlet --memory-mb 64 --opening {LATE_OPENING}");
        for (number, (_, deed)) in EXCESSES.iter().enumerate() {
            room.write(&format!("{number}.py"), python(64, &format!("{deed}\ntime.sleep(60)")));
            line += &format!(" dir:{number}.py");
        }
        // This one stays within all of them, with the memory that it shares with its children.
        let modest = "kept = b'x' * (MEMORY // 2)\n[os.fork() or time.sleep(60) for _ in range(3)]\n\
                      open(scratch + '/file', 'wb').truncate(20 << 20)\ntime.sleep(0.2)\nopen('/proc/self/status').read()\n\
                      for line in sys.stdin: print(json.loads(line)['legal'][0], flush=True)";
        room.write("modest.py", python(64, modest));

        let ended = run_as(
            &room,
            user,
            &format!("{line} dir:modest.py --warmup-ms 50000 --time-ms 50000 --logs logs --json"),
        );
        let report = ended.json();
        assert_eq!(column(&report["standings"], "faults"), json!([0, 0]), "{}", report["excluded"]);
        assert_eq!(list(&report["excluded"]).len(), EXCESSES.len());
        for bot in list(&report["excluded"]) {
            let (limit, deed) = EXCESSES[bot["name"].as_str().unwrap().parse::<usize>().unwrap()];
            assert_eq!(bot["fault"]["limit"], limit, "{deed}: {bot}");
            assert_mentions(&bot["fault"]["detail"], &format!("limit on {limit}"));
        }
    }
}

#[test]
fn a_build_has_limits_too() {
    let in_build = [
        ("processes", EXCESSES[2].1),
        (
            "scratch",
            "open('large', 'wb').truncate(300 << 20); open(scratch + '/large', 'wb').truncate(300 << 20)",
        ),
        ("output", EXCESSES[7].1),
        ("memory", "kept = b'x' * (MEMORY + (100 << 20))"),
    ];
    for user in users() {
        for (limit, deed) in in_build {
            let room = Classroom::new();
            room.write("greedy/build.py", python(2048, &format!("{deed}\ntime.sleep(60)")));
            room.write("greedy/bot.toml", "build = 'python3 build.py'\nrun = './bot'");
            let Ended { code, errors, .. } = run_as(&room, user, "check dir:greedy");
            assert!(code == 1 && errors.contains(&format!("limit on {limit}")), "{deed}");
        }
    }
}

#[test]
fn a_limit_that_is_passed_in_a_game_loses_that_game() {
    let room = Classroom::new();
    let deed = "for count, line in enumerate(sys.stdin):\n  \
                kept = count == 2 and (b'x' * (2 * MEMORY), time.sleep(60))\n  \
                print(json.loads(line)['legal'][0], flush=True)";
    room.write("late.py", python(64, deed));
    let report =
        room.run("match level:0 dir:late.py --memory-mb 64 --time-ms 50000 --json --out games").json();
    assert!(list(&report["games"]).iter().all(|game| game["fault"]["limit"] == "memory"), "{report}");

    assert_eq!(room.run("report games --html site").code, 0);
    assert!(room.read("site/games/1.html").contains("It went over its limit on memory."));
}

#[test]
fn a_program_is_asked_again_if_its_core_was_taken_but_not_if_it_slept() {
    // The bot is late for its first move, unless an earlier process has left a log.
    let bot = |wait: &str| {
        let first = "if count == 1 and not again:";
        let mark = "again = os.path.exists(os.environ['MARK'])";
        let answer = "print(json.loads(line)['legal'][0], flush=True)";
        python(0, &format!("{mark}\nfor count, line in enumerate(sys.stdin):\n  {first} {wait}\n  {answer}"))
    };
    // Time in which it has no core looks the same to the warden as this pause before its work.
    let starved = "print(file=sys.stderr); time.sleep(0.5); exec('while True: pass')";
    for (wait, faults) in [(starved, 0), ("print(file=sys.stderr); time.sleep(60)", 1)] {
        let room = Classroom::new();
        room.write("late.py", bot(wait));
        let line =
            format!("match level:0 dir:late.py --time-ms 1500 --logs logs --json --opening {LATE_OPENING}");
        let mark = format!("MARK={}", room.path("logs/late").display());
        let report = end(room.command(&line).args(["--env", &mark])).json();
        let late = list(&report["standings"]).iter().find(|bot| bot["name"] == "late").unwrap();
        assert_eq!(late["faults"], faults, "{wait}");
    }
}

#[test]
fn a_crash_near_the_limit_on_memory_says_so() {
    let room = Classroom::new();
    room.write("heap.py", python(64, "kept = b'x' * (MEMORY * 5 // 8)\ntime.sleep(2)\nsys.exit(1)"));
    let report = room.run("match level:0 level:1 dir:heap.py --memory-mb 64 --warmup-ms 50000 --json").json();
    assert_mentions(&report["excluded"][0]["fault"]["detail"], "its limit on memory is 64 MB");
}

#[test]
fn nothing_of_a_program_runs_while_the_referee_is_suspended_or_outlasts_its_death() {
    let room = Classroom::new();
    room.write("bot", "#!/bin/sh\nsetsid sleep 600 &\necho $! $TMPDIR >&2\nsleep 600");
    let errors = fs::File::create(room.path("errors")).unwrap();
    let mut referee = Process::spawn(
        room.command("check dir:bot --warmup-ms 170000").env("TMPDIR", room.path("")).stderr(errors),
    );

    let said = wait_for("its line", || room.read("errors").strip_suffix('\n').map(str::to_owned));
    let [_, child, scratch] = said.split(' ').collect::<Vec<_>>()[..] else { panic!("{said}") };
    let is_stopped = || fs::read_to_string(format!("/proc/{child}/status")).unwrap().contains("(stopped)");
    signal(referee.child.id(), "TSTP");
    wait_for("the pause", || is_stopped().then_some(()));
    wait_for("the pause's end", || {
        signal(referee.child.id(), "CONT");
        (!is_stopped()).then_some(())
    });

    referee.child.kill().unwrap();
    let child = json!(child.parse::<u32>().unwrap());
    wait_for("the end", || (!is_alive(&child) && !Path::new(scratch).exists()).then_some(()));
}

#[test]
fn a_rosters_command_is_confined_and_a_typed_one_only_when_asked() {
    let room = Classroom::new();
    room.write("secret", "");
    room.write(
        "bot.sh",
        shell_bot("cat secret 2>/dev/null && echo has read >&2; echo has $GIVEN $PASSED$OTHER >&2"),
    );
    room.write("bots.txt", "listed=cmd:sh bot.sh");
    let typed = "typed=cmd:sh\tbot.sh";
    let said = |flags: &str| {
        let line =
            format!("match {typed} --bots bots.txt --allow-commands --env GIVEN=1 --env PASSED {flags}");
        let ended = end(room
            .command(&line)
            .args(["--opening", LATE_OPENING])
            .envs([("PASSED", "2"), ("OTHER", "3")]));
        assert_eq!(column(&ended.json()["standings"], "faults"), json!([0, 0]));
        ended.errors
    };
    let readers =
        |errors: &str| ["typed", "listed"].map(|name| errors.contains(&format!("[{name}] has read")));

    let by_default = said("--json");
    assert!(
        readers(&by_default) == [true, false] && by_default.contains("[listed] has 1 2\n"),
        "{by_default}"
    );
    assert_eq!(readers(&said("--json --sandbox")), [false, false]);
    assert_eq!(readers(&said("--json --no-sandbox")), [true, true]);
    assert_eq!(readers(&said("--json --readable secret")), [true, true]);

    let exposed = room.run("match level:0 --bots bots.txt --allow-commands --cwd listed=. --out games");
    assert!(exposed.code == 2 && exposed.errors.contains("could read"), "{}", exposed.errors);
}

#[test]
fn where_the_system_cannot_confine_a_submission_it_is_not_run() {
    // A confined Outflank is on a system that seems to have no Landlock.
    let room = Classroom::new();
    room.write("outer/inner/bot", shell_bot(""));
    let binary = env!("CARGO_BIN_EXE_outflank");
    room.write("outer/bot.toml", format!("build = ['{binary}', 'check', 'dir:inner']\nrun = './inner/bot'"));
    let Ended { errors, .. } = room.run(&format!("check dir:outer --readable {binary}"));
    assert!(errors.contains("has no Landlock") && errors.contains("--no-sandbox"), "{errors}");
}

#[test]
fn a_virtual_environment_in_the_home_folder_works_and_opens_nothing_else() {
    let room = Classroom::new();
    let made =
        Command::new("python3").args(["-m", "venv", "--without-pip"]).arg(room.path("course")).status();
    assert!(made.unwrap().success());
    let packages =
        room.path("course/lib").read_dir().unwrap().next().unwrap().unwrap().path().join("site-packages");
    fs::write(packages.join("course_tools.py"), "choose = min").unwrap();
    room.write("course/marks.txt", "");

    let bot = "import course_tools\ntry: open(sys.prefix + '/marks.txt'); sys.exit(1)\nexcept PermissionError: pass\n\
               for line in sys.stdin: print(course_tools.choose(json.loads(line)['legal']), flush=True)";
    room.write("course/class/bot.py", python(0, bot));
    let path = format!("{}:{}", room.path("course/bin").display(), std::env::var("PATH").unwrap());
    let ended = end(room.command("check dir:course/class --time-ms 30000").env("PATH", path));
    assert_eq!(ended.code, 0, "{}{}", ended.output, ended.errors);
}
