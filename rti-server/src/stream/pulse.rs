//! Telling a host that has died from a federate that does not read.
//!
//! Keepalive probes only an idle connection, and with data under way the kernel goes on trying for a
//! quarter of an hour. `TCP_USER_TIMEOUT` would shorten that, but also ends a connection whose reader
//! is merely suspended. The kernel of such a reader still answers, which `TCP_INFO` shows.

use std::time::Duration;

use tokio::net::TcpStream;

/// A host is silent once it has answered none of this many attempts, over this long.
const ATTEMPTS: u8 = 3;
const SILENCE: Duration = Duration::from_secs(15);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pulse {
    /// Nothing is under way, so keepalive keeps watch.
    #[default]
    Idle,
    Awaited,
    /// At one look the latest attempt may only just have left, so it takes two to be sure.
    Silent,
}

/// What the kernel knows of a connection.
#[derive(Default)]
struct Attempts {
    is_sending: bool,
    /// Of the oldest data. Answers that take none of it do not set this back.
    retransmissions: u8,
    /// Of a closed window, since the last answer.
    probes: u8,
    since_sent: Duration,
    since_answered: Duration,
}

impl Pulse {
    pub fn of(socket: &TcpStream) -> Self {
        attempts(socket).map_or(Self::Idle, |attempts| Self::after(&attempts))
    }

    fn after(it: &Attempts) -> Self {
        let is_ignored = it.retransmissions >= ATTEMPTS && it.since_sent < it.since_answered;
        match (is_ignored || it.probes >= ATTEMPTS) && it.since_answered >= SILENCE {
            true => Self::Silent,
            false if it.is_sending => Self::Awaited,
            false => Self::Idle,
        }
    }
}

#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "neither socket2 nor rustix has this option")]
fn attempts(socket: &TcpStream) -> Option<Attempts> {
    use std::os::fd::AsRawFd;
    let mut size = size_of::<libc::tcp_info>() as libc::socklen_t;
    // SAFETY: the struct has only integers, and the kernel writes at most `size` bytes of it.
    let info = unsafe {
        let mut info = std::mem::zeroed::<libc::tcp_info>();
        let (level, option, place) = (libc::IPPROTO_TCP, libc::TCP_INFO, (&raw mut info).cast());
        (libc::getsockopt(socket.as_raw_fd(), level, option, place, &mut size) == 0).then_some(info)
    }?;
    Some(Attempts {
        is_sending: info.tcpi_unacked > 0 || info.tcpi_backoff > 0,
        retransmissions: info.tcpi_retransmits,
        probes: info.tcpi_probes,
        since_sent: Duration::from_millis(info.tcpi_last_data_sent.into()),
        since_answered: Duration::from_millis(info.tcpi_last_ack_recv.into()),
    })
}

#[cfg(not(target_os = "linux"))]
fn attempts(_: &TcpStream) -> Option<Attempts> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_attempts_that_go_unanswered_count() {
        let pulse = |retransmissions, probes, [sent, answered]: [u64; 2]| {
            let [since_sent, since_answered] = [sent, answered].map(Duration::from_secs);
            Pulse::after(&Attempts {
                is_sending: true,
                retransmissions,
                probes,
                since_sent,
                since_answered,
            })
        };
        assert_eq!(pulse(6, 0, [3, 16]), Pulse::Silent);
        assert_eq!(pulse(0, 3, [400, 300]), Pulse::Silent);
        // A short outage; a full buffer that drops what is sent again; a closed window.
        assert_eq!(pulse(4, 0, [1, 4]), Pulse::Awaited);
        assert_eq!(pulse(9, 0, [90, 90]), Pulse::Awaited);
        assert_eq!(pulse(0, 1, [900, 120]), Pulse::Awaited);
        assert_eq!(Pulse::after(&Attempts::default()), Pulse::Idle);
    }
}
