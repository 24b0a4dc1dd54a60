//! Finding the PDUs in a datagram.

use super::pdu::HEADER;
use crate::counts::Skip;

/// In DIS 7, each PDU of a bundle starts at a multiple of this. In DIS 6 they follow each other.
pub const BOUNDARY: usize = 8;

/// The PDUs, by the lengths in their headers. Nothing can be found after one with a wrong length.
pub fn split(datagram: &[u8]) -> impl Iterator<Item = Result<&[u8], Skip>> {
    let mut rest = Some(datagram);
    std::iter::from_fn(move || {
        let (pdu, after) = match first(rest.take()?) {
            Ok(parts) => parts,
            Err(cause) => return Some(Err(Skip::Malformed(cause))),
        };
        // No version is 0, so zeros are padding whichever rule the sender follows.
        rest = after.iter().position(|&byte| byte != 0).map(|start| &after[start..]);
        Some(Ok(pdu))
    })
}

fn first(bytes: &[u8]) -> Result<(&[u8], &[u8]), String> {
    let left = bytes.len();
    let header = bytes.get(..HEADER).ok_or_else(|| format!("{left} bytes are no PDU header"))?;
    match usize::from(u16::from_be_bytes([header[8], header[9]])) {
        // Open-DIS for Python sends this unless its user sets the length.
        0 => Ok((bytes, &[])),
        length if (HEADER..=left).contains(&length) => Ok(bytes.split_at(length)),
        length => Err(format!("a PDU gives its length as {length}, with {left} bytes left")),
    }
}
