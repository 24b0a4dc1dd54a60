//! Telling a federate the time, on a connection apart from its session.

use std::{
    io,
    sync::LazyLock,
    time::{Duration, Instant, UNIX_EPOCH},
};

use rti_protocol::wire::clock;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    time::timeout,
};

use crate::{Directory, entrance::HANDSHAKE, stream::Stream};

/// The time since 1970. It is set once from the system's clock and then only runs, because a step
/// would break the bound of every federate's estimate.
fn now() -> Duration {
    static SET: LazyLock<(Duration, Instant)> =
        LazyLock::new(|| (UNIX_EPOCH.elapsed().unwrap_or_default(), Instant::now()));
    SET.0 + SET.1.elapsed()
}

/// Serves a connection whose opening has been read.
pub fn serve(stream: Stream, directory: &Directory) {
    // No federation runs there, whose turns would hold up the answers.
    directory.threads().alarms().spawn(async { timeout(HANDSHAKE, tell(stream)).await });
}

async fn tell(mut stream: Stream) -> io::Result<()> {
    stream.rehome()?;
    stream.write_all(&clock::GREETING).await?;
    for _ in 0..clock::READINGS {
        stream.flush().await?;
        stream.read_u8().await?;
        stream.write_all(&clock::encode(now())).await?;
    }
    stream.shutdown().await
}
