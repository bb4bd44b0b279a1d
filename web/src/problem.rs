//! Why a request fails.

use axum::Json;
use axum::extract::rejection::{BytesRejection, JsonRejection, QueryRejection};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use leapcount_coordinator::Refusal;
use leapcount_engine::Unsupported;
use leapcount_report::remedies::with_flags;
use leapcount_shared::PuzzleError;
use leapcount_shared::formats::FormatError;
use serde_json::json;

pub(crate) type Reply<T = Json<serde_json::Value>> = Result<T, Problem>;

/// The text names the cause and the remedy.
#[derive(Debug)]
pub(crate) struct Problem(pub(crate) StatusCode, pub(crate) String);

impl Problem {
    pub(crate) fn bad_request(text: impl ToString) -> Self {
        Self(StatusCode::BAD_REQUEST, text.to_string())
    }

    pub(crate) fn unavailable(text: impl ToString) -> Self {
        Self(StatusCode::SERVICE_UNAVAILABLE, text.to_string())
    }

    pub(crate) fn stopping() -> Self {
        Self::unavailable("the coordinator is stopping; try again when it is back")
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.0, Json(json!({ "error": self.1 }))).into_response()
    }
}

macro_rules! problem_from {
    ($($error:ty),+ => |$name:ident| $problem:expr) => {
        $(impl From<$error> for Problem {
            fn from($name: $error) -> Self {
                $problem
            }
        })+
    };
}

problem_from!(PuzzleError, Unsupported => |error| Self::bad_request(error));
problem_from!(FormatError => |error| Self::bad_request(with_flags(&error)));
problem_from!(Refusal => |error| Self(StatusCode::NOT_FOUND, error.to_string()));
problem_from!(BytesRejection, JsonRejection, QueryRejection => |error| match error.status() {
    status @ StatusCode::PAYLOAD_TOO_LARGE => Self(status, "that is over 1 MiB; check it with `leapcount check`".into()),
    status => Self(status, error.body_text()),
});
