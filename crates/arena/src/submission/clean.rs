//! Undoes what packing, editors and uploads do to a program, so that it builds as its author meant and has
//! one digest.

use std::collections::BTreeSet;

use outflank_rules::encoding::decode;

use super::source::{self, JavaFile};
use super::tree::{self, Files, Tree};
use super::{Language, MAX_NESTED_ZIPS, Rejection, archive, kind, manifest};

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
/// Guessing an encoding is slow, so code beyond this much in all is left for its compiler to refuse.
const MAX_GUESSED_BYTES: usize = 1 << 20;

pub(super) fn clean(files: Files) -> Result<Files, Rejection> {
    let mut files = unwrap(files)?;
    let mut guessable = MAX_GUESSED_BYTES;
    for (path, bytes) in &mut files {
        mend_text(path, bytes, &mut guessable);
    }
    name_lone_file(&mut files);
    // An author who gives the commands relies on the files' own names.
    if !manifest::has_commands(&files) {
        name_for_tools(&mut files);
        declare_es_modules(&mut files);
    }
    Ok(files)
}

/// Takes away the folders and zips around the program. Prose that lies outside them is left behind, and
/// any other file there is put beside the program.
fn unwrap(mut files: Files) -> Result<Files, Rejection> {
    let mut zips = 0;
    loop {
        let loose: Vec<&String> = files.keys().filter(|path| !path.contains('/')).collect();
        // A project's imports depend on its folders.
        if loose
            .iter()
            .any(|path| kind::is_code(path) || kind::is_one_of(path, "go.mod Cargo.toml package.json"))
        {
            return Ok(files);
        }
        let folders: BTreeSet<&str> = files.keys().filter_map(|path| Some(path.split_once('/')?.0)).collect();
        let loose_zips: Vec<&String> = loose.iter().copied().filter(|path| kind::is_zip(path)).collect();
        let holds_bot = || files.keys().any(|path| kind::is_main_file(kind::file_name(path)));

        let inner = match (&Vec::from_iter(folders)[..], &loose_zips[..]) {
            ([], &[zip]) if zips == MAX_NESTED_ZIPS => return Err(Rejection::TooManyZips(zip.clone())),
            ([], &[zip]) => {
                zips += 1;
                let (zip, mut tree) = (zip.clone(), Tree::default());
                archive::unpack(&zip, &files.remove(&zip).unwrap_or_default(), &mut tree)?;
                // Data that was uploaded beside the zip counts towards the same limits.
                for (path, bytes) in files.iter().filter(|(path, _)| !kind::is_prose(path)) {
                    if let Some(path) = tree.admit(path)? {
                        tree.add(path, bytes.as_slice(), |path, error| Rejection::unreadable(path, &error))?;
                    }
                }
                tree.finish()?
            }
            ([_], _) if loose.iter().all(|path| kind::is_prose(path)) || holds_bot() => {
                let inside = |(path, bytes): (String, _)| Some((path.split_once('/')?.1.to_owned(), bytes));
                let (inner, beside): (Files, Files) =
                    files.into_iter().partition(|(path, _)| path.contains('/'));
                let mut inner: Files = inner.into_iter().filter_map(inside).collect();
                for (path, bytes) in beside {
                    if !kind::is_prose(&path) && tree::is_free(&inner, &path) {
                        inner.insert(path, bytes);
                    }
                }
                inner
            }
            _ if files.is_empty() => return Err(Rejection::Empty),
            _ => return Ok(files),
        };
        files = inner;
    }
}

/// Makes code UTF-8, with no byte-order mark and with Unix's line ends. Data is left as it is.
fn mend_text(path: &str, bytes: &mut Vec<u8>, guessable: &mut usize) {
    let language = Language::of(path);
    let is_text = language.is_some()
        || kind::is_header(path)
        || kind::has_extension(path, "sh toml")
        || kind::is_one_of(kind::file_name(path), "Makefile go.mod")
        || kind::is_script(bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes));
    let is_utf_16 = bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff");
    // A script may have a binary payload after its text.
    if !is_text || !is_utf_16 && bytes.contains(&0) {
        return;
    }

    let needs_utf_8 = || match language {
        Some(Language::Python) => {
            !bytes.split(|&byte| byte == b'\n').take(2).any(|line| source::contains(line, "coding"))
        }
        Some(Language::C | Language::Cpp) => false,
        Some(_) => true,
        None => kind::has_extension(path, "toml"),
    };
    if bytes.len() <= *guessable && (is_utf_16 || str::from_utf8(bytes).is_err() && needs_utf_8()) {
        *guessable -= bytes.len();
        *bytes = decode(bytes).into_owned().into_bytes();
    }
    if bytes.starts_with(BYTE_ORDER_MARK) {
        bytes.drain(..BYTE_ORDER_MARK.len());
    }
    if bytes.contains(&b'\r') {
        let is_kept = |&at: &usize| !bytes[at..].starts_with(b"\r\n");
        *bytes = (0..bytes.len()).filter(is_kept).map(|at| bytes[at]).collect();
    }
}

/// A file that is handed in alone is named after its author, which could hide a library, such as `random.py`,
/// or mean something to a compiler, such as `ada_test.go`.
fn name_lone_file(files: &mut Files) {
    let Some((path, bytes)) = files.first_key_value().filter(|_| files.len() == 1) else { return };
    let name = match Language::of(path) {
        Some(Language::Java) => "Bot.java".to_owned(),
        Some(_) => format!("bot.{}", kind::split(path).1),
        None if kind::has_extension(path, "toml") => kind::MANIFEST.to_owned(),
        None if kind::is_script(bytes) || kind::is_native(bytes) => "bot".to_owned(),
        None => return,
    };
    tree::rename(files, &path.clone(), &name);
}

/// Gives each source file a name that its compiler takes.
fn name_for_tools(files: &mut Files) {
    let better_name = |(path, bytes): (&String, &Vec<u8>)| {
        let (stem, extension) = kind::split(path);
        let stem = match Language::of(path)? {
            Language::Java => JavaFile::read(bytes).public_type.unwrap_or(stem).to_owned(),
            // These compilers hand a file's bare name on to other programs, even if they are given `./`
            // first.
            Language::C | Language::Cpp | Language::Go if stem.starts_with(['-', '@']) => {
                format!("file{stem}")
            }
            _ => stem.to_owned(),
        };
        Some((path.clone(), format!("{stem}.{}", extension.to_ascii_lowercase())))
    };
    for (path, name) in files.iter().filter_map(better_name).collect::<Vec<_>>() {
        tree::rename(files, &path, &name);
    }
}

/// Unless a `package.json` says that `.js` files are ES modules, an older Node.js refuses them, and a newer
/// one's `--check` passes them unread.
fn declare_es_modules(files: &mut Files) {
    const PACKAGE: &str = "package.json";
    let is_own_script = |path: &str| kind::has_extension(path, "js") && !path.contains("node_modules/");
    let scripts = || files.iter().filter(|(path, _)| is_own_script(path)).map(|(_, bytes)| bytes);
    let is_common_js =
        |bytes: &Vec<u8>| ["exports", "require("].iter().any(|word| source::contains(bytes, word));

    if tree::is_free(files, PACKAGE)
        && scripts().any(|bytes| source::is_es_module(bytes))
        && scripts().all(|bytes| source::is_es_module(bytes) || !is_common_js(bytes))
    {
        files.insert(PACKAGE.to_owned(), b"{\"type\": \"module\"}\n".to_vec());
    }
}
