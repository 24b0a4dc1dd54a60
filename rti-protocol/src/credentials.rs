//! What a federate shows when it connects.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

const PASSWORD: &str = "HLAplainTextPassword";
const NONE: &str = "HLAnoCredentials";

/// HLA 4's credentials: the name of a type, and bytes in that type's encoding.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Credentials {
    pub(crate) kind: String,
    pub(crate) data: Vec<u8>,
}

impl Credentials {
    /// An `HLAplainTextPassword`.
    pub fn password(password: &str) -> Self {
        let units = Vec::from_iter(password.encode_utf16());
        let count = (units.len() as u32).to_be_bytes();
        let data = count.into_iter().chain(units.into_iter().flat_map(u16::to_be_bytes));
        Self { kind: PASSWORD.into(), data: data.collect() }
    }

    /// Whether the federate has shown nothing.
    pub fn is_none(&self) -> bool {
        self.kind == NONE || self.data.is_empty()
    }

    /// The password. Credentials of a type that the standard does not define are a token in UTF-8.
    pub fn secret(&self) -> Result<String> {
        let password = || {
            let (count, units) = self.data.split_first_chunk()?;
            let (units, []) = units.as_chunks() else { return None };
            let units = Vec::from_iter(units.iter().copied().map(u16::from_be_bytes));
            String::from_utf16(&units)
                .ok()
                .filter(|_| u32::from_be_bytes(*count) as usize == units.len())
        };
        let (secret, expected) = match &*self.kind {
            PASSWORD => (password(), "a password is an HLAunicodeString"),
            _ => (String::from_utf8(self.data.clone()).ok(), "a token is text in UTF-8"),
        };
        secret.ok_or_else(|| Error::InvalidCredentials(expected.into()))
    }
}

/// It shows nothing, so that no log can.
impl fmt::Debug for Credentials {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Credentials").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_is_a_count_and_utf_16() {
        let mut credentials = Credentials::password("pw");
        assert_eq!(credentials.data, [0, 0, 0, 2, 0, b'p', 0, b'w']);
        assert_eq!(Credentials::password("𝄞é").secret().as_deref(), Ok("𝄞é"));
        credentials.data.truncate(6);
        assert!(matches!(credentials.secret(), Err(Error::InvalidCredentials(_))));
    }
}
