//! Services that meet each other, and calls that cross callbacks, in ways the simulator has found.

mod deletion;
mod time;
