//! No submission reaches outside its folder, or past a limit.

use outflank_rules::game::rng::Rng;
use tempfile::tempdir;

use super::*;
use crate::submission::{MAX_BYTES, MAX_DEPTH, MAX_ENTRIES, MAX_FILES, MAX_NESTED_ZIPS, MAX_PATH_BYTES};

fn rejection(bytes: Vec<u8>) -> Rejection {
    unzip(bytes).err().expect("it is rejected")
}

fn with_file(path: &str) -> Vec<u8> {
    zip(&[("bot.py", ""), (path, "")])
}

/// Sets a field of the only entry, in both of its headers. `at` is its place in the local one.
fn with_field(mut bytes: Vec<u8>, at: usize, value: &[u8]) -> Vec<u8> {
    let directory = bytes.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap();
    for start in [at, directory + at + 2] {
        bytes[start..start + value.len()].copy_from_slice(value);
    }
    bytes
}

fn count_files(folder: &Path) -> usize {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    entries.map(|path| if path.is_dir() { count_files(&path) } else { 1 }).sum()
}

#[test]
fn whatever_its_paths_a_zip_writes_only_inside_its_folder() {
    let (mut rng, mut taken) = (Rng::new(7), 0);
    for _ in 0..400 {
        let root = tempdir().unwrap();
        let absolute = root.path().to_str().unwrap();
        let parts =
            ["..", ".", "", "a", "b", "a", "b", "C:", ".. ", "...", "．．", "a\0", "~", "x.py", "bot"];
        let random_path = |index: usize| {
            // Even a path that got through would stay in the test's own folder.
            let start = ["", "", "", "./", absolute][rng.below(5)].to_owned();
            let part = |path: String, _| {
                let separator = if path.is_empty() { "./" } else { ["/", "\\"][rng.below(2)] };
                path + separator + parts[rng.below(parts.len())]
            };
            (format!("{}/{index}", (0..3).fold(start, part)), "x")
        };
        let Ok(submission) = unzip(zip(&(0..2).map(random_path).collect::<Vec<_>>())) else { continue };

        let folder = root.path().join("1/2/3/4");
        submission.copy_to(&folder).unwrap();
        assert_eq!([count_files(&folder), count_files(root.path())], [submission.files.len(); 2]);
        taken += 1;
    }
    assert!(taken > 50, "only {taken} zips were taken");
}

#[test]
fn a_path_that_leads_outside_is_named() {
    for path in ["../x", "a/../../x", "..\\x", "/x", "\\\\host\\share\\x", "C:\\x", "c:x", ".git/../../x"] {
        assert_eq!(rejection(with_file(path)), Rejection::PathOutside(path.to_owned()));
    }
    let told = rejection(with_file("a\u{1b}[2J")).to_string();
    assert!(told.starts_with("The name `a\\u{1b}[2J` has a character"), "{told}");
}

#[test]
fn no_file_replaces_another() {
    for (one, other, path) in [("é", "e\u{301}", "é"), ("a/b", "a\\b", "a/b"), ("a", "a/b", "a")] {
        assert_eq!(rejection(zip(&[(one, ""), (other, "")])), Rejection::Duplicate(path.to_owned()));
    }
    let twice = patched(stored_zip(&[("bot.py", "1"), ("bot.pz", "2")]), b"bot.pz", b"bot.py");
    assert_eq!(rejection(twice), Rejection::DamagedZip("ada.zip".to_owned()));
}

#[test]
fn a_zip_that_cannot_be_read_says_why() {
    let (whole, name) = (stored_zip(&[("bot.py", "print(1)")]), || "ada.zip".to_owned());
    for length in 0..whole.len() {
        assert_eq!(rejection(whole[..length].to_vec()), Rejection::DamagedZip(name()));
    }
    assert_eq!(rejection(patched(whole.clone(), b"print", b"prank")), Rejection::DamagedZip(name()));
    assert_eq!(rejection(with_field(whole.clone(), 6, &[1, 0])), Rejection::EncryptedZip(name()));
    assert_eq!(rejection(with_field(whole, 8, &[14, 0])), Rejection::UnusualZip(name()));

    let mut linked = ZipWriter::new(Cursor::new(Vec::new()));
    linked.add_symlink("bot.py", "../bob/bot.py", SimpleFileOptions::default()).unwrap();
    assert_eq!(
        rejection(linked.finish().unwrap().into_inner()),
        Rejection::SymbolicLink("bot.py".to_owned())
    );
}

#[test]
fn a_zip_with_many_false_ends_is_refused_unsearched() {
    let with_ends = |count| stored_zip(&[("bot.py", Vec::new()), ("data", b"PK\x06\x06".repeat(count))]);
    assert!(unzip(with_ends(50)).is_ok());
    assert_eq!(rejection(with_ends(500)), Rejection::DamagedZip("ada.zip".to_owned()));
}

#[test]
fn each_limit_takes_what_is_at_it_and_refuses_one_more() {
    let deep = |parts| "a/".repeat(parts - 1) + "a";
    assert!(unzip(with_file(&deep(MAX_DEPTH))).is_ok());
    assert!(matches!(rejection(with_file(&deep(MAX_DEPTH + 1))), Rejection::TooDeep(_)));

    assert!(unzip(with_file(&"a".repeat(MAX_PATH_BYTES))).is_ok());
    assert!(matches!(rejection(with_file(&"a".repeat(MAX_PATH_BYTES + 1))), Rejection::PathTooLong(_)));

    let many = |count, folder| stored_zip(&Vec::from_iter((0..count).map(|n| (format!("{folder}{n}"), ""))));
    assert!(unzip(many(MAX_FILES, "")).is_ok());
    assert_eq!(rejection(many(MAX_FILES + 1, "")), Rejection::TooManyFiles);
    assert_eq!(rejection(many(MAX_ENTRIES + 1, ".git/")), Rejection::TooManyEntries);

    let nested = |zips| (1..zips).fold(with_file("a"), |inner, _| zip(&[("inner.zip", inner)]));
    assert!(unzip(nested(MAX_NESTED_ZIPS)).is_ok());
    assert_eq!(rejection(nested(MAX_NESTED_ZIPS + 1)), Rejection::TooManyZips("inner.zip".to_owned()));
}

#[test]
fn bytes_are_counted_as_they_are_inflated() {
    let quick = SimpleFileOptions::default().compression_level(Some(1));
    let (half, more) = (vec![0; MAX_BYTES / 2], vec![0; MAX_BYTES + 1]);
    assert!(unzip(zip_with(&[("a", &half), ("b", &half)], quick)).is_ok());
    let over = zip_with(&[("a", &half[..]), ("b", &half), ("c", b"1")], quick);
    assert_eq!(rejection(over), Rejection::TooManyBytes("c".to_owned()));

    // The library may notice the false size first.
    let lying = with_field(zip_with(&[("a", more)], quick), 22, &10_u32.to_le_bytes());
    assert!(matches!(rejection(lying), Rejection::TooManyBytes(_) | Rejection::DamagedZip(_)));
}

#[cfg(unix)]
#[test]
fn links_and_pipes_are_refused_unread() {
    use std::os::unix::fs::symlink;

    let class = tempdir().unwrap();
    write(class.path(), &[("bob/bot.py", "secret"), ("ada/bot.py", "")]);
    let [bob, secret, ada, extra] =
        ["bob", "bob/bot.py", "ada", "ada/extra"].map(|path| class.path().join(path));
    let refused_as = |expected: fn(String) -> Rejection| {
        assert_eq!(read(&ada).err(), Some(expected("extra".to_owned())));
        // An entry may change after its folder was listed.
        let swapped = HandIn { name: "ada".to_owned(), paths: vec![extra.clone()] };
        assert_eq!(Submission::read(&swapped).err(), Some(expected("extra".to_owned())));
        fs::remove_file(&extra).unwrap();
    };

    for target in [&secret, &bob, &ada] {
        symlink(target, &extra).unwrap();
        refused_as(Rejection::SymbolicLink);
    }
    fs::hard_link(&secret, &extra).unwrap();
    refused_as(Rejection::HardLink);
    assert!(std::process::Command::new("mkfifo").arg(&extra).status().unwrap().success());
    refused_as(Rejection::NotAFile);

    // A virtual environment is full of links, and the organiser may name a link.
    symlink(&bob, ada.join(".venv")).unwrap();
    symlink(&ada, class.path().join("latest")).unwrap();
    assert_eq!(read(&class.path().join("latest")).unwrap().files["bot.py"], b"");
    let (entrants, notes) = crate::submission::hand_ins(class.path()).unwrap();
    assert_eq!(entrants.len(), 2);
    assert_eq!(notes, ["`latest` was passed over: it is a symbolic link, and links are never followed."]);
}
