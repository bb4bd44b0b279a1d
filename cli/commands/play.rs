//! `play`.

use std::net::{IpAddr, SocketAddr};

use serde_json::json;

use super::listener::{listen, reachable, serve};
use crate::arguments::Play;
use crate::failure::Done;
use crate::output::Output;
use crate::signals::interruption;

const USUAL_ADDRESS: &str = "127.0.0.1:7200";

pub(super) async fn play(Play { listen: asked }: Play, output: Output) -> Done {
    let interrupted = interruption();
    let (listener, address) = listen(asked.as_deref(), USUAL_ADDRESS, true).await?;
    let others = own_addresses()
        .into_iter()
        .filter(|_| address.ip().is_unspecified())
        .map(|ip| SocketAddr::new(ip, address.port()));
    let urls: Vec<String> = [reachable(address)]
        .into_iter()
        .chain(others)
        .map(|address| format!("http://{address}/play"))
        .collect();
    let elsewhere = match &urls[1..] {
        [] if address.ip().is_loopback() => "\nFor a phone or tablet, add --listen 0.0.0.0:7200".into(),
        [] => String::new(),
        others => format!("\nOn a phone or tablet, open {}", others.join(" or ")),
    };
    output.print(|| json!({ "urls": urls }), || format!("Open {}{elsewhere}", urls[0]))?;
    tracing::info!("Ctrl-C ends it; listening on http://{address}");
    interrupted.run_until_cancelled(serve(listener, leapcount_web::game_site(), None)).await;
    Ok(())
}

/// This machine's addresses on home networks.
fn own_addresses() -> Vec<IpAddr> {
    let networks = sysinfo::Networks::new_with_refreshed_list();
    let addresses = networks.values().flat_map(|network| network.ip_networks()).map(|network| network.addr);
    let mut addresses: Vec<IpAddr> =
        addresses.filter(|ip| matches!(ip, IpAddr::V4(ip) if ip.is_private())).collect();
    addresses.sort_by(|a, b| b.cmp(a));
    addresses
}
