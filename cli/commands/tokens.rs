//! `token`, on a database's files or through its coordinator.

use leapcount_coordinator::{Grant, Revocation, TokenEntry};
use leapcount_proto::Token;
use serde::Serialize;
use serde_json::{Value, json};

use crate::arguments::TokenCommand;
use crate::drafts::Draft;
use crate::failure::{Done, Failure};
use crate::join_lines::{join_command, join_line};
use crate::output::Output;

#[derive(Serialize)]
struct NewToken<'a> {
    id: String,
    owner: &'a str,
    url: &'a str,
    /// Left out when the token goes to a file.
    #[serde(flatten)]
    secret: Option<Secret>,
}

#[derive(Serialize)]
struct Secret {
    token: String,
    join_command: String,
    join_line: Option<String>,
}

pub(super) async fn token(command: TokenCommand, output: Output) -> Done {
    match command {
        TokenCommand::Create { owner, operator, download, out, origin } => {
            let draft = out.as_deref().map(Draft::private).transpose()?;
            let grant = Grant { owner: owner.clone(), is_operator: operator };
            let admin = origin.admin()?;
            let script_hash = admin.script_hash().await?;
            if download && script_hash.is_none() {
                return Err(Failure::bad_input(
                    "that coordinator offers no program to download; start one of this version with --listen \
                     0.0.0.0:7100 or --public-url, or drop --download",
                ));
            }
            let (token, url) = admin.create_token(grant).await?;
            let fields = NewToken { id: token.id(), owner: &owner, url: &url, secret: None };
            if let Some((draft, out)) = draft.zip(out.as_ref()) {
                draft.finish_with(format!("{}\n", token.reveal()).as_bytes())?;
                return output.print(|| json!(fields), || format!("wrote token {} to {out:?}", token.id()));
            }
            let command = join_command(&url, Some(&token));
            let line = script_hash.map(|hash| join_line(&url, Some(&token), &hash));
            let text = line.clone().filter(|_| download).unwrap_or_else(|| command.clone());
            let secret = Some(Secret { token: token.reveal(), join_command: command, join_line: line });
            output.print(|| json!(NewToken { secret, ..fields }), || text)
        }
        TokenCommand::List { origin } => print(&origin.admin()?.tokens().await?, "", output),
        TokenCommand::Revoke { id, owner, origin } => {
            let which = match id {
                Some(text) => Revocation::Id(text.parse().map_or(text, |token: Token| token.id())),
                None => Revocation::Owner(owner.unwrap_or_default()),
            };
            let tokens = origin.admin()?.revoke(which).await?;
            if tokens.is_empty() {
                return Err(Failure::bad_input("there is no such token; `leapcount token list` shows them"));
            }
            print(&tokens, "revoked ", output)
        }
    }
}

fn print(tokens: &[TokenEntry], prefix: &str, output: Output) -> Done {
    let role = |grant: &Grant| if grant.is_operator { "operator" } else { "worker" };
    let object = |TokenEntry { id, grant }: &TokenEntry| json!({ "id": id, "owner": grant.owner, "role": role(grant) });
    let line =
        |TokenEntry { id, grant }: &TokenEntry| format!("{prefix}{id}  {:<9} {}\n", role(grant), grant.owner);
    output.print(
        || json!({ "tokens": tokens.iter().map(object).collect::<Value>() }),
        || if tokens.is_empty() { "there are no tokens".into() } else { tokens.iter().map(line).collect() },
    )
}
