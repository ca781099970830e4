//! Guards unpacking: a cut-off archive is an error, and one that grows without bound is refused early.
//!
//! While a stream is past the ratio but not yet past the size, its bytes are held back instead of parsed. So a
//! decompression bomb costs only the time and the memory to unpack 256 MiB, whatever it unpacks to.

use std::collections::VecDeque;
use std::io::{self, Cursor, Read};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::{Input, Progress};
use crate::error::{Error, Result};
use crate::options::ReadOptions;

const DEFAULT_RATIO: u64 = 200;
const FREE_BYTES: u64 = 256 << 20;
const HELD_BLOCK: usize = 1 << 20;

/// The bytes read from one source, and the bytes unpacked from them by all wrappers and members.
pub(crate) struct Meter<'a> {
    size: Option<u64>,
    ratio: u64,
    read: AtomicU64,
    unpacked: AtomicU64,
    refused: AtomicBool,
    progress: &'a Progress<'a>,
}

impl<'a> Meter<'a> {
    pub(super) fn new(size: Option<u64>, options: &ReadOptions, progress: &'a Progress<'a>) -> Self {
        let ratio = options.max_unpack_ratio.unwrap_or(DEFAULT_RATIO);
        Self { size, ratio, read: 0.into(), unpacked: 0.into(), refused: false.into(), progress }
    }

    pub(super) fn count_read(&self, bytes: u64) {
        // A container that seeks may read some bytes twice.
        let left = self.size.unwrap_or(u64::MAX).saturating_sub(self.read.fetch_add(bytes, Relaxed));
        self.progress.advance(bytes.min(left));
    }

    /// Counts what was never read, such as the columns that were not needed, as done.
    pub(super) fn finish(&self) {
        self.count_read(self.size.unwrap_or(0));
    }

    pub(super) fn has_refused(&self) -> bool {
        self.refused.load(Relaxed)
    }

    fn packed(&self) -> u64 {
        self.read.load(Relaxed).min(self.size.unwrap_or(u64::MAX))
    }

    fn check(&self, unpacked: u64, packed: u64) -> Result<()> {
        if unpacked <= FREE_BYTES || unpacked <= packed.saturating_mul(self.ratio) {
            return Ok(());
        }
        self.refused.store(true, Relaxed);
        let ratio = self.ratio;
        Err(Error::new(format!(
            "unpacks to more than the limit of {ratio} times its size, like a decompression bomb; if you trust the \
             file, raise --max-unpack-ratio"
        )))
    }

    /// For a container that says beforehand how large it will be.
    pub(crate) fn check_declared(&self, unpacked: u64) -> Result<()> {
        self.check(unpacked, self.size.unwrap_or(self.packed()))
    }

    pub(super) fn unpacked<'r>(&'r self, decoder: impl Read + Send + 'r) -> Input<'r> {
        Input::derived(Guarded { decoder, meter: self, held: VecDeque::new() })
    }
}

pub(crate) fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("is cut off or damaged ({cause}); download or save it again"))
}

pub(super) fn damaged_zip(error: zip::result::ZipError) -> Error {
    match error {
        zip::result::ZipError::Io(error) => error.downcast().unwrap_or_else(damaged),
        zip::result::ZipError::InvalidArchive(_) => damaged(error),
        other => Error::new(format!("cannot be unpacked ({other}); unpack it first")),
    }
}

struct Guarded<'a, R> {
    decoder: R,
    meter: &'a Meter<'a>,
    held: VecDeque<Cursor<Vec<u8>>>,
}

impl<R: Read> Guarded<'_, R> {
    fn unpack(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let ours = |error: io::Error| io::Error::new(error.kind(), error.downcast().unwrap_or_else(damaged));
        let size = self.decoder.read(buffer).map_err(ours)?;
        let unpacked = self.meter.unpacked.fetch_add(size as u64, Relaxed) + size as u64;
        self.meter.check(unpacked, self.meter.packed()).map_err(io::Error::other)?;
        Ok(size)
    }

    fn is_suspect(&self) -> bool {
        self.meter.unpacked.load(Relaxed) > self.meter.packed().saturating_mul(self.meter.ratio)
    }
}

impl<R: Read> Read for Guarded<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.held.is_empty() {
            let mut block = Vec::new();
            while self.is_suspect() {
                block.resize(HELD_BLOCK, 0);
                let size = self.unpack(&mut block)?;
                if size == 0 {
                    break;
                }
                self.held.push_back(Cursor::new(block[..size].to_vec()));
            }
        }
        let Some(block) = self.held.front_mut() else { return self.unpack(buffer) };
        let size = block.read(buffer)?;
        if block.position() == block.get_ref().len() as u64 {
            self.held.pop_front();
        }
        Ok(size)
    }
}
