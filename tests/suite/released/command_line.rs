//! The released commands, flags and environment variables.

use crate::service::harness::run;

/// The lines of `commands.txt`: the arguments, and the variable that sets their flag.
fn released_lines() -> impl Iterator<Item = (Vec<&'static str>, Option<&'static str>)> {
    let lines = include_str!("../../released/commands.txt").lines();
    lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| match line.split_once(" $") {
        Some((arguments, variable)) => (arguments.split(' ').collect(), Some(variable)),
        None => (line.split(' ').collect(), None),
    })
}

/// Parses the arguments without running them: they are read in order, so a last `--help` is reached
/// only if all before it were taken.
fn parse(arguments: &[&str]) -> Result<String, String> {
    let last: &[&str] = if arguments[0] == "help" { &[] } else { &["--help"] };
    match run(&[arguments, last].concat()) {
        (0, help, _) => Ok(help),
        (_, _, error) => Err(error),
    }
}

/// What a help text says of one flag, up to the next flag.
fn help_entry(help: &str, flag: &str) -> String {
    let is_heading = |line: &&str| line.trim_start().starts_with("--");
    let mut lines = help.lines().skip_while(|line| line.split_whitespace().next() != Some(flag));
    let heading = lines.next();
    heading.into_iter().chain(lines.take_while(|line| !is_heading(line))).collect()
}

#[test]
fn every_released_command_line_still_parses() {
    let mut count = 0;
    for (arguments, _) in released_lines() {
        if let Err(error) = parse(&arguments) {
            panic!("`outflank {}` is refused: {error}", arguments.join(" "));
        }
        count += 1;
    }
    assert_eq!(count, 342);
}

/// `--simd` takes only what the processor has, so its other values cannot be lines of the file.
#[test]
fn every_released_instruction_set_still_parses() {
    #[cfg(target_arch = "x86_64")]
    let detected =
        [("avx2", is_x86_feature_detected!("avx2")), ("avx512", is_x86_feature_detected!("avx512vbmi2"))];
    #[cfg(not(target_arch = "x86_64"))]
    let detected = [];

    let names =
        detected.into_iter().filter_map(|(name, is_present): (&str, bool)| is_present.then_some(name));
    for name in names.chain(["portable"]) {
        for command in ["solve", "perft"] {
            assert_eq!(parse(&[command, "--simd", name]).err(), None);
        }
    }
}

#[test]
fn every_released_variable_still_sets_its_flag() {
    let mut count = 0;
    for (arguments, variable) in released_lines() {
        let Some(variable) = variable else { continue };
        let entry = help_entry(&parse(&arguments).unwrap(), arguments[1]);
        let names_it = ['=', ']'].iter().any(|end| entry.contains(&format!("[env: {variable}{end}")));
        assert!(names_it, "{variable} no longer sets {}: {entry}", arguments[1]);
        count += 1;
    }
    assert_eq!(count, 27);
}

#[test]
fn a_line_that_was_never_valid_does_not_parse() {
    for line in
        ["dance", "serve --colour", "serve --log loud", "match --json=yes", "match --games", "perft go 1 2"]
    {
        let arguments: Vec<&str> = line.split(' ').collect();
        assert!(parse(&arguments).is_err(), "`outflank {line}` was taken");
    }
}
