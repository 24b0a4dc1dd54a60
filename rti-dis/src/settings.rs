//! The command line.

use std::{
    fs,
    net::{Ipv4Addr, SocketAddr, ToSocketAddrs},
    path::{Path, PathBuf},
    time::Duration,
};

use clap::{Parser, value_parser};
use federate_sdk::{FomModule, read_module};

use crate::{Error, Result};

/// A two-way gateway between a DIS exercise and a federation on the RPR FOM 2.0
#[derive(Clone, Debug, Parser)]
#[command(name = "rti-dis", version)]
pub struct Settings {
    /// Where the RTI is
    #[arg(long, env = "PARTITA_DIS_RTI", value_name = "ADDR", default_value = "127.0.0.1:15164")]
    pub rti: String,
    /// The federation to join
    #[arg(long, env = "PARTITA_DIS_FEDERATION", value_name = "NAME")]
    pub federation: String,
    /// Modules, or folders of them, to create the federation from or to add to it
    #[arg(long, env = "PARTITA_DIS_FOM", value_name = "PATH")]
    #[arg(num_args = 1.., value_delimiter = ',')]
    pub fom: Vec<PathBuf>,
    /// Where PDUs arrive: an address of this host, or a multicast group. Port 0 picks a free port
    #[arg(long, env = "PARTITA_DIS_LISTEN", value_name = "UDP-ADDR", value_parser = address)]
    pub listen: SocketAddr,
    /// Where PDUs go: a host, a broadcast address or a multicast group
    #[arg(long, env = "PARTITA_DIS_SEND", value_name = "UDP-ADDR", value_parser = destination)]
    pub send: SocketAddr,
    /// The address of the interface for IPv4 multicast, if the routes are not to choose
    #[arg(long, env = "PARTITA_DIS_INTERFACE", value_name = "IP")]
    pub interface: Option<Ipv4Addr>,
    /// How many hops multicast may take
    #[arg(long, env = "PARTITA_DIS_TTL", value_name = "HOPS", default_value_t = 1)]
    pub ttl: u8,
    /// The exercise to hear and to send in
    #[arg(long, env = "PARTITA_DIS_EXERCISE", value_name = "ID", default_value_t = 1)]
    pub exercise: u8,
    /// The version of DIS to send, 6 or 7. Both are heard
    #[arg(long, env = "PARTITA_DIS_VERSION", value_name = "NUMBER", default_value_t = 7)]
    #[arg(value_parser = value_parser!(u8).range(6..=7))]
    pub dis_version: u8,
    /// The site for HLA objects that have no entity identifier
    #[arg(long, env = "PARTITA_DIS_SITE", value_name = "ID", default_value_t = 1)]
    #[arg(value_parser = value_parser!(u16).range(1..0xFFFF))]
    pub site: u16,
    /// The application for HLA objects that have no entity identifier
    #[arg(long, env = "PARTITA_DIS_APPLICATION", value_name = "ID", default_value_t = 15164)]
    #[arg(value_parser = value_parser!(u16).range(1..0xFFFF))]
    pub application: u16,
    /// Send the state of a quiet HLA object again after this long
    #[arg(long, env = "PARTITA_DIS_HEARTBEAT", value_name = "SECONDS", default_value = "5")]
    #[arg(value_parser = seconds)]
    pub heartbeat: Duration,
    /// Delete the object of a DIS entity or radio that is silent for this long
    #[arg(long, env = "PARTITA_DIS_TIMEOUT", value_name = "SECONDS", default_value = "12")]
    #[arg(value_parser = seconds)]
    pub timeout: Duration,
    /// Bundle PDUs that are ready together into datagrams of up to this size
    #[arg(long, env = "PARTITA_DIS_BUNDLE", value_name = "BYTES", default_value_t = 0)]
    #[arg(value_parser = value_parser!(u16).range(..=8192))]
    pub bundle: u16,
    /// How many DIS entities to keep at most, and as many radios
    #[arg(long, env = "PARTITA_DIS_MAX_ENTITIES", value_name = "COUNT", default_value_t = 100_000)]
    pub max_entities: usize,
}

impl Settings {
    pub(crate) fn modules(&self) -> Result<Vec<FomModule>> {
        let mut files = Vec::new();
        for path in &self.fom {
            if path.is_dir() {
                let action = format!("read modules from {}", path.display());
                files.extend(modules_in(path).map_err(Error::io(action))?);
            } else {
                files.push(path.clone());
            }
        }
        Ok(files.iter().map(read_module).collect::<Result<_, _>>()?)
    }
}

fn modules_in(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if name.ends_with(".xml") && !name.starts_with('.') {
            files.push(entry.path());
        }
    }
    files.sort();
    if files.is_empty() { Err(std::io::Error::other("it holds no .xml file")) } else { Ok(files) }
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let found = text.to_socket_addrs().map_err(|error| format!("{error}; write HOST:PORT"))?;
    // A name may stand for both kinds of address, and DIS simulators mostly know only IPv4.
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| "the name has no address".into())
}

fn destination(text: &str) -> Result<SocketAddr, String> {
    Some(address(text)?)
        .filter(|address| address.port() != 0 && !address.ip().is_unspecified())
        .ok_or_else(|| "a destination needs a host and a port other than 0".into())
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.1..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or_else(|| "expected 0.1 to 1000000 seconds".into())
}
