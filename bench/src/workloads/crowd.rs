//! Many federates in one process.

use anyhow::Result;
use futures_util::future::try_join_all;
use tokio::task::unconstrained;

/// Does `step` for all members at once.
pub async fn together<T, R>(
    members: impl IntoIterator<Item = T>,
    step: impl AsyncFn(T) -> Result<R>,
) -> Result<Vec<R>> {
    // They share one task, whose budget for a turn is meant for one federate.
    unconstrained(try_join_all(members.into_iter().map(|member| step(member)))).await
}
