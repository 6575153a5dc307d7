//! The digest follows the work, and never how it was packed.

use std::collections::HashSet;

use outflank_rules::game::rng::Rng;
use tempfile::tempdir;
use zip::DateTime;

use super::*;

type Work = Vec<(String, Vec<u8>)>;

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.below(choices.len())]
}

fn random_work(rng: &mut Rng) -> Work {
    let main = pick(rng, &["bot.py", "Bot.java", "bot.c", "bot", "bot.toml", "my player.js"]);
    let mut work = vec![(main.to_owned(), format!("#!/bin/sh\n# {}\n", rng.next_u64()).into_bytes())];
    for path in ["data/débuts.bin", "data/deep/a b.bin", "notes.txt", "README.md", "old.zip"] {
        if rng.below(2) == 0 {
            work.push((path.to_owned(), [b"\r\n", &rng.next_u64().to_le_bytes()[..]].concat()));
        }
    }
    work
}

/// Packs the work as some system might, in up to three layers.
fn repack(mut work: Work, rng: &mut Rng) -> Work {
    let code = String::from_utf8(work[0].1.clone()).unwrap().replace('\n', pick(rng, &["\n", "\r\n"]));
    work[0].1 = [pick(rng, &["", "\u{feff}"]), &code].concat().into_bytes();

    for _ in 0..rng.below(4) {
        let litter =
            [".DS_Store", "__MACOSX/._bot", "Thumbs.db", ".git/HEAD", "__pycache__/a.pyc", "bot.py~"];
        work.push((pick(rng, &litter).to_owned(), rng.next_u64().to_le_bytes().into()));
        rng.shuffle(&mut work);

        let folder = pick(rng, &["Ada's bot/", "bot/", "v1.2/final/", "Zoë/"]);
        if rng.below(2) == 0 {
            work.iter_mut().for_each(|(path, _)| path.insert_str(0, folder));
            continue;
        }
        let (separator, accent) = (pick(rng, &["/", "\\"]), pick(rng, &["é", "e\u{301}"]));
        work.iter_mut().for_each(|(path, _)| *path = path.replace('/', separator).replace('é', accent));
        let options = SimpleFileOptions::default()
            .compression_method(pick(rng, &[CompressionMethod::Stored, CompressionMethod::Deflated]))
            .unix_permissions(pick(rng, &[0o644, 0o777, 0o4700]))
            .last_modified_time(
                DateTime::from_date_and_time(1990 + rng.below(40) as u16, 1, 1, 0, 0, 0).unwrap(),
            );
        work = vec![(pick(rng, &["bot.zip", "FINAL (2).ZIP"]).to_owned(), zip_with(&work, options))];
    }
    work
}

#[test]
fn the_same_work_has_one_digest_however_it_is_packed_and_other_work_has_another() {
    let (mut rng, mut digests) = (Rng::new(26), HashSet::new());
    for _ in 0..60 {
        let work = random_work(&mut rng);
        let digest = unzip(zip(&work)).unwrap().digest;
        assert!(digest.len() == 64 && digests.insert(digest.clone()));

        for _ in 0..5 {
            let [given, copy] = [(); 2].map(|()| tempdir().unwrap());
            let packed = repack(work.clone(), &mut rng);
            write(given.path(), &packed);
            let submission = read(given.path()).unwrap();
            assert_eq!(submission.digest(), digest, "{:?}", paths(&submission));
            if let [(path, _)] = &packed[..] {
                assert_eq!(read(&given.path().join(path)).unwrap().digest(), digest);
            }

            submission.copy_to(copy.path()).unwrap();
            assert_eq!(read(copy.path()).unwrap().digest(), digest);
        }
    }
}

#[test]
fn a_digest_tells_names_from_contents_and_keeps_the_bytes_of_data() {
    let digest = |data: &[(&str, &str)]| unzip(zip(&[&[("bot.py", "")], data].concat())).unwrap().digest;
    let digests = [
        digest(&[("a", "bc")]),
        digest(&[("ab", "c")]),
        digest(&[("a", ""), ("bc", "")]),
        digest(&[("a", "\n")]),
        digest(&[("a", "\r\n")]),
    ];
    assert_eq!(digests.iter().collect::<HashSet<_>>().len(), digests.len());
}

#[test]
fn names_in_code_page_437_are_decoded() {
    let bytes = patched(stored_zip(&[("bot.py", ""), ("caf#.txt", "")]), b"caf#", b"caf\x82");
    assert_eq!(paths(&unzip(bytes).unwrap()), ["bot.py", "café.txt"]);
}

#[test]
fn code_becomes_utf_8_unless_it_names_its_encoding() {
    let cleaned =
        |name, bytes: &[u8]| Submission::from_file(name, bytes.into()).unwrap().files.into_values().next();
    let wide: Vec<u8> = "\u{feff}x = 'é'\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(cleaned("a.py", &wide).unwrap(), "x = 'é'\n".as_bytes());
    assert_eq!(
        cleaned("a.java", b"// Un coup tr\xe8s \xe9l\xe9gant\r\n").unwrap(),
        "// Un coup très élégant\n".as_bytes()
    );
    let declared = b"# coding: latin-1\nx = '\xe9'\n";
    assert_eq!(cleaned("a.py", declared).unwrap(), declared);
}

#[test]
fn a_report_outside_the_program_is_left_behind_and_data_is_not() {
    let inner = zip(&[("ada/bot.py", "")]);
    let files: [(&str, &[u8]); 3] = [("code.zip", &inner), ("report.pdf", b""), ("book.bin", b"")];
    assert_eq!(paths(&unzip(zip(&files)).unwrap()), ["book.bin", "bot.py"]);
    assert_eq!(paths(&unzip(zip(&[("Report.docx", ""), ("code/bot.c", "")])).unwrap()), ["bot.c"]);
    let with_manifest = unzip(zip(&[("notes.txt", ""), ("code/bot.toml", "run = 'x'")])).unwrap();
    assert_eq!(paths(&with_manifest), ["bot.toml", "notes.txt"]);
}

#[cfg(unix)]
#[test]
fn a_script_from_windows_is_made_fit_to_run() {
    use std::os::unix::fs::PermissionsExt;

    let copy = tempdir().unwrap();
    let submission = unzip(zip(&[("bot", "\u{feff}#!/bin/sh\r\necho d3\r\n"), ("data/book", "")])).unwrap();
    submission.copy_to(copy.path()).unwrap();

    let mode = |path| copy.path().join(path).metadata().unwrap().permissions().mode() & 0o7777;
    assert_eq!([mode("bot"), mode("data"), mode("data/book")], [0o755, 0o755, 0o644]);
    assert_eq!(fs::read_to_string(copy.path().join("bot")).unwrap(), "#!/bin/sh\necho d3\n");
    assert_eq!(submission.copy_to(copy.path()).unwrap_err().kind(), std::io::ErrorKind::DirectoryNotEmpty);
}
