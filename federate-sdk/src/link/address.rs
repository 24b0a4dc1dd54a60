//! Where an RTI is, and how to reach it.

use std::{
    fmt, io,
    net::{IpAddr, SocketAddr, TcpStream, ToSocketAddrs},
    time::Duration,
};

use rti_protocol::{
    Credentials,
    wire::{DEFAULT_PORT, KEEPALIVE},
};
use socket2::{SockRef, TcpKeepalive};

use super::{
    pulse::Pulse,
    tls::{Certificates, Tls},
    transport::Transport,
};

/// Where an RTI is: text, a [`SocketAddr`], or a reference to an embedded RTI.
///
/// | Text | Protocol |
/// |---|---|
/// | `host:port`, `tcp://host:port` | Partita's own |
/// | `tls://host:port` | The same, over TLS |
/// | `shm://host:port` | The same, through shared memory: for the RTI's own host and user, on Linux |
/// | `fedpro://host:port` | The IEEE Federate Protocol, for any HLA 4 RTI |
/// | `fedpro+tls://host:port` | The same, over TLS |
///
/// Several nodes of a cluster are given between commas, as in `tls://one,two:15165`. The first that
/// is well is used, and the session goes on at another if that one dies, hangs or is cut off.
///
/// The port is 15164 unless given. The password is that in `PARTITA_PASSWORD` unless given.
#[derive(Clone, Debug)]
pub struct Address {
    place: Place,
    certificates: Certificates,
    credentials: Credentials,
}

/// With several nodes to choose from, each gets this long for each step of connecting.
pub const IMPATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Debug)]
enum Place {
    /// The text, and what it says or why it makes no sense.
    Network(String, Result<Vec<Route>, String>),
    #[cfg(feature = "embedded")]
    Embedded(crate::EmbeddedRti),
}

impl Address {
    /// Has TLS trust the certificates in `pem`, and not the system's.
    pub fn trusting(mut self, pem: impl AsRef<[u8]>) -> Self {
        self.certificates.trusted = Some(pem.as_ref().into());
        self
    }

    /// Has TLS show the certificate chain and use the private key that are both in `pem`.
    pub fn with_certificate(mut self, pem: impl AsRef<[u8]>) -> Self {
        self.certificates.own = Some(pem.as_ref().into());
        self
    }

    /// Connects with a password or a token. It is sent only over TLS, or within this machine.
    pub fn with_password(self, password: &str) -> Self {
        Self { credentials: Credentials::password(password), ..self }
    }

    fn new(place: Place) -> Self {
        let password = std::env::var("PARTITA_PASSWORD").ok().filter(|it| !it.is_empty());
        let credentials = password.map(|it| Credentials::password(&it)).unwrap_or_default();
        Self { place, certificates: Certificates::default(), credentials }
    }

    pub(crate) fn credentials(&self) -> &Credentials {
        &self.credentials
    }

    pub(crate) fn is_federate_protocol(&self) -> bool {
        self.routes().is_ok_and(|all| all.iter().any(|route| route.is_fedpro))
    }

    /// How many nodes it names.
    pub(super) fn nodes(&self) -> usize {
        self.routes().map_or(1, |routes| routes.len())
    }

    /// Each of them once, beginning with the `first`.
    pub(super) fn nodes_from(&self, first: usize) -> impl Iterator<Item = usize> {
        (first..self.nodes()).chain(0..first)
    }

    fn routes(&self) -> io::Result<&[Route]> {
        match &self.place {
            Place::Network(_, routes) => routes.as_deref().map_err(|it| io::Error::other(&**it)),
            #[cfg(feature = "embedded")]
            Place::Embedded(_) => Ok(&[]),
        }
    }

    /// Opens a connection, with `timeout` for each step, and tells to which node. Several are tried
    /// from the `first` on.
    pub(super) fn dial(&self, first: usize, timeout: Duration) -> io::Result<(Transport, usize)> {
        #[cfg(feature = "embedded")]
        if let Place::Embedded(rti) = &self.place {
            return Ok((Transport::Memory(rti.connect().into()), 0));
        }
        let routes = self.routes()?;
        let (node, timeout) = match routes.len() {
            1 => (0, timeout),
            _ => (self.choose(first)?, timeout.min(IMPATIENCE)),
        };
        Ok((self.dial_by(&routes[node], timeout)?, node))
    }

    /// The first node with a pulse, or else the first that accepts a connection. One that hangs or is
    /// cut off does that too.
    fn choose(&self, first: usize) -> io::Result<usize> {
        let mut fallback = Err(io::ErrorKind::AddrNotAvailable.into());
        for node in self.nodes_from(first) {
            match self.dial_node(node).map(Pulse::on) {
                Ok(Ok(_)) => return Ok(node),
                accepted => fallback = fallback.or(accepted.map(|_| node)),
            }
        }
        fallback
    }

    /// Opens a connection to this very node, for so little that sharing memory is not worth it.
    pub(super) fn dial_node(&self, node: usize) -> io::Result<Transport> {
        let route = self.routes()?[node].clone();
        let carrier = if route.carrier == Carrier::Tls { Carrier::Tls } else { Carrier::Tcp };
        self.dial_by(&Route { carrier, ..route }, IMPATIENCE)
    }

    fn dial_by(&self, route: &Route, timeout: Duration) -> io::Result<Transport> {
        if self.certificates.are_given() && route.carrier != Carrier::Tls {
            return Err(io::Error::other("certificates need tls:// or fedpro+tls://"));
        }
        let socket = route.connect(timeout)?;
        socket.set_nodelay(true)?;
        SockRef::from(&socket).set_tcp_keepalive(
            &TcpKeepalive::new().with_time(KEEPALIVE).with_interval(KEEPALIVE),
        )?;
        let is_local = socket.peer_addr()?.ip().to_canonical().is_loopback();
        if !(self.credentials.is_none() || is_local || route.carrier == Carrier::Tls) {
            return Err(io::Error::other("a password needs tls:// or fedpro+tls://"));
        }
        #[cfg(target_os = "linux")]
        if route.carrier == Carrier::SharedMemory {
            return Transport::share_memory(socket, timeout);
        }
        let shake = || Tls::connect(&socket, &route.host, &self.certificates, timeout);
        let tls = (route.carrier == Carrier::Tls).then(shake).transpose()?;
        socket.set_nonblocking(tls.is_some())?;
        Ok(Transport::Tcp { socket, tls })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Carrier {
    Tcp,
    Tls,
    #[cfg(target_os = "linux")]
    SharedMemory,
}

#[derive(Clone, Debug, PartialEq)]
struct Route {
    is_fedpro: bool,
    carrier: Carrier,
    host: String,
    port: u16,
}

impl Route {
    /// Those between commas, of which there is at least one. The first one's scheme holds for all.
    fn all<'a>(text: &'a str) -> Result<Vec<Self>, String> {
        let split = |it: &'a str| it.trim().split_once("://").unwrap_or(("", it.trim()));
        let places = Vec::from_iter(text.split(',').map(split));
        let scheme = if places[0].0.is_empty() { "tcp" } else { places[0].0 };
        let route = |&(own, rest): &(&str, &str)| match own.is_empty() || own == scheme {
            true => Self::of(scheme, rest),
            false => Err(format!("all addresses must be {scheme}://, as the first is")),
        };
        places.iter().map(route).collect()
    }

    fn of<'a>(scheme: &str, rest: &'a str) -> Result<Self, String> {
        let (is_fedpro, carrier) = match scheme {
            "tcp" => (false, Carrier::Tcp),
            "tls" => (false, Carrier::Tls),
            #[cfg(target_os = "linux")]
            "shm" => (false, Carrier::SharedMemory),
            "fedpro" => (true, Carrier::Tcp),
            "fedpro+tls" => (true, Carrier::Tls),
            _ => return Err("use tcp://, tls://, shm://, fedpro:// or fedpro+tls://".into()),
        };
        let bare = |host: &'a str| host.trim_matches(['[', ']']);
        let (host, port) = match rest.rsplit_once(':') {
            Some((host, port)) if bare(rest).parse::<IpAddr>().is_err() => {
                (host, port.parse().map_err(|_| format!("{port:?} is no port"))?)
            }
            _ => (rest, DEFAULT_PORT),
        };
        Ok(Self { is_fedpro, carrier, host: bare(host).into(), port })
    }

    fn connect(&self, timeout: Duration) -> io::Result<TcpStream> {
        let mut failure = io::ErrorKind::AddrNotAvailable.into();
        for candidate in (&*self.host, self.port).to_socket_addrs()? {
            match TcpStream::connect_timeout(&candidate, timeout) {
                Ok(socket) => return Ok(socket),
                Err(error) => failure = error,
            }
        }
        Err(failure)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Place::Network(text, _) => text.fmt(f),
            #[cfg(feature = "embedded")]
            Place::Embedded(_) => "the embedded RTI".fmt(f),
        }
    }
}

macro_rules! from_text {
    ($($type:ty),*) => {$(
        impl From<$type> for Address {
            fn from(address: $type) -> Self {
                let text = address.to_string();
                let routes = Route::all(&text);
                Self::new(Place::Network(text, routes))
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
        Self::new(Place::Embedded(rti.clone()))
    }
}

#[cfg(test)]
mod tests {
    use super::{Carrier, Route};

    #[test]
    fn the_scheme_and_the_port_are_optional() {
        for (text, host, port) in [
            ("tcp://127.0.0.1:9", "127.0.0.1", 9),
            ("127.0.0.1", "127.0.0.1", 15164),
            ("::1", "::1", 15164),
            ("[::1]", "::1", 15164),
            ("[::1]:9", "::1", 9),
        ] {
            let plain = Route { is_fedpro: false, carrier: Carrier::Tcp, host: host.into(), port };
            assert_eq!(Route::all(text).unwrap(), [plain]);
        }
        let expected =
            Route { is_fedpro: true, carrier: Carrier::Tls, host: "localhost".into(), port: 15164 };
        assert_eq!(Route::all("fedpro+tls://localhost").unwrap(), [expected]);
        assert!(Route::all("rti://127.0.0.1:9").unwrap_err().contains("tcp://"));
        assert!(Route::all("localhost:x").unwrap_err().contains("no port"));
    }

    #[test]
    fn several_addresses_share_the_first_one_s_scheme() {
        let all = Route::all("tls://one, two:9,tls://[::1]").unwrap();
        let places = Vec::from_iter(all.iter().map(|it| (it.carrier, &*it.host, it.port)));
        let tls = |host, port| (Carrier::Tls, host, port);
        assert_eq!(places, [tls("one", 15164), tls("two", 9), tls("::1", 15164)]);
        assert!(Route::all("one,fedpro://two").unwrap_err().contains("tcp://"));
    }
}
