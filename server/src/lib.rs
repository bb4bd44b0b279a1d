//! Puts a coordinator on the network: its gRPC service and its pages on one port, with TLS and
//! tokens wherever other machines can reach it.
//!
//! ```
//! use leapcount_server::{Listener, Server};
//!
//! # #[tokio::main]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let folder = tempfile::tempdir()?;
//! # let database = folder.path();
//! let server = Server::builder(database).start(Listener::bind("127.0.0.1:0").await?).await?;
//! println!("the dashboard is at {}", server.local_url());
//! let status = server.stop().await?;
//! assert!(status.jobs.is_empty());
//! # Ok(())
//! # }
//! ```

#![warn(missing_docs)]

mod connections;
mod deadline;
mod default_database;
mod error;
mod listener;
mod pem;
mod programs;
mod routes;
mod security;
mod server;
mod wanted_jobs;

pub use default_database::default_database;
pub use error::ServerError;
pub use listener::Listener;
pub use pem::PemFile;
pub use security::Tls;
pub use server::{Server, ServerBuilder};
pub use wanted_jobs::Resume;
