//! Journals, through recovery. The target writes the checksums, and this program's build.
//!
//! The first byte says what follows: [`FEDERATION`], [`SESSION`], or else blocks, each as the 64 bits of
//! the size that it claims, a byte for the size that it has, and its payload.

use std::{fs, num::NonZeroUsize, sync::LazyLock};

use rti_server::{Config, Durability, Rti};
use tempfile::TempDir;

use crate::packed;

/// A checkpoint and entries.
pub const FEDERATION: u8 = 0;
/// The state of a session that is no member.
pub const SESSION: u8 = 1;

const HEADER: &[u8] = b"PRTAJRNL\x01\0\0\0";

struct Host {
    rti: Rti,
    /// What precedes the state in a first block.
    opening: Vec<u8>,
    _data: TempDir,
}

static HOST: LazyLock<Host> = LazyLock::new(|| {
    let data = TempDir::new().unwrap();
    let (threads, journal) = (NonZeroUsize::MIN, Some(Durability::Crash));
    let rti = Rti::start(Config { threads, journal, ..Config::new(data.path()) }).unwrap();
    let program = fs::read(std::env::current_exe().unwrap()).unwrap();
    let build = [program.len() as u64, crc32fast::hash(&program).into()];
    let mut opening = b"\x82\xa5build".to_vec();
    rmpv::encode::write_value(&mut opening, &build.into_iter().collect()).unwrap();
    opening.extend(b"\xa5state");
    Host { rti, opening, _data: data }
});

/// Accepted if it is recovered from.
pub fn run(input: &[u8]) -> bool {
    let [kind, rest @ ..] = input else { return false };
    let (mut file, mut rest) = (HEADER.to_vec(), rest);
    if let FEDERATION | SESSION = *kind {
        let mut entries = rest;
        packed::take(&mut entries);
        let first = [&HOST.opening, &rest[..rest.len() - entries.len()]].concat();
        [&first, entries].into_iter().for_each(|it| block(it.len() as u64, it, &mut file));
    } else {
        while let Some((claimed, [size, more @ ..])) = rest.split_first_chunk()
            && let Some((payload, later)) = more.split_at_checked((*size).into())
        {
            block(u64::from_le_bytes(*claimed), payload, &mut file);
            rest = later;
        }
        file.extend(rest);
    }
    HOST.rti.rehearse_recovery(&file, *kind == SESSION).is_ok()
}

fn block(claimed: u64, payload: &[u8], file: &mut Vec<u8>) {
    let size = claimed.to_le_bytes();
    let sums = [&size, payload].map(|it| crc32fast::hash(it).to_le_bytes());
    file.extend([&size, sums.as_flattened(), payload, b"\n"].concat());
}
