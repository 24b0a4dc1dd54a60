//! Where an RTI is.

use std::{
    fmt, io,
    net::{IpAddr, SocketAddr, TcpStream, ToSocketAddrs},
    time::Duration,
};

use rti_protocol::wire::DEFAULT_PORT;

/// Where an RTI is: `"host:port"`, `"tcp://host:port"`, a host alone for port 15164, a
/// [`SocketAddr`], or a reference to an embedded RTI.
#[derive(Clone, Debug)]
pub struct Address(pub(super) Place);

#[derive(Clone, Debug)]
pub(super) enum Place {
    Tcp(String),
    #[cfg(feature = "embedded")]
    Embedded(crate::EmbeddedRti),
}

pub(super) fn connect_tcp(address: &str, timeout: Duration) -> io::Result<TcpStream> {
    let mut failure = io::ErrorKind::AddrNotAvailable.into();
    for candidate in resolve(address)? {
        match TcpStream::connect_timeout(&candidate, timeout) {
            Ok(socket) => return Ok(socket),
            Err(error) => failure = error,
        }
    }
    Err(failure)
}

fn resolve(address: &str) -> io::Result<std::vec::IntoIter<SocketAddr>> {
    let host = address.strip_prefix("tcp://").unwrap_or(address);
    if host.contains("://") {
        return Err(io::Error::other("the only scheme is tcp://"));
    }
    let bare = host.trim_matches(['[', ']']);
    if bare.parse::<IpAddr>().is_ok() || !host.contains(':') {
        return (bare, DEFAULT_PORT).to_socket_addrs();
    }
    host.to_socket_addrs()
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Place::Tcp(address) => address.fmt(f),
            #[cfg(feature = "embedded")]
            Place::Embedded(_) => "the embedded RTI".fmt(f),
        }
    }
}

macro_rules! from_text {
    ($($type:ty),*) => {$(
        impl From<$type> for Address {
            fn from(address: $type) -> Self {
                Self(Place::Tcp(address.to_string()))
            }
        }
    )*};
}
from_text!(&str, String, &String, SocketAddr);

impl From<&Self> for Address {
    fn from(address: &Self) -> Self {
        address.clone()
    }
}

#[cfg(feature = "embedded")]
impl From<&crate::EmbeddedRti> for Address {
    fn from(rti: &crate::EmbeddedRti) -> Self {
        Self(Place::Embedded(rti.clone()))
    }
}

#[cfg(test)]
mod tests {
    use super::resolve;

    #[test]
    fn the_scheme_and_the_port_are_optional() {
        let first = |address| resolve(address).unwrap().next().unwrap().to_string();
        assert_eq!(first("tcp://127.0.0.1:9"), "127.0.0.1:9");
        assert_eq!(first("127.0.0.1"), "127.0.0.1:15164");
        assert_eq!(first("::1"), "[::1]:15164");
        assert_eq!(first("[::1]"), "[::1]:15164");
        assert_eq!(first("[::1]:9"), "[::1]:9");
        assert!(resolve("rti://127.0.0.1:9").unwrap_err().to_string().contains("tcp://"));
    }
}
