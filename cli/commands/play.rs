//! `play`.

use serde_json::json;

use super::server::{IfTaken, listen};
use crate::arguments::Play;
use crate::failure::Done;
use crate::output::Output;
use crate::signals::interruption;

const USUAL_ADDRESS: &str = "127.0.0.1:7200";

pub(super) async fn play(Play { listen: asked }: Play, output: Output) -> Done {
    let interrupted = interruption();
    let listener = listen(asked.as_deref(), USUAL_ADDRESS, IfTaken::UseAnyPort).await?;
    let address = listener.address();
    let urls: Vec<String> =
        listener.reachable_addresses().iter().map(|address| format!("http://{address}/play")).collect();
    let elsewhere = match &urls[1..] {
        [] if address.ip().is_loopback() => "\nFor a phone or tablet, add --listen 0.0.0.0:7200".into(),
        [] => String::new(),
        others => format!("\nOn a phone or tablet, open {}", others.join(" or ")),
    };
    output.print(|| json!({ "urls": urls }), || format!("Open {}{elsewhere}", urls[0]))?;
    tracing::info!("Ctrl-C ends it; listening on http://{address}");
    interrupted.run_until_cancelled(listener.serve_game()).await;
    Ok(())
}
