//! A new connection: which protocol it speaks, and whether it opens a session or goes on with one.

use std::{io, net::SocketAddr, time::Duration};

use rti_protocol::{
    Error,
    fedpro::{self, Frame, Kind, Number},
    session::Refusal,
    wire::{self, GREETING, Resume},
};
use tokio::{io::AsyncReadExt, time::timeout};

use crate::{
    Callers, Directory, clock,
    connection::{Claim, Connection, End, Resumption, Session, SessionId},
    gate, lobby,
    stream::Stream,
};

/// How long a new connection gets for its handshakes.
pub const HANDSHAKE: Duration = Duration::from_secs(10);

/// The most bytes in the first frame of the Federate Protocol.
const MAX_OPENING: usize = 64;

enum Opening {
    Native,
    FederateProtocol { version: u32 },
    Resume(Claim),
    Clock(SessionId),
    Pulse,
    Unknown([u8; 8]),
}

/// Serves a new connection.
pub async fn admit(stream: Stream, peer: String, directory: Directory) {
    let tls = directory.config().tls.as_ref();
    let has_users = matches!(directory.config().callers, Callers::Users(_));
    let handshakes = async {
        let ration = if has_users { 2 * gate::MAX_UNKNOWN } else { u64::MAX };
        let mut stream = stream.accept(tls, ration).await?;
        let opening = read_opening(&mut stream).await?;
        #[cfg(target_os = "linux")]
        if let Opening::Unknown(wire::SHARE_MEMORY) = opening {
            let mut stream = stream.share_memory().await?;
            return read_opening(&mut stream).await.map(|opening| (stream, opening));
        }
        io::Result::Ok((stream, opening))
    };
    let (stream, opening) = match timeout(HANDSHAKE, handshakes).await {
        Ok(Ok(opened)) => opened,
        Ok(Err(error)) if error.kind() != io::ErrorKind::UnexpectedEof => {
            return tracing::warn!(peer, "refused a connection: {error}");
        }
        _ => return tracing::debug!(peer, "a connection ended before its greeting"),
    };
    let is_remote = peer.parse().is_ok_and(|it: SocketAddr| !it.ip().to_canonical().is_loopback());
    let has_secrets = is_remote && has_users;
    let exposed = stream.is_plain() && (has_secrets || tls.is_some_and(|tls| tls.required));
    let refusal = exposed.then(|| "this RTI accepts only connections with TLS".to_owned());
    let (session, refusal) = match opening {
        Opening::Resume(_) if exposed => {
            return tracing::warn!(peer, "refused a resume without TLS");
        }
        Opening::Pulse if exposed && is_remote => {
            return tracing::debug!(peer, "refused to show its pulse without TLS");
        }
        Opening::Resume(claim) => return resume(Resumption::new(stream, claim), &directory).await,
        Opening::Clock(session) => {
            return match (directory.sessions().has(session), directory.node()) {
                (true, _) if !exposed => clock::serve(stream, &directory),
                (_, Some(node)) if !exposed => node.relay_clock(stream, session).await,
                _ => tracing::debug!(peer, "refused to tell the time"),
            };
        }
        Opening::Pulse => return directory.node().map_or((), |node| node.show_pulse(stream)),
        Opening::Native => (Session::native(peer), refusal),
        Opening::FederateProtocol { version } => {
            let unknown = (version != fedpro::VERSION)
                .then(|| format!("this RTI has no version {version} of the Federate Protocol"));
            (Session::fedpro(peer, version), unknown.or(refusal))
        }
        Opening::Unknown(bytes) => {
            let reason = format!(
                "the connection began with \"{}\": it speaks another protocol, or another version",
                bytes.escape_ascii(),
            );
            (Session::native(peer), Some(reason))
        }
    };
    let mut connection = Connection::new(session, stream, directory);
    if let Some(reason) = refusal {
        tracing::warn!(peer = connection.session.peer, "{reason}");
        return connection.close(End::Failed(reason)).await;
    }
    connection.welcome();
    let directory = connection.directory();
    let relayed = directory.node().map_or(0, |node| node.relay_count());
    let limit = directory.config().limits.connections;
    let refusal = (directory.sessions().count() + relayed > limit).then(|| {
        Error::ConnectionFailed(format!("the RTI has reached its limit of {limit} connections"))
    });
    match timeout(HANDSHAKE, gate::pass(&mut connection, refusal)).await {
        Ok(Ok(())) => lobby::serve(connection).await,
        Ok(Err(end)) => connection.close(end).await,
        Err(_) => {
            connection.close(End::Failed(format!("it did not connect within {HANDSHAKE:?}"))).await
        }
    }
}

async fn resume(resumption: Resumption, directory: &Directory) {
    if let Some(node) = directory.node() {
        return node.resume(resumption);
    }
    match directory.sessions().reach(resumption.claim.session()).await {
        Some(session) => drop(session.send(resumption)),
        None => resumption.refuse(Refusal::UnknownSession).await,
    }
}

/// Reads no further than the opening, because calls may be pipelined behind it.
async fn read_opening(stream: &mut Stream) -> io::Result<Opening> {
    let mut start = [0; GREETING.len()];
    stream.read_exact(&mut start).await?;
    Ok(match start {
        GREETING => Opening::Native,
        Resume::GREETING => {
            let mut rest = [0; _];
            stream.read_exact(&mut rest).await?;
            Opening::Resume(Claim::Native(Resume::decode(rest)))
        }
        wire::pulse::GREETING => Opening::Pulse,
        wire::clock::GREETING => Opening::Clock(stream.read_u128().await?),
        [0, 0, 0, size, ..] if (fedpro::HEADER..=MAX_OPENING).contains(&size.into()) => {
            let mut frame = start.to_vec();
            frame.resize(size.into(), 0);
            stream.read_exact(&mut frame[start.len()..]).await?;
            fedpro_opening(&frame).unwrap_or(Opening::Unknown(start))
        }
        _ => Opening::Unknown(start),
    })
}

fn fedpro_opening(frame: &[u8]) -> Option<Opening> {
    let frame = Frame::all(frame).next()?;
    match frame.header.kind {
        Kind::NewSession => {
            let ([version], _) = frame.words().ok()?;
            Some(Opening::FederateProtocol { version })
        }
        Kind::Resume => {
            let [received, oldest] = frame.words().ok()?.0.map(Number);
            let session = frame.header.session;
            Some(Opening::Resume(Claim::FederateProtocol { session, received, oldest }))
        }
        _ => None,
    }
}
