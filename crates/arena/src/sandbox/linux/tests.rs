//! The tests of the whole command try each thing that a program cannot do. These cover older kernels, by using no
//! more of Landlock than those have.

use std::fs;
use std::os::unix::process::CommandExt;

use landlock::ABI;

use super::*;

fn options() -> SandboxOptions {
    SandboxOptions { memory_mb: 512, ..SandboxOptions::default() }
}

fn succeeds(sandbox: &Sandbox, own: &Path, program: &str, script: &str) -> bool {
    let mut command = Command::new(program);
    command.args(["-c", script]).current_dir(own).stderr(Stdio::null()).process_group(0);
    let _cell =
        sandbox.confine(&mut command, Job::Play { own: &[own.to_owned()] }, usable_cores()[0]).unwrap();
    command.status().unwrap().success()
}

#[test]
fn the_first_landlock_is_enough() {
    let sandbox = Sandbox::with(options(), Landlock(ABI::V1)).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let own = folder.path().join("own");
    fs::create_dir(&own).unwrap();
    ["own/book", "secret"].iter().for_each(|name| fs::write(folder.path().join(name), "kept").unwrap());
    let mut bystander = Command::new("sleep").arg("60").spawn().unwrap();

    for script in ["cat book >$TMPDIR/copy", "kill -0 $$", "kill -0 0"] {
        assert!(succeeds(&sandbox, &own, "sh", script), "{script}");
    }
    for script in ["cat ../secret", "echo >book", &format!("kill -0 {}", bystander.id()), "kill -CONT $$"] {
        assert!(!succeeds(&sandbox, &own, "sh", script), "{script}");
    }
    assert!(succeeds(&sandbox, &own, "python3", "import os; os.open('book', os.O_RDONLY)"));
    for call in ["open('book', os.O_RDONLY | os.O_TRUNC)", "truncate('../secret', 0)"] {
        assert!(!succeeds(&sandbox, &own, "python3", &format!("import os; os.{call}")), "{call}");
    }

    bystander.kill().and_then(|()| bystander.wait()).unwrap();
    assert_eq!(fs::read_to_string(own.join("book")).unwrap(), "kept");
}

#[test]
fn nothing_hidden_may_lie_inside_what_programs_read() {
    let folder = tempfile::tempdir().unwrap();
    let (readable, hidden) =
        (vec![folder.path().to_owned()], vec![folder.path().join("league/not yet made")]);
    let refusal = Sandbox::new(SandboxOptions { readable, hidden, ..options() }).unwrap_err();
    assert!(matches!(refusal, Unavailable::Exposes { .. }), "{refusal}");
}
