//! Buffered text files in UTF-8, by their descriptors.
//!
//! A negative result is an error: minus the system's number, or [`NOT_UNICODE`]. The prelude
//! raises it, and never passes the descriptor of a stream that it has closed.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ffi::{CStr, OsStr};
use std::fs::{File, OpenOptions};
use std::io::{self, IsTerminal, Read, Seek, SeekFrom, Write};
use std::os::fd::{AsRawFd, FromRawFd, IntoRawFd};
use std::os::unix::ffi::OsStrExt;

use crate::{Context, Fallible};

const NOT_UNICODE: i32 = 1 << 20;
const CHUNK: usize = 8192;
const STANDARD_ERROR: i64 = 2;
/// Where the bytes of an argument or a path that are not UTF-8 lie among the code points.
const ESCAPED_BYTES: u32 = 0xDC00;
const LINE_FEED: u32 = '\n' as u32;
const RETURN: u32 = '\r' as u32;

/// The `newline` of `open`: `None`, `""` or `"\n"`, in the prelude's order.
#[derive(Clone, Copy, PartialEq)]
enum Newlines {
    Translated,
    Any,
    LineFeed,
}

struct Stream {
    file: File,
    newlines: Newlines,
    by_line: bool,
    input: Vec<u8>,
    consumed: usize,
    output: Vec<u8>,
}

thread_local! {
    static STREAMS: RefCell<BTreeMap<i64, Stream>> = RefCell::new(standard_streams());
    static READ_STATUS: Cell<i64> = const { Cell::new(0) };
}

fn standard_streams() -> BTreeMap<i64, Stream> {
    let stream = |number: i64| {
        // SAFETY: nothing else in an executable owns the standard descriptors.
        let file = unsafe { File::from_raw_fd(number as i32) };
        let by_line = number == STANDARD_ERROR
            || std::env::var_os("PYTHONUNBUFFERED").is_some_and(|value| !value.is_empty());
        (number, Stream::new(file, Newlines::LineFeed, by_line))
    };
    (0..=STANDARD_ERROR).map(stream).collect()
}

impl Stream {
    fn new(file: File, newlines: Newlines, by_line: bool) -> Self {
        let by_line = by_line || file.is_terminal();
        Self { file, newlines, by_line, input: Vec::new(), consumed: 0, output: Vec::new() }
    }

    fn flush(&mut self) -> io::Result<()> {
        let outcome = self.file.write_all(&self.output);
        self.output.clear();
        outcome
    }

    fn write(&mut self, text: &str) -> io::Result<()> {
        self.consumed = self.input.len();
        self.output.extend(text.as_bytes());
        let is_due = self.output.len() >= CHUNK || self.by_line && text.contains(['\n', '\r']);
        if is_due { self.flush() } else { Ok(()) }
    }

    fn peek(&mut self) -> io::Result<Option<u8>> {
        if self.consumed == self.input.len() {
            let mut chunk = [0; CHUNK];
            let count = self.file.read(&mut chunk)?;
            (self.input, self.consumed) = (chunk[..count].to_vec(), 0);
        }
        Ok(self.input.get(self.consumed).copied())
    }

    fn next_letter(&mut self) -> io::Result<Option<u32>> {
        let Some(first) = self.peek()? else { return Ok(None) };
        if first.is_ascii() {
            self.consumed += 1;
            return Ok(Some(first.into()));
        }
        let mut bytes = [0; 4];
        let bytes = &mut bytes[..first.leading_ones().min(4) as usize];
        for byte in bytes.iter_mut() {
            *byte = self.peek()?.ok_or_else(not_unicode)?;
            self.consumed += 1;
        }
        Ok(str::from_utf8(bytes).map_err(|_| not_unicode())?.chars().next().map(u32::from))
    }

    fn read(&mut self, limit: usize, is_line: bool) -> io::Result<Vec<u32>> {
        self.flush()?;
        let mut text = Vec::new();
        while text.len() < limit
            && let Some(mut letter) = self.next_letter()?
        {
            let mut ends_line = letter == LINE_FEED;
            if letter == RETURN && self.newlines != Newlines::LineFeed {
                let is_pair = self.peek()? == Some(b'\n');
                if self.newlines == Newlines::Translated {
                    self.consumed += usize::from(is_pair);
                    letter = LINE_FEED;
                }
                ends_line = letter == LINE_FEED || !is_pair;
            }
            text.push(letter);
            if is_line && ends_line {
                break;
            }
        }
        Ok(text)
    }

    fn tell(&mut self) -> io::Result<i64> {
        self.flush()?;
        Ok(self.file.stream_position()? as i64 - (self.input.len() - self.consumed) as i64)
    }
}

fn not_unicode() -> io::Error {
    io::Error::from_raw_os_error(NOT_UNICODE)
}

fn status(outcome: io::Result<i64>) -> i64 {
    outcome.unwrap_or_else(|error| -i64::from(error.raw_os_error().unwrap_or(libc::EINVAL)))
}

fn with<T>(number: i64, action: impl FnOnce(&mut Stream) -> io::Result<T>) -> io::Result<T> {
    let missing = || io::Error::from_raw_os_error(libc::EBADF);
    STREAMS.with_borrow_mut(|streams| action(streams.get_mut(&number).ok_or_else(missing)?))
}

pub fn open(path: &[u32], mode: &[u32], newlines: i64, by_line: bool) -> i64 {
    let has = |letter: char| mode.contains(&letter.into());
    let newlines = [Newlines::Translated, Newlines::Any, Newlines::LineFeed][newlines as usize];
    let open = || {
        // CPython has closed the files that the program dropped, and this may be one of them.
        flush_from(STANDARD_ERROR + 1)?;
        let mut file = OpenOptions::new()
            .read(has('r') || has('+'))
            .write(!has('r') || has('+'))
            .append(has('a'))
            .truncate(has('w'))
            .create(!has('r'))
            .create_new(has('x'))
            .open(OsStr::from_bytes(&to_system(path)?))?;
        let about = file.metadata()?;
        if about.is_dir() {
            return Err(io::Error::from_raw_os_error(libc::EISDIR));
        } else if has('a') && about.is_file() {
            file.seek(SeekFrom::End(0))?;
        }
        let (number, stream) = (file.as_raw_fd().into(), Stream::new(file, newlines, by_line));
        // A standard descriptor that was closed at the start is reused, and must stay open now.
        let replaced = STREAMS.with_borrow_mut(|streams| streams.insert(number, stream));
        let _ = replaced.map(|stream| stream.file.into_raw_fd());
        Ok(number)
    };
    status(open())
}

pub fn write(stream: i64, text: &[u32]) -> i64 {
    let encoded = match stream {
        STANDARD_ERROR => Some(printable(text)),
        _ => text.iter().map(|&letter| char::from_u32(letter)).collect(),
    };
    status(with(stream, |it| it.write(&encoded.ok_or_else(not_unicode)?)).map(|()| 0))
}

/// Up to `limit` characters, unless that is negative. [`read_status`] tells of a failure.
pub fn read(_: &Context, stream: i64, limit: i64, is_line: bool) -> Fallible<Vec<u32>> {
    let mut text = Vec::new();
    let outcome = with(stream, |it| it.read(limit.try_into().unwrap_or(usize::MAX), is_line));
    READ_STATUS.set(status(outcome.map(|read| text = read).map(|()| 0)));
    Ok(text)
}

pub fn read_status() -> i64 {
    READ_STATUS.get()
}

pub fn seek(stream: i64, offset: i64, whence: i64) -> i64 {
    status(with(stream, |stream| {
        let target = match whence {
            0 => SeekFrom::Start(offset as u64),
            1 => return stream.tell(),
            _ => SeekFrom::End(offset),
        };
        stream.flush()?;
        stream.consumed = stream.input.len();
        Ok(stream.file.seek(target)? as i64)
    }))
}

pub fn tell(stream: i64) -> i64 {
    status(with(stream, Stream::tell))
}

pub fn flush(stream: i64) -> i64 {
    status(with(stream, Stream::flush).map(|()| 0))
}

pub fn close(stream: i64) -> i64 {
    let flushed = flush(stream);
    if stream > STANDARD_ERROR {
        STREAMS.with_borrow_mut(|streams| streams.remove(&stream));
    }
    flushed
}

pub fn is_terminal(stream: i64) -> bool {
    with(stream, |stream| Ok(stream.file.is_terminal())).unwrap_or(false)
}

pub fn flush_all() -> io::Result<()> {
    flush_from(0)
}

fn flush_from(first: i64) -> io::Result<()> {
    STREAMS.with_borrow_mut(|streams| {
        let outcomes: Vec<_> = streams.range_mut(first..).map(|(_, it)| it.flush()).collect();
        outcomes.into_iter().collect()
    })
}

/// Writes to standard error. There is nobody to tell if that fails.
pub fn complain(text: &str) {
    let _ = with(STANDARD_ERROR, |stream| stream.write(text));
}

pub fn error_text(_: &Context, number: i64) -> Fallible<String> {
    // SAFETY: the result is a C string, which is copied before the next call.
    Ok(unsafe { CStr::from_ptr(libc::strerror(number as i32)) }.to_string_lossy().into_owned())
}

/// The names of the errors that have a class of their own, whose numbers vary between systems.
pub fn error_name(_: &Context, number: i64) -> Fallible<String> {
    let name = match number as i32 {
        libc::ENOENT => "ENOENT",
        libc::EEXIST => "EEXIST",
        libc::EACCES | libc::EPERM => "EACCES",
        libc::EISDIR => "EISDIR",
        libc::ENOTDIR => "ENOTDIR",
        libc::EPIPE => "EPIPE",
        NOT_UNICODE => "EILSEQ",
        _ => "",
    };
    Ok(name.to_owned())
}

/// The text with its surrogates escaped.
pub fn printable(text: &[u32]) -> String {
    let shown = |&it: &u32| char::from_u32(it).map_or_else(|| format!("\\u{it:04x}"), String::from);
    text.iter().map(shown).collect()
}

pub fn from_system(bytes: &[u8]) -> Vec<u32> {
    let chunks = bytes.utf8_chunks().flat_map(|chunk| {
        let escaped = chunk.invalid().iter().map(|&byte| ESCAPED_BYTES + u32::from(byte));
        chunk.valid().chars().map(u32::from).chain(escaped)
    });
    chunks.collect()
}

fn to_system(text: &[u32]) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for &letter in text {
        match (char::from_u32(letter), letter.wrapping_sub(ESCAPED_BYTES)) {
            (Some(letter), _) => bytes.extend(letter.encode_utf8(&mut [0; 4]).as_bytes()),
            (None, byte @ 0x80..=0xFF) => bytes.push(byte as u8),
            (None, _) => return Err(not_unicode()),
        }
    }
    Ok(bytes)
}
