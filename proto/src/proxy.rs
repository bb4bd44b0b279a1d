//! Reaches a coordinator through the proxy that `HTTPS_PROXY` names. TLS still runs from end to end.

use std::net::IpAddr;

use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::Tunnel;
use hyper_util::client::proxy::matcher::Matcher;
use tonic::codegen::http::Uri;

pub(crate) fn is_loopback(uri: &Uri) -> bool {
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

/// Also returns the proxy's address, which holds no password. `None` for a direct connection.
pub(crate) fn tunnel_to(target: &Uri) -> Option<(Tunnel<HttpConnector>, String)> {
    let proxy = Matcher::from_env().intercept(target).filter(|_| target.scheme_str() == Some("https"))?;
    // Another machine's loopback is not ours. ALL_PROXY often names a SOCKS proxy, which is not spoken.
    if is_loopback(target) && !is_loopback(proxy.uri()) || proxy.uri().scheme_str()?.starts_with("socks") {
        return None;
    }
    let mut connector = HttpConnector::new();
    connector.set_nodelay(true);
    let tunnel = Tunnel::new(proxy.uri().clone(), connector);
    Some((proxy.basic_auth().cloned().into_iter().fold(tunnel, Tunnel::with_auth), proxy.uri().to_string()))
}
