//! Ends a request whose body is slow to come, so that it cannot hold its connection for ever.

use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::body::{Body, Bytes};
use http_body::{Frame, SizeHint};
use tokio::time::{Sleep, sleep};

/// What has come at this rate moves the deadline, so a large body has time on a slow link.
const LEAST_BYTES_A_SECOND: f64 = 16_384.0;

pub(crate) struct WithDeadline {
    body: Body,
    deadline: Pin<Box<Sleep>>,
}

impl WithDeadline {
    pub(crate) fn new(body: Body, patience: Duration) -> Self {
        Self { body, deadline: Box::pin(sleep(patience)) }
    }
}

impl http_body::Body for WithDeadline {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, axum::Error>>> {
        let Poll::Ready(frame) = Pin::new(&mut self.body).poll_frame(context) else {
            ready!(self.deadline.as_mut().poll(context));
            return Poll::Ready(Some(Err(axum::Error::new("the request was not sent in time"))));
        };
        let bytes = frame.iter().flatten().filter_map(Frame::data_ref).map(Bytes::len).sum::<usize>();
        let later = self.deadline.deadline() + Duration::from_secs_f64(bytes as f64 / LEAST_BYTES_A_SECOND);
        self.deadline.as_mut().reset(later);
        Poll::Ready(frame)
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}
