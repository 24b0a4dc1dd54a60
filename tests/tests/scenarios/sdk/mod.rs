//! What the SDK adds to the standard's services.

mod handlers;
mod lifecycle;
mod waiting;
