//! Which program wrote a journal, and in which life of the machine.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader},
    sync::OnceLock,
};

use serde::{Deserialize, Serialize};

/// The size and checksum of a program. Any change of it, down to a library's, could change what
/// entries lead to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Build(u64, u32);

impl Build {
    pub fn running() -> io::Result<Self> {
        static KNOWN: OnceLock<Build> = OnceLock::new();
        match KNOWN.get() {
            Some(&build) => Ok(build),
            None => Self::read().map(|build| *KNOWN.get_or_init(|| build)),
        }
    }

    fn read() -> io::Result<Self> {
        // The program's path may be that of a newer one by now.
        let path = match cfg!(target_os = "linux") {
            true => "/proc/self/exe".into(),
            false => std::env::current_exe()?,
        };
        let mut program = BufReader::with_capacity(1 << 20, File::open(path)?);
        let (mut size, mut sum) = (0, crc32fast::Hasher::new());
        while let piece @ [_, ..] = program.fill_buf()? {
            let count = piece.len();
            sum.update(piece);
            size += count as u64;
            program.consume(count);
        }
        Ok(Self(size, sum.finalize()))
    }
}

/// What Linux calls this boot. Other systems' boots cannot be told apart.
pub fn boot() -> Vec<u8> {
    fs::read("/proc/sys/kernel/random/boot_id").unwrap_or_default()
}
