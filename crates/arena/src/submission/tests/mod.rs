//! What the tests of submissions share.

mod names;
mod packing;
mod recipes;
mod safety;

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{HandIn, Rejection, Submission};

fn zip_with(files: &[(impl AsRef<str>, impl AsRef<[u8]>)], options: SimpleFileOptions) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(path.as_ref(), options).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn zip(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    zip_with(files, SimpleFileOptions::default())
}

/// A zip in which a test can find and change the bytes.
fn stored_zip(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    zip_with(files, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))
}

/// Overwrites each `old` with a `new` of the same length.
fn patched(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    for at in 0..bytes.len() {
        if bytes[at..].starts_with(old) {
            bytes[at..at + old.len()].copy_from_slice(new);
        }
    }
    bytes
}

fn write(folder: &Path, files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) {
    for (path, bytes) in files {
        let path = folder.join(path.as_ref());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
}

fn read(path: &Path) -> Result<Submission, Rejection> {
    Submission::read(&HandIn::at(path))
}

fn unzip(bytes: Vec<u8>) -> Result<Submission, Rejection> {
    Submission::from_file("ada.zip", bytes)
}

fn paths(submission: &Submission) -> Vec<&str> {
    submission.files.keys().map(String::as_str).collect()
}
