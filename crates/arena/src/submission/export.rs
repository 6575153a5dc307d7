//! The names that Moodle and Canvas give when a teacher downloads a whole class's work.
//!
//! | From | Name |
//! |---|---|
//! | Moodle, in folders | `Ada Lovelace_12345_assignsubmission_file_`, with or without the last `_` |
//! | Moodle, flat | `Ada Lovelace_12345_assignsubmission_file_bot.py` |
//! | Canvas | `lovelaceada_LATE_12345_67890_bot-1.py`, where `LATE` and `-1` come and go |

use std::path::{Path, PathBuf};

use aho_corasick::AhoCorasick;

use super::tree::{self, Files, Tree};
use super::{Rejection, disk, kind};

/// Canvas numbers all of a school's files in one series, so a shorter number is a part of an ordinary name.
const MIN_UPLOAD_DIGITS: usize = 3;

/// An entry of a class's download.
pub(super) struct Exported {
    pub student: String,
    /// What sets students of one name apart. Moodle's default group has none.
    pub id: String,
    /// The file's own name. It is empty for a folder of all of the student's files.
    pub file: String,
    /// Canvas's number for the file, which is higher for a later upload.
    pub upload: Option<u64>,
    /// Whether it is text that was typed into the page, or a comment, and no uploaded file.
    pub is_remark: bool,
}

impl Exported {
    pub fn at(path: &Path) -> Option<Exported> {
        let name = disk::name_of(path);
        Exported::by_moodle(&name).or_else(|| Exported::by_canvas(&name))
    }

    fn by_moodle(name: &str) -> Option<Exported> {
        let (owner, rest) = name.split_once("_assignsubmission_")?;
        let (student, id) = owner.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((owner, ""));
        let (plugin, file) = rest.split_once('_').unwrap_or((rest, ""));
        Some(Exported {
            student: student.replace('_', " "),
            id: id.to_owned(),
            file: file.to_owned(),
            upload: None,
            is_remark: plugin != "file",
        })
    }

    fn by_canvas(name: &str) -> Option<Exported> {
        let words: Vec<&str> = name.split('_').collect();
        // Where grading is anonymous, `anon` and a code stand in for the student's name and number.
        let is_anonymous = matches!(words[..], ["anon", ..] | ["LATE", "anon", ..]);
        let at = match is_anonymous {
            true => words.iter().position(|&word| word == "anon")? + 1,
            false => words.iter().skip(1).position(|word| is_number(word))? + 1,
        };
        let (id, upload) = (*words.get(at)?, *words.get(at + 1)?);
        let student = match words[..at] {
            _ if is_anonymous => format!("anon {id}"),
            [ref student @ .., "LATE" | "late"] | ref student => student.join("_"),
        };

        let file = words[at + 2..].join("_");
        let is_remark = matches!(upload, "text.html" | "link.html");
        let is_upload = is_number(upload) && upload.len() >= MIN_UPLOAD_DIGITS && !file.is_empty();
        let is_canvas_name = is_anonymous || !student.contains(|c: char| c.is_uppercase() || c == ' ');
        (is_canvas_name && (is_remark || is_upload)).then(|| Exported {
            student,
            id: id.to_owned(),
            file,
            upload: upload.parse().ok(),
            is_remark,
        })
    }

    /// Returns the name that the student gave the file, as far as its name alone tells. Canvas adds `-1`,
    /// `-2` and so on to a name that it has seen before, but data may have such a name of its own.
    pub fn own_name(&self) -> String {
        let is_program = |name: &String| {
            let is_for_build = kind::is_one_of(name, "Makefile go.mod package.json Cargo.toml");
            kind::is_code(name) || kind::is_header(name) || kind::is_zip(name) || is_for_build
        };
        self.unnumbered().filter(is_program).unwrap_or_else(|| self.file.clone())
    }

    fn unnumbered(&self) -> Option<String> {
        self.upload?;
        let stem = kind::split(&self.file).0;
        let (plain, _) =
            stem.rsplit_once('-').filter(|(plain, count)| !plain.is_empty() && is_number(count))?;
        Some(format!("{plain}{}", &self.file[stem.len()..]))
    }
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Reads one student's entries, each under the name that the student gave it.
pub(super) fn read(paths: &[PathBuf]) -> Result<Files, Rejection> {
    let mut entries: Vec<_> = paths.iter().filter_map(|path| Some((Exported::at(path)?, path))).collect();
    entries.sort_by_key(|(entry, _)| entry.upload);

    let mut tree = Tree::default();
    for (entry, path) in &entries {
        match entry.own_name() {
            name if name.is_empty() => {
                disk::read(path, &disk::name_of(path), disk::Folder::IsTheTop, &mut tree)?
            }
            name => disk::read(path, &name, disk::Folder::KeepsItsName, &mut tree)?,
        }
    }
    let mut files = tree.finish()?;

    // A numbered file of data gets its plain name back if that is the name which the code uses.
    let is_numbered = |entry: &&Exported| files.contains_key(&entry.file);
    let numbered = entries.iter().map(|(entry, _)| entry).filter(is_numbered);
    let numbered: Vec<_> = numbered.filter_map(|entry| Some((&entry.file, entry.unnumbered()?))).collect();
    let is_used = mentioned(&files, numbered.iter().map(|(_, plain)| plain));
    for ((name, plain), _) in numbered.iter().zip(is_used).filter(|&(_, is_used)| is_used) {
        files.remove(plain);
        tree::rename(&mut files, name, plain);
    }
    Ok(files)
}

/// Returns, for each name, whether some file of code has it.
fn mentioned<'a>(files: &Files, names: impl Iterator<Item = &'a String>) -> Vec<bool> {
    let names: Vec<_> = names.collect();
    let mut distinct = names.clone();
    distinct.sort();
    distinct.dedup();

    let mut found = vec![false; distinct.len()];
    if !names.is_empty()
        && let Ok(search) = AhoCorasick::new(&distinct)
    {
        for (_, bytes) in files.iter().filter(|(path, _)| kind::is_code(path) || kind::is_header(path)) {
            search.find_iter(bytes).for_each(|hit| found[hit.pattern()] = true);
        }
    }
    names.iter().map(|name| distinct.binary_search(name).is_ok_and(|at| found[at])).collect()
}
