//! Which file is the program, and what `bot.toml` may say. The suite's `starters` runs the real compilers.

use super::*;
use crate::submission::{Language, ProgramRecipe, Recipe, Speaks};

const MAIN: &str = "int main(void) {}";

fn recipe(files: &[(&str, &str)]) -> Result<Recipe, Rejection> {
    unzip(zip(files))?.recipe()
}

fn program(files: &[(&str, &str)]) -> ProgramRecipe {
    match recipe(files) {
        Ok(Recipe::Program(program)) => program,
        other => panic!("{files:?} gave {other:?}"),
    }
}

/// The source files that a submission's build is given.
fn compiled(files: &[(&str, &str)]) -> Vec<String> {
    program(files).build.unwrap().into_iter().filter(|word| Language::of(word).is_some()).collect()
}

#[test]
fn the_main_file_is_found_by_the_surest_sign() {
    let cases: [(&[(&str, &str)], &str); 9] = [
        (&[("BOT.PY", ""), ("main.py", "")], "./BOT.py"),
        (&[("Bot.C", MAIN), ("bot", "\x7fELF")], "./Bot.c"),
        (&[("player.js", ""), ("node_modules/x/bot.js", "")], "./player.js"),
        (&[("main.py", ""), ("old/bot.py", "")], "./main.py"),
        (&[("src/bot.py", ""), ("src/old/bot.py", ""), ("data/book", "")], "./src/bot.py"),
        (
            &[("src/main.rs", "fn main() {}"), ("src/bot.rs", "// fn main()"), ("Cargo.toml", "")],
            "./src/main.rs",
        ),
        (&[("play.py", "if __name__ == '__main__': pass"), ("board.py", "")], "./play.py"),
        (&[("bot.rs", "fn mian() {}"), ("board.rs", "")], "./bot.rs"),
        (&[("Ada Lovelace.java", "public final class Player {}")], "./Player.java"),
    ];
    for (files, main) in cases {
        assert_eq!(compiled(files), [main]);
    }
    assert_eq!(program(&[("Bot", "#!/bin/sh"), ("engine.py", "")]).run, ["./Bot"]);
}

#[test]
fn what_cannot_be_run_is_told_why() {
    let owned = |paths: &[&str]| paths.iter().map(|&path| path.to_owned()).collect();
    let only = |path: &str| recipe(&[(path, "MZ")]).unwrap_err();

    let both = recipe(&[("bot.py", ""), ("bot.js", "")]);
    assert_eq!(both, Err(Rejection::SeveralPrograms(owned(&["bot.js", "bot.py"]))));
    assert_eq!(only("bot.rb"), Rejection::NoProgram(owned(&["bot.rb"])));
    assert_eq!(only(".DS_Store"), Rejection::Empty);
    for path in ["bot", "bot.exe"] {
        assert_eq!(only(path), Rejection::NotExecutable(path.to_owned()));
    }
    for path in ["a.rar", "a.7z", "a.tar.gz", "a.TGZ"] {
        assert_eq!(only(path), Rejection::OtherArchive(path.to_owned()));
    }
    for path in ["a.docx", "a.pdf"] {
        assert_eq!(only(path), Rejection::Document(path.to_owned()));
    }
}

#[test]
fn helpers_are_compiled_and_other_programs_are_not() {
    let c = [
        ("bot.c", "#include \"tables.c\"\nint main() {}"),
        ("tables.c", ""),
        ("lib/eval.c", "/* int main() {} */ char *text = \"int main(\";"),
        ("perft.c", MAIN),
        ("tests/check.c", ""),
    ];
    assert_eq!(compiled(&c), ["./bot.c", "./lib/eval.c"]);

    let go =
        [("bot.go", "func main() {}"), ("eval.go", ""), ("a_test.go", ""), ("tune.go", "func main() {}")];
    assert_eq!(compiled(&go), ["./bot.go", "./eval.go"]);

    let bot = "public class Bot { public static void main(String[] words) {} }";
    let java = [
        ("Bot copy.java", bot),
        ("Bot.java", bot),
        ("A.java", "class A {}"),
        ("T.java", "import org.junit.*; class T {}"),
    ];
    assert_eq!(compiled(&java), ["./Bot.java", "./A.java"]);
}

#[test]
fn java_starts_the_class_that_has_main() {
    let main = "public static void main(String[] words) {}";
    for (code, class) in [
        (format!("// package no;\npackage a . b;\nclass Ada {{ {main} }}"), "a.b.Ada"),
        (format!("class A {{ char c = '{{'; Object o = A.class; }} public class B {{ {main} }}"), "B"),
        (format!("class A {{ enum E {{ X }} static class B {{ {main} }} }}"), "A$B"),
        ("void main() {}".to_owned(), "Bot"),
    ] {
        assert_eq!(program(&[("bot.java", &code)]).run.last().unwrap(), class);
    }
}

#[test]
fn no_files_name_becomes_an_option() {
    for extension in ["py", "js", "java", "c", "cpp", "rs", "go"] {
        for stem in ["-o", "@x", "--help"] {
            let ProgramRecipe { build, run, .. } =
                program(&[(&format!("{stem}.{extension}"), ""), ("book", "")]);
            let words = [build.unwrap(), run].concat();
            let named: Vec<_> =
                words.iter().filter(|word| word.ends_with(&format!("{stem}.{extension}"))).collect();
            assert!(!named.is_empty() && named.iter().all(|word| word.starts_with("./")), "{words:?}");
        }
    }
}

#[test]
fn a_command_is_a_list_or_a_string_that_may_need_a_shell() {
    let run = |value: &str| program(&[("BOT.TOML", &format!("run = {value}")), ("go.sh", "#!/bin/sh")]).run;
    assert_eq!(run(r#"["ruby", "my bot.rb", "$x"]"#), ["ruby", "my bot.rb", "$x"]);
    assert_eq!(run(r#""ruby 'my bot.rb' --depth=3""#), ["ruby", "my bot.rb", "--depth=3"]);
    assert_eq!(run(r#""go.sh fast""#), ["./go.sh", "fast"]);
    assert_eq!(run("\u{a0}'ruby\u{a0}zoe\u{308}.rb'"), ["ruby", "zoë.rb"]);
    for line in ["make && strip bot", "gcc *.c", "DEPTH=3 ./bot", "exec ./bot", "./bot 2>&1"] {
        assert_eq!(run(&format!("'{line}'")), ["sh", "-c", line]);
    }

    let java =
        program(&[("bot.toml", "\u{feff}build = 'make'\r\nrun = 'java -jar a.jar'\r\nprotocol = 'GTP'\r\n")]);
    assert_eq!((java.language, java.speaks), (Some(Language::Java), Speaks::Gtp));
    assert_eq!(java.build.unwrap(), ["make"]);

    let detected = program(&[("bot.toml", "protocol = 'nboard'"), ("bot.c", MAIN)]);
    assert_eq!((detected.language, detected.speaks), (Some(Language::C), Speaks::NBoard));

    let remote = Submission::from_file("ada.toml", b"url = 'https://a.example/'\nprotocol = 'JSON'".into());
    let expected = Recipe::Url { url: "https://a.example/".to_owned(), protocol: Some("json".to_owned()) };
    assert_eq!(remote.unwrap().recipe(), Ok(expected));
}

#[test]
fn a_mistake_in_the_manifest_is_told_with_its_line() {
    for (mistake, cause) in [
        ("rnu = 'x'", "`rnu` is no key of this file."),
        ("[bot]\nrun = 'x'", "`bot` is no key of this file."),
        ("run = python3 bot.py", "This is not TOML"),
        ("run = “x”", "straight quotes"),
        ("run = 3", "`run` must be a command in quotes"),
        ("run = ['x', 3]", "`run` must be a command in quotes"),
        ("run = []", "`run` is empty."),
        ("run = \"x 'y\"", "never closed"),
        ("run = \"x\\u0000\"", "zero byte"),
        ("run = '-c x; y'", "must begin with the name of a program"),
        ("protocol = 'fragment'\nrun = 'x'", "for a program"),
        ("protocol = 'gtp'\nurl = 'http://a.example'", "for a bot at a URL"),
        ("url = 'file://secret@/x'", "`url` must be an address"),
        ("url = 'http://a.example'\nrun = 'x'", "Keep one or the other."),
    ] {
        let told =
            recipe(&[("bot.toml", &format!("# Ada's bot\r\n\r\n{mistake}\r\n"))]).unwrap_err().to_string();
        assert!(
            told.starts_with("bot.toml, line 3: ") && told.contains(cause) && !told.contains("secret"),
            "{told}"
        );
    }
    assert!(recipe(&[("bot.toml", "build = 'make'")]).unwrap_err().to_string().contains("no `run`"));
    assert!(recipe(&[("bot.toml", &"#".repeat(17 << 10))]).unwrap_err().to_string().contains("over 16 KiB"));
}
