//! What the SDK adds to the standard's services.

mod handlers;
mod lifecycle;
mod real_time;
mod waiting;
