//! The bytes of a journal.
//!
//! A file is eight letters, a 32-bit format version, and blocks. A block is its payload's size in 64
//! bits, a CRC-32 of that size, a CRC-32 of the payload, the payload and a line break. Numbers are
//! little-endian. The first block is written with the file, in one step; the others are appended.

use std::{
    fs::File,
    io::{self, Write},
    path::Path,
};

use tempfile::NamedTempFile;

use super::Durability;

const MAGIC: &[u8; 8] = b"PRTAJRNL";
const VERSION: u32 = 1;
const HEAD: usize = 16;

/// A power cut can leave zeros for the last bytes written. This tells those from a block's own.
const END: u8 = b'\n';

/// A block that is being filled.
pub struct Block(Vec<u8>);

impl Default for Block {
    fn default() -> Self {
        Self(vec![0; HEAD])
    }
}

impl Block {
    /// The payload's size.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.len() - HEAD
    }

    /// Where the payload is appended.
    #[inline]
    pub fn payload(&mut self) -> &mut Vec<u8> {
        &mut self.0
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0[HEAD..]
    }

    pub fn clear(&mut self) {
        self.0.truncate(HEAD);
        // One large message must not keep its memory.
        self.0.shrink_to(8 << 20);
    }

    /// Writes the block, and leaves it empty.
    fn flush(&mut self, mut file: &File, durability: Durability) -> io::Result<()> {
        let size = (self.len() as u64).to_le_bytes();
        let sums = [&size, &self.0[HEAD..]].map(|it| crc32fast::hash(it).to_le_bytes());
        self.0[..8].copy_from_slice(&size);
        self.0[8..HEAD].copy_from_slice(sums.as_flattened());
        self.0.push(END);
        let written = file.write_all(&self.0);
        self.clear();
        written.and_then(|()| if durability.syncs() { file.sync_data() } else { Ok(()) })
    }
}

/// An open file, which blocks are appended to.
pub struct Appender(File, Durability);

impl Appender {
    /// Replaces the file at `path`, in one step, with one that has only `first`.
    pub fn create(path: &Path, mut first: Block, durability: Durability) -> io::Result<Self> {
        let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
        let mut file = NamedTempFile::new_in(folder)?;
        file.as_file_mut().write_all(&[&MAGIC[..], &VERSION.to_le_bytes()].concat())?;
        first.flush(file.as_file(), durability)?;
        let file = file.persist(path)?;
        // A caller that goes on with the old file must not leave this one behind.
        durability.settle(folder).inspect_err(|_| _ = std::fs::remove_file(path))?;
        Ok(Self(file, durability))
    }

    pub fn append(&mut self, block: &mut Block) -> io::Result<()> {
        block.flush(&self.0, self.1)
    }
}

/// The payloads of a file's first block and of its later ones, less one that was cut short.
pub fn blocks(bytes: &[u8]) -> Result<(&[u8], Vec<&[u8]>), String> {
    let opening = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk);
    let (version, rest) = opening.ok_or("it is not a Partita journal, or its start is damaged")?;
    rti_core::check_version(u32::from_le_bytes(*version), VERSION)?;
    let zeros = rest.iter().rev().take_while(|&&byte| byte == 0).count();
    let (mut rest, mut payloads) = (&rest[..rest.len() - zeros], Vec::new());
    while let Some(payload) = take_block(&mut rest).map_err(|Damaged| {
        let offset = bytes.len() - zeros - rest.len();
        format!("it is damaged: the block at byte {offset} does not match its checksum")
    })? {
        payloads.push(payload);
    }
    let (first, later) = payloads.split_first().ok_or("it is damaged: its start is cut short")?;
    Ok((first, later.to_vec()))
}

struct Damaged;

/// Takes the first block off `bytes`, and gives its payload. `None` if they end before it does.
fn take_block<'a>(bytes: &mut &'a [u8]) -> Result<Option<&'a [u8]>, Damaged> {
    let has_sum = |bytes: &[u8], sum: &[u8]| crc32fast::hash(bytes).to_le_bytes() == sum;
    let Some((&size, rest)) = bytes.split_first_chunk::<8>() else { return Ok(None) };
    let Some((sums, rest)) = rest.split_at_checked(HEAD - size.len()) else { return Ok(None) };
    if !has_sum(&size, &sums[..4]) {
        return Err(Damaged);
    }
    let size = usize::try_from(u64::from_le_bytes(size)).unwrap_or(usize::MAX);
    match rest.split_at_checked(size) {
        None | Some((_, [])) => Ok(None),
        Some((payload, [END, later @ ..])) if has_sum(payload, &sums[4..]) => {
            *bytes = later;
            Ok(Some(payload))
        }
        Some(_) => Err(Damaged),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAYLOADS: [&[u8]; 3] = [b"checkpoint", b"one\0\0", b"two\0\0"];

    fn file() -> Vec<u8> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        let [first, later @ ..] = PAYLOADS.map(|payload| {
            let mut block = Block::default();
            block.payload().extend(payload);
            block
        });
        let mut file = Appender::create(&path, first, Durability::PowerCut).unwrap();
        later.into_iter().for_each(|mut block| file.append(&mut block).unwrap());
        std::fs::read(path).unwrap()
    }

    #[test]
    fn a_block_that_is_cut_short_or_ends_in_zeros_is_dropped() {
        let whole = file();
        assert_eq!(blocks(&whole), Ok((PAYLOADS[0], PAYLOADS[1..].to_vec())));
        let last = whole.len() - (HEAD + PAYLOADS[2].len() + 1);
        for (end, zeros) in (last..whole.len()).flat_map(|end| [(end, 0), (end, 99)]) {
            let torn = [&whole[..end], &vec![0; zeros]].concat();
            assert_eq!(blocks(&torn), Ok((PAYLOADS[0], vec![PAYLOADS[1]])), "at {end}");
        }
        assert_eq!(blocks(&whole[..30]).unwrap_err(), "it is damaged: its start is cut short");
    }

    #[test]
    fn any_flipped_bit_is_refused() {
        let whole = file();
        for bit in 0..8 * whole.len() {
            let mut damaged = whole.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert!(blocks(&damaged).is_err(), "bit {bit}");
        }
    }
}
