//! Advisories, and asking owners for what comes into scope.

mod classes;
mod relevance;
mod scope;
