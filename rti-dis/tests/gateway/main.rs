//! The `rti-dis` program between a real RTI and sockets on loopback.

mod echoes;
mod faults;
mod from_dis;
mod from_hla;
mod member;
mod membership;
mod pdus;
mod rpr;
mod site;
