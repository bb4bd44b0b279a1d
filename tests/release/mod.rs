//! Whatever release 0.1.0 offered is still there. Anything may be added to it.

mod commands;
mod database;
mod json_results;
mod listing;
mod protocol;
mod routes;
