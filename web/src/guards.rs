//! Who gets a page, and what a browser may do with it.

use std::net::IpAddr;

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::uri::{Authority, Uri};
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use base64::Engine;

use crate::Audience;
use crate::problem::Problem;

const POLICY: &str = "default-src 'self'; img-src 'self' blob: data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

fn text(request: &Request, name: HeaderName) -> Option<&str> {
    request.headers().get(name)?.to_str().ok()
}

fn authority(request: &Request) -> Option<Authority> {
    request.uri().authority().cloned().or_else(|| text(request, header::HOST)?.parse().ok())
}

/// Keeps other sites from using the solver, and the pages from loading anything but their own files.
pub(crate) async fn protect(request: Request, next: Next) -> Response {
    let is_foreign = match text(&request, HeaderName::from_static("sec-fetch-site")) {
        Some(site) => site != "same-origin",
        None => text(&request, header::ORIGIN).is_some_and(|origin| {
            origin.parse::<Uri>().ok().and_then(|origin| origin.authority().cloned()) != authority(&request)
        }),
    };
    if is_foreign && request.method() != Method::GET {
        return Problem(
            StatusCode::FORBIDDEN,
            "another site's page may not use this; open leapcount's own".into(),
        )
        .into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

pub(crate) async fn admit(State(audience): State<Audience>, request: Request, next: Next) -> Response {
    match audience {
        Audience::ThisMachine(url) if !is_own_name(&request, &url) => {
            let text =
                "this coordinator does not go by that name; use 127.0.0.1, or start it with --public-url";
            Problem(StatusCode::FORBIDDEN, text.into()).into_response()
        }
        Audience::TokenHolders(gate) if gate.admit(token(&request).as_deref()).is_err() => {
            let challenge = [(
                header::WWW_AUTHENTICATE,
                r#"Basic realm="leapcount: any name, and a token as the password""#,
            )];
            let text = "This page needs a token. Sign in with any name, and the token of a join command as the password.\n";
            (StatusCode::UNAUTHORIZED, challenge, text).into_response()
        }
        _ => next.run(request).await,
    }
}

fn is_own_name(request: &Request, url: &str) -> bool {
    authority(request).is_none_or(|asked| {
        let host = asked.host();
        let is_public = url.parse::<Uri>().is_ok_and(|url| url.host() == Some(host));
        is_public || host == "localhost" || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
    })
}

/// A browser sends it as a password. gRPC never takes it in that form, so a signed-in browser
/// cannot be made to manage jobs.
fn token(request: &Request) -> Option<String> {
    let (scheme, value) = text(request, header::AUTHORIZATION)?.split_once(' ')?;
    match (scheme.to_ascii_lowercase().as_str(), value.trim()) {
        ("bearer", token) => Some(token.into()),
        ("basic", pair) => {
            let pair = String::from_utf8(base64::prelude::BASE64_STANDARD.decode(pair).ok()?).ok()?;
            Some(pair.split_once(':')?.1.into())
        }
        _ => None,
    }
}
