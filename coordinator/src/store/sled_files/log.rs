//! sled's log and its blobs, opened only for reading.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::encoding::{Message, SEGMENT_BYTES, SEGMENT_HEADER_BYTES, blob_body};
use crate::store::absent_as_none;

/// Where a message lies in the file. Its CRC shows whether it is still there.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) offset: u64,
    length: u32,
    crc: u32,
}

impl Place {
    pub(super) fn of(message: &Message<'_>, offset: u64) -> Self {
        Self { offset, length: message.length as u32, crc: message.crc }
    }
}

pub(super) enum Body<'a> {
    Whole(Cow<'a, [u8]>),
    /// Its blob is gone. sled deletes those that it has replaced.
    Deleted,
    Damaged,
}

pub(super) struct Log {
    /// `None` before sled has made it.
    file: Option<File>,
    length: u64,
    blobs: PathBuf,
}

impl Log {
    pub(super) fn open(folder: &Path) -> io::Result<Self> {
        let file = absent_as_none(File::open(folder.join("db")))?;
        let length = file.as_ref().map(File::metadata).transpose()?.map_or(0, |file| file.len());
        Ok(Self { file, length, blobs: folder.join("blobs") })
    }

    /// The offsets in the file at which segments begin.
    pub(super) fn segments(&self) -> impl Iterator<Item = u64> + use<> {
        (0..(self.length + 1).saturating_sub(SEGMENT_HEADER_BYTES as u64)).step_by(SEGMENT_BYTES as usize)
    }

    /// Fewer at the file's end.
    pub(super) fn bytes(&self, offset: u64, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length.min(self.length.saturating_sub(offset)) as usize];
        self.file.iter().try_for_each(|file| read_at(file, &mut bytes, offset))?;
        Ok(bytes)
    }

    pub(super) fn body<'a>(&self, message: &Message<'a>) -> io::Result<Body<'a>> {
        if !message.is_in_blob {
            return Ok(Body::Whole(message.body.into()));
        }
        let Some(number) = message.number() else { return Ok(Body::Damaged) };
        let Some(file) = absent_as_none(fs::read(self.blobs.join(number.to_string())))? else {
            return Ok(Body::Deleted);
        };
        Ok(blob_body(&file).map_or(Body::Damaged, |body| Body::Whole(body.to_vec().into())))
    }

    /// The body of a message that was read before. No lock is held, so it may be gone.
    pub(super) fn body_at(&self, Place { offset, length, crc }: Place) -> io::Result<Vec<u8>> {
        let mut bytes = self.bytes(offset, length.into())?;
        let message = Message::read(&bytes, None).filter(|message| message.crc == crc);
        match message.map(|message| self.body(&message)).transpose()? {
            Some(Body::Whole(Cow::Owned(body))) => Ok(body),
            Some(Body::Whole(Cow::Borrowed(body))) => {
                let header_length = length as usize - body.len();
                bytes.drain(..header_length);
                Ok(bytes)
            }
            _ => Err(io::Error::new(
                ErrorKind::Interrupted,
                "it changed while it was read, as it does if a coordinator starts meanwhile",
            )),
        }
    }
}

#[cfg(unix)]
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

/// A short read leaves zeros, which fail their CRC.
#[cfg(windows)]
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::windows::fs::FileExt::seek_read(file, bytes, offset).map(drop)
}
