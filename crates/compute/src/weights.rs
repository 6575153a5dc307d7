//! The weights file: named tensors, under a header that says what they are.
//!
//! The first line is `outflank-weights 1`. The second is JSON: the network's name, how the weights
//! were made, and each tensor's name, element type, shape and stored size. The tensors follow in
//! that order, each a zlib stream of little-endian numbers. So `head -2` describes any file.

use std::fmt;

use bytemuck::{Pod, cast_slice_mut};
use miniz_oxide::inflate::decompress_slice_iter_to_slice;
use serde::{Deserialize, Serialize};

use crate::AlignedVec;

const FIRST_LINE: &[u8] = b"outflank-weights 1\n";
const NO_TENSOR: &str = "no more tensors";
/// Deflate cannot shrink anything by more than this factor.
const MAX_COMPRESSION: usize = 1032;

/// A number, or nested arrays of them. A tensor is a slice of rows, so its type gives its shape.
pub trait Row: Pod {
    type Element: Pod;
    const ELEMENT_NAME: &'static str;

    /// Outermost first, and empty for a number.
    fn dimensions() -> Vec<usize>;
}

macro_rules! elements {
    ($($element:ty),*) => {$(
        impl Row for $element {
            type Element = $element;
            const ELEMENT_NAME: &'static str = stringify!($element);

            fn dimensions() -> Vec<usize> {
                Vec::new()
            }
        }
    )*};
}
elements!(i8, u8, i16, u16, i32, u32, f32);

impl<R: Row, const N: usize> Row for [R; N] {
    type Element = R::Element;
    const ELEMENT_NAME: &'static str = R::ELEMENT_NAME;

    fn dimensions() -> Vec<usize> {
        [vec![N], R::dimensions()].concat()
    }
}

/// Why a file does not hold the weights that were expected.
#[derive(Debug, PartialEq)]
pub enum Error {
    NotWeights,
    WrongNetwork { expected: String, found: String },
    WrongTensor { expected: String, found: String },
    Damaged { tensor: String },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::NotWeights => write!(f, "not a weights file"),
            Error::WrongNetwork { expected, found } => {
                write!(f, "the file is for `{found}`, not `{expected}`")
            }
            Error::WrongTensor { expected, found } => {
                write!(f, "expected {expected}, but the file has {found}")
            }
            Error::Damaged { tensor } => write!(f, "`{tensor}` is damaged or cut short"),
        }
    }
}

impl std::error::Error for Error {}

/// What the header says of a tensor's contents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Tensor {
    name: String,
    element: String,
    shape: Vec<usize>,
}

impl Tensor {
    fn of<R: Row>(name: &str, rows: usize) -> Tensor {
        let shape = [vec![rows], R::dimensions()].concat();
        Tensor { name: name.to_owned(), element: R::ELEMENT_NAME.to_owned(), shape }
    }
}

impl fmt::Display for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` of {} {:?}", self.name, self.element, self.shape)
    }
}

#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    tensor: Tensor,
    /// The tensor's size after compression.
    bytes: usize,
}

#[derive(Serialize, Deserialize)]
struct Header {
    network: String,
    provenance: String,
    tensors: Vec<Entry>,
}

/// Converts between the file's byte order and the machine's, either way.
fn swap_if_big_endian<R: Row>(bytes: &mut [u8]) {
    if cfg!(target_endian = "big") {
        bytes.chunks_exact_mut(size_of::<R::Element>()).for_each(<[u8]>::reverse);
    }
}

/// Reads a file's tensors in the order that they were written.
pub struct Reader<'a> {
    provenance: String,
    entries: std::vec::IntoIter<Entry>,
    streams: &'a [u8],
}

impl<'a> Reader<'a> {
    /// Gives `read` a reader of `file`, which must be for `network`, and of which it must read every tensor.
    pub fn read_file<T>(
        file: &'a [u8],
        network: &str,
        read: impl FnOnce(&mut Reader<'a>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let rest = file.strip_prefix(FIRST_LINE).ok_or(Error::NotWeights)?;
        let header_length = rest.iter().position(|&byte| byte == b'\n').ok_or(Error::NotWeights)?;
        let (header, streams) = rest.split_at(header_length + 1);
        let header: Header = serde_json::from_slice(header).map_err(|_| Error::NotWeights)?;
        if header.network != network {
            return Err(Error::WrongNetwork { expected: network.to_owned(), found: header.network });
        }

        let mut reader =
            Reader { provenance: header.provenance, entries: header.tensors.into_iter(), streams };
        let value = read(&mut reader)?;
        match reader.entries.next() {
            Some(unread) => {
                Err(Error::WrongTensor { expected: NO_TENSOR.into(), found: unread.tensor.to_string() })
            }
            None => Ok(value),
        }
    }

    /// How the weights were made.
    pub fn provenance(&self) -> &str {
        &self.provenance
    }

    /// The next tensor, which must have this name, and so many `rows` of `R`.
    pub fn tensor<R: Row>(&mut self, name: &str, rows: usize) -> Result<AlignedVec<R>, Error> {
        let mut tensor = AlignedVec::zeroed(rows);
        self.fill(name, &mut tensor)?;
        Ok(tensor)
    }

    /// Reads the next tensor, which must have this name, with as many rows as the file has.
    pub fn list<R: Row>(&mut self, name: &str) -> Result<AlignedVec<R>, Error> {
        let next = self.entries.as_slice().first();
        let rows = next.and_then(|entry| entry.tensor.shape.first().copied()).unwrap_or(0);
        // A false header must not decide how much is allocated.
        if rows.saturating_mul(size_of::<R>()) / MAX_COMPRESSION > self.streams.len() {
            return Err(Error::Damaged { tensor: name.to_owned() });
        }
        self.tensor(name, rows)
    }

    /// Inflates the next tensor straight into `rows`. It must have this name, and that many rows.
    pub fn fill<R: Row>(&mut self, name: &str, rows: &mut [R]) -> Result<(), Error> {
        let expected = Tensor::of::<R>(name, rows.len());
        let stored_bytes = match self.entries.next() {
            Some(entry) if entry.tensor == expected => entry.bytes,
            other => {
                let found = other.map_or(NO_TENSOR.into(), |entry| entry.tensor.to_string());
                return Err(Error::WrongTensor { expected: expected.to_string(), found });
            }
        };

        let damaged = || Error::Damaged { tensor: name.to_owned() };
        let stream = self.streams.split_off(..stored_bytes).ok_or_else(damaged)?;
        let bytes: &mut [u8] = cast_slice_mut(rows);
        let has_zlib_header = true;
        let ignore_checksum = false;
        let inflated =
            decompress_slice_iter_to_slice(bytes, [stream].into_iter(), has_zlib_header, ignore_checksum);
        if inflated != Ok(bytes.len()) {
            return Err(damaged());
        }
        swap_if_big_endian::<R>(bytes);
        Ok(())
    }
}

/// Builds a file, a tensor at a time.
pub struct Writer {
    header: Header,
    streams: Vec<u8>,
    compression_level: u8,
}

impl Writer {
    /// `provenance` says how the weights were made: as a rule, it is the trainer's command.
    pub fn new(network: &str, provenance: &str) -> Writer {
        let header =
            Header { network: network.to_owned(), provenance: provenance.to_owned(), tensors: Vec::new() };
        Writer { header, streams: Vec::new(), compression_level: 9 }
    }

    /// Turns compression off, for a file that is written often and not kept.
    pub fn uncompressed(self) -> Writer {
        Writer { compression_level: 0, ..self }
    }

    pub fn set_provenance(&mut self, provenance: String) {
        self.header.provenance = provenance;
    }

    pub fn tensor<R: Row>(&mut self, name: &str, rows: &[R]) {
        let mut bytes: Vec<u8> = bytemuck::cast_slice(rows).to_vec();
        swap_if_big_endian::<R>(&mut bytes);
        let stream = miniz_oxide::deflate::compress_to_vec_zlib(&bytes, self.compression_level);

        self.header.tensors.push(Entry { tensor: Tensor::of::<R>(name, rows.len()), bytes: stream.len() });
        self.streams.extend(stream);
    }

    pub fn finish(self) -> Vec<u8> {
        let header = serde_json::to_vec(&self.header).expect("a header is only text and integers");
        [FIRST_LINE, &header, b"\n", &self.streams].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MATRIX: [[i16; 3]; 2] = [[1, -2, 3], [i16::MIN, 0, i16::MAX]];

    fn file() -> Vec<u8> {
        let mut writer = Writer::new("toy", "a test\nof two lines");
        writer.tensor("matrix", &MATRIX);
        writer.tensor("biases", &[0.5_f32, -1.0]);
        writer.finish()
    }

    fn read_both(reader: &mut Reader) -> Result<(Vec<[i16; 3]>, Vec<f32>), Error> {
        Ok((reader.tensor("matrix", 2)?.to_vec(), reader.list("biases")?.to_vec()))
    }

    fn complaint<T>(read: impl FnOnce(&mut Reader) -> Result<T, Error>) -> String {
        Reader::read_file(&file(), "toy", read).err().unwrap().to_string()
    }

    #[test]
    fn what_is_written_is_read_back() {
        assert_eq!(Reader::read_file(&file(), "toy", read_both), Ok((MATRIX.to_vec(), vec![0.5, -1.0])));

        let mut writer = Writer::new("toy", "a test").uncompressed();
        writer.tensor::<u8>("empty", &[]);
        let read =
            |reader: &mut Reader| Ok((reader.provenance().to_owned(), reader.list::<u8>("empty")?.len()));
        assert_eq!(Reader::read_file(&writer.finish(), "toy", read), Ok(("a test".to_owned(), 0)));
    }

    #[test]
    fn a_mismatch_says_what_differs() {
        let other_network = Reader::read_file(&file(), "go", read_both).unwrap_err();
        assert_eq!(other_network.to_string(), "the file is for `toy`, not `go`");

        let complaints = [
            (complaint(|reader| reader.tensor::<[i16; 2]>("matrix", 3)), "`matrix` of i16 [3, 2]"),
            (complaint(|reader| reader.tensor::<[u16; 3]>("matrix", 2)), "`matrix` of u16 [2, 3]"),
            (complaint(|reader| reader.tensor::<[i16; 3]>("other", 2)), "`other` of i16 [2, 3]"),
            (complaint(|_| Ok(())), "no more tensors"),
        ];
        for (complaint, expected) in complaints {
            assert_eq!(complaint, format!("expected {expected}, but the file has `matrix` of i16 [2, 3]"));
        }

        let one_too_many = complaint(|reader| read_both(reader).and_then(|_| reader.tensor::<i8>("more", 1)));
        assert_eq!(one_too_many, "expected `more` of i8 [1], but the file has no more tensors");
    }

    #[test]
    fn a_damaged_file_is_refused() {
        let mut file = file();
        for length in 0..file.len() {
            assert!(Reader::read_file(&file[..length], "toy", read_both).is_err(), "{length} bytes");
        }

        *file.last_mut().unwrap() ^= 1;
        assert_eq!(
            Reader::read_file(&file, "toy", read_both),
            Err(Error::Damaged { tensor: "biases".into() })
        );
    }

    #[test]
    fn a_header_cannot_claim_more_than_the_file_holds() {
        let mut writer = Writer::new("toy", "a test");
        writer.tensor("list", &[0_i32]);
        writer.header.tensors[0].tensor.shape = vec![usize::MAX];
        let read = Reader::read_file(&writer.finish(), "toy", |reader| reader.list::<i32>("list"));
        assert_eq!(read.err(), Some(Error::Damaged { tensor: "list".into() }));
    }
}
