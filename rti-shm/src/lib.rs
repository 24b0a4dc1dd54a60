//! A byte stream through shared memory, between two processes of one user on Linux.
//!
//! Bytes go through a ring for each direction. A Unix socket hands the memory over, wakes a side that
//! has gone to sleep, and tells it when the other has died.
//!
//! | Module | Job |
//! |---|---|
//! | `rings` | The memory. It has all the `unsafe` code |
//! | `pipe` | Reading and writing, and when to wake the other side |
//! | `watched` | The same on a Tokio runtime |
//! | `meeting` | How two processes come to share a pipe |

#![cfg(target_os = "linux")]

mod meeting;
mod pipe;
mod rings;
mod watched;

pub use meeting::{Invitation, accept_invitation};
pub use pipe::Pipe;
pub use watched::Watched;
