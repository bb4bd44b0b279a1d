//! `token`, on a database's files or through its coordinator.

use leapcount_coordinator::{Access, Grant, Revocation, TokenEntry};
use leapcount_proto::{Token, wire};
use serde_json::{Value, json};

use super::security::join_command;
use crate::arguments::{Origin, TokenCommand};
use crate::failure::{Done, Failure};
use crate::files::Draft;
use crate::output::Output;

pub(super) async fn token(command: TokenCommand, output: Output) -> Done {
    match command {
        TokenCommand::Create { owner, operator, out, origin } => {
            let draft = out.as_deref().map(Draft::private).transpose()?;
            let (token, url) = create(&origin, Grant { owner: owner.clone(), is_operator: operator }).await?;
            let mut fields = json!({ "id": token.id(), "owner": owner, "url": url });
            if let Some((draft, out)) = draft.zip(out.as_ref()) {
                draft.finish_with(format!("{}\n", token.reveal()).as_bytes())?;
                return output.print(|| fields, || format!("wrote token {} to {out:?}", token.id()));
            }
            let command = join_command(&url, &token);
            (fields["token"], fields["join_command"]) = (token.reveal().into(), command.as_str().into());
            output.print(|| fields, || command)
        }
        TokenCommand::List { origin } => {
            let tokens = match &origin.db {
                Some(db) => Access::of(db)?.tokens()?,
                None => entries(origin.remote.client()?.list_tokens().await.map_err(origin.remote.failed())?),
            };
            print(&tokens, "", output)
        }
        TokenCommand::Revoke { id, owner, origin } => {
            let id = id.map(|text| text.parse().map_or(text, |token: Token| token.id()));
            let tokens = match &origin.db {
                Some(db) => Access::of(db)?
                    .revoke(&id.map_or(Revocation::Owner(owner.unwrap_or_default()), Revocation::Id))?,
                None => {
                    let revoked =
                        origin.remote.client()?.revoke_tokens(wire::RevokeTokensRequest { id, owner }).await;
                    entries(revoked.map_err(origin.remote.failed())?)
                }
            };
            if tokens.is_empty() {
                return Err(Failure::bad_input("there is no such token; `leapcount token list` shows them"));
            }
            print(&tokens, "revoked ", output)
        }
    }
}

async fn create(origin: &Origin, grant: Grant) -> Done<(Token, String)> {
    let Some(db) = &origin.db else {
        let request = wire::CreateTokenRequest { owner: grant.owner, is_operator: grant.is_operator };
        let reply = origin.remote.client()?.create_token(request).await.map_err(origin.remote.failed())?;
        return Ok((reply.token.parse().map_err(Failure::bad_input)?, reply.url));
    };
    let access = Access::of(db)?;
    let unknown = || Failure::BadInput(format!("{db:?} has no address yet; start its coordinator once"));
    let entrance = access.entrance()?.ok_or_else(unknown)?;
    Ok((access.create_token(&grant)?, entrance.url))
}

fn entries(list: wire::TokenList) -> Vec<TokenEntry> {
    let entry = |wire::token_list::Entry { id, owner, is_operator }| TokenEntry {
        id,
        grant: Grant { owner, is_operator },
    };
    list.tokens.into_iter().map(entry).collect()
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
