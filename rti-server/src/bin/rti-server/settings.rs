//! The daemon's settings. A flag wins over the environment, and that over the file.

use std::{
    fs::File,
    io::{self, Read},
    net::{Ipv4Addr, SocketAddr, ToSocketAddrs},
    path::{Path, PathBuf},
    str::FromStr,
};

use anyhow::{Context, anyhow, ensure};
use clap::builder::BoolishValueParser;
use rti_protocol::wire::DEFAULT_PORT;
use serde::Deserialize;
use tracing::level_filters::LevelFilter;

const DEFAULT_ADMIN_PORT: u16 = 15180;
const MAX_FILE_SIZE: u64 = 1 << 20;

/// What the daemon runs with.
pub struct Settings {
    pub listen: SocketAddr,
    pub admin: SocketAddr,
    pub data_dir: PathBuf,
    pub log: LevelFilter,
    pub save_without_advance: bool,
}

/// Partita's daemon: a Run-Time Infrastructure for HLA (IEEE 1516).
///
/// Port 0 picks a free port. The addresses that were bound are printed as the lines
/// "listen ADDR" and "admin ADDR".
#[derive(clap::Parser)]
#[command(version)]
pub struct Cli {
    #[command(flatten)]
    choices: Choices,
    /// A TOML file with the other options as keys
    #[arg(long, env = "PARTITA_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
}

/// The settings that one source gives.
#[derive(Default, clap::Args, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Choices {
    /// Where federates connect [default: 127.0.0.1:15164]
    #[arg(long, env = "PARTITA_LISTEN", value_name = "ADDR")]
    listen: Option<Address>,
    /// Where rtictl connects; loopback only [default: 127.0.0.1:15180]
    #[arg(long, env = "PARTITA_ADMIN", value_name = "ADDR")]
    admin: Option<Address>,
    /// Where the RTI stores files [default: "partita" in your data folder]
    #[arg(long, env = "PARTITA_DATA_DIR", value_name = "DIR")]
    #[serde(alias = "data_dir")]
    data_dir: Option<PathBuf>,
    /// How much is logged to standard error [default: info]
    #[arg(long, env = "PARTITA_LOG", value_name = "LEVEL")]
    log: Option<Level>,
    /// Tell time-constrained federates of an untimed save at once, not only while they advance
    #[arg(long, env = "PARTITA_SAVE_WITHOUT_ADVANCE", value_name = "BOOL")]
    #[arg(num_args = 0..=1, default_missing_value = "true", value_parser = BoolishValueParser::new())]
    #[serde(alias = "save_without_advance")]
    save_without_advance: Option<bool>,
}

impl Cli {
    pub fn settings(self) -> anyhow::Result<Settings> {
        let given = self.choices;
        let file = self.config.as_deref().map(Choices::read).transpose()?.unwrap_or_default();
        let address = |chosen: Option<Address>, port| {
            chosen.map_or((Ipv4Addr::LOCALHOST, port).into(), |address| address.0)
        };
        let data_dir = (given.data_dir.or(file.data_dir))
            .or_else(|| Some(dirs::data_local_dir()?.join("partita")))
            .context("this user has no data folder; give one with --data-dir")?;
        ensure!(!data_dir.is_file(), "the data folder (--data-dir) {data_dir:?} is a file");
        Ok(Settings {
            listen: address(given.listen.or(file.listen), DEFAULT_PORT),
            admin: address(given.admin.or(file.admin), DEFAULT_ADMIN_PORT),
            data_dir: std::path::absolute(data_dir)?,
            log: given.log.or(file.log).unwrap_or(Level::Info).into(),
            save_without_advance: given
                .save_without_advance
                .or(file.save_without_advance)
                .unwrap_or(false),
        })
    }
}

impl Choices {
    fn read(path: &Path) -> anyhow::Result<Self> {
        let text = File::open(path)
            .and_then(|file| io::read_to_string(file.take(MAX_FILE_SIZE + 1)))
            .with_context(|| format!("cannot read the configuration {path:?} as UTF-8 text"))?;
        ensure!(text.len() as u64 <= MAX_FILE_SIZE, "the configuration {path:?} is over 1 MiB");
        let mut choices: Self = toml::from_str(&text).map_err(|error| {
            let offset = error.span().unwrap_or_default().start;
            let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
            let report = format!("{}:{line}: {}", path.display(), error.message());
            anyhow!(report.replace(char::is_control, "\u{fffd}"))
        })?;
        choices.data_dir = choices.data_dir.map(|data_dir| path.with_file_name("").join(data_dir));
        Ok(choices)
    }
}

/// `HOST:PORT`, resolved.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
struct Address(SocketAddr);

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.to_socket_addrs()
            .and_then(|mut all| all.next().ok_or(io::ErrorKind::AddrNotAvailable.into()))
            .map(Self)
            .map_err(|error| format!("expected HOST:PORT, such as 127.0.0.1:15164 ({error})"))
    }
}

impl TryFrom<String> for Address {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

#[derive(Clone, Copy, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    Off,
    Warn,
    Info,
    Debug,
}

impl From<Level> for LevelFilter {
    fn from(level: Level) -> Self {
        match level {
            Level::Off => Self::OFF,
            Level::Warn => Self::WARN,
            Level::Info => Self::INFO,
            Level::Debug => Self::DEBUG,
        }
    }
}
