//! The real binary, driven as users drive it: real processes, real sled and real gRPC.

mod access;
mod backups;
mod bad_input;
mod bounds;
mod bundles;
mod certifying;
mod cluster;
mod confirmation;
mod courtesy;
mod crashes;
mod damage;
mod estimates;
mod files;
mod http;
mod imports;
mod joining;
mod known_counts;
mod ledgers;
mod packages;
mod players;
mod recipes;
mod release;
mod stand_ins;
mod support;
mod workbench;
mod workers;
