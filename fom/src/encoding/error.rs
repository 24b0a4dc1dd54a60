//! What went wrong, and in which field.

use std::fmt::{self, Debug, Display};

/// A value that its wire form cannot hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EncodeError(Box<Fault>);

/// Bytes that are no value of their datatype.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DecodeError(Box<Fault>);

/// Behind a box, so that a result is hardly larger than its value.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Fault {
    path: String,
    offset: Option<usize>,
    cause: String,
}

impl Fault {
    #[cold]
    fn new(offset: Option<usize>, cause: &dyn Display) -> Box<Self> {
        Box::new(Self { path: String::new(), offset, cause: cause.to_string() })
    }

    /// The path grows from the inside out, so that nothing is spent on it until something fails.
    #[cold]
    fn within(mut self: Box<Self>, step: &str) -> Box<Self> {
        let joined = step.is_empty() || self.path.is_empty() || self.path.starts_with('[');
        self.path = format!("{step}{}{}", if joined { "" } else { "." }, self.path);
        self
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, offset, cause } = self;
        match (path.as_str(), offset) {
            ("", None) => write!(f, "{cause}"),
            ("", Some(offset)) => write!(f, "at byte {offset}: {cause}"),
            (_, None) => write!(f, "{path}: {cause}"),
            (_, Some(offset)) => write!(f, "{path} at byte {offset}: {cause}"),
        }
    }
}

impl EncodeError {
    /// An error in the value at hand.
    pub fn new(cause: impl Display) -> Self {
        Self(Fault::new(None, &cause))
    }

    #[doc(hidden)]
    pub fn wrong_discriminant(discriminant: &dyn Debug, variant: &str) -> Self {
        Self::new(format_args!("{discriminant:?} does not stand for {variant}"))
    }
}

impl DecodeError {
    /// An error in the component that starts at `offset`.
    pub fn new(offset: usize, cause: impl Display) -> Self {
        Self(Fault::new(Some(offset), &cause))
    }

    #[doc(hidden)]
    pub fn unlisted(offset: usize, discriminant: &dyn Debug) -> Self {
        Self::new(offset, format_args!("{discriminant:?} is not among the expected values"))
    }

    /// Where the fault is, in bytes from the start of the whole value.
    pub fn offset(&self) -> usize {
        self.0.offset.unwrap_or_default()
    }
}

macro_rules! errors_with_a_path {
    ($($error:ty),*) => {$(
        impl $error {
            /// The field at fault, such as `legs[2].speed`. Empty for the value as a whole.
            pub fn path(&self) -> &str {
                &self.0.path
            }

            /// This error as seen from the record that has the value as its field `name`.
            pub fn in_field(self, name: &str) -> Self {
                Self(self.0.within(name))
            }

            /// This error as seen from the array that has the value at `index`.
            pub fn in_element(self, index: usize) -> Self {
                self.in_field(&format!("[{index}]"))
            }
        }

        impl Display for $error {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                Display::fmt(&self.0, f)
            }
        }

        impl std::error::Error for $error {}
    )*};
}

errors_with_a_path!(EncodeError, DecodeError);
