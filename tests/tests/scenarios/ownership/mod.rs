//! Ownership management.

mod consequences;
mod crossing;
mod departures;
mod pull;
mod push;
