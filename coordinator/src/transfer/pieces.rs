//! Sends an export to its reader as it is written, so that it needs no disk and little memory.

use std::io::{self, BufWriter, Write};
use std::time::Duration;

use tokio::runtime;
use tokio::sync::{OwnedSemaphorePermit, mpsc};
use tokio_stream::wrappers::ReceiverStream;

use super::{Export, TransferError};

const PIECE_BYTES: usize = 1 << 18;
/// A reader that stops gives up its turn after this long.
const READER_PATIENCE: Duration = Duration::from_secs(60);

type Piece = Result<Vec<u8>, TransferError>;

/// A file's bytes. It ends with an error unless the file is whole.
pub type Pieces = ReceiverStream<Piece>;

struct Sending {
    pieces: mpsc::Sender<Piece>,
    runtime: runtime::Handle,
}

impl Write for Sending {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let piece = &bytes[..bytes.len().min(PIECE_BYTES)];
        let sent = self.runtime.block_on(self.pieces.send_timeout(Ok(piece.into()), READER_PATIENCE));
        sent.map(|()| piece.len())
            .map_err(|_| io::Error::new(io::ErrorKind::TimedOut, "it was not read in time"))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The turn is kept until the last piece is written.
pub(crate) fn in_pieces(export: Export, turn: OwnedSemaphorePermit) -> Pieces {
    let (pieces, stream) = mpsc::channel(4);
    let sending = Sending { pieces: pieces.clone(), runtime: runtime::Handle::current() };
    let write = move || {
        let mut out = BufWriter::with_capacity(PIECE_BYTES, sending);
        let written = export.write(&mut out);
        // Dropping it whole would try once more to send what it holds.
        drop((out.into_parts(), turn));
        written
    };
    tokio::spawn(async move {
        let written = tokio::task::spawn_blocking(write).await;
        if let Err(error) = written.unwrap_or_else(|crash| Err(io::Error::other(crash).into())) {
            let _the_reader_has_gone = pieces.send(Err(error)).await;
        }
    });
    ReceiverStream::new(stream)
}
