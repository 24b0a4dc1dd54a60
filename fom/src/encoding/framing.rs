//! The boundaries of constructed datatypes, and what stands between a discriminant and its
//! alternative.

/// The size and the boundary of an array's count, and of an alternative's length.
pub(super) const COUNT: usize = 4;

/// The boundary of an extendable variant record, which has to suit alternatives yet to be defined.
pub(super) const WIDEST: usize = 8;

/// The boundary of a record whose components have these.
pub const fn largest(alignments: &[usize]) -> usize {
    let (mut largest, mut rest) = (1, alignments);
    while let [first, others @ ..] = rest {
        if *first > largest {
            largest = *first;
        }
        rest = others;
    }
    largest
}

/// The encodings of a variant record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariantForm {
    /// `HLAvariantRecord`: the alternative is padded to the largest boundary of any.
    Plain,
    /// `HLAextendableVariantRecord`: its length is padded to 4, and the alternative to 8.
    Extendable,
    /// `RPRextendedVariantRecord`: its length and the alternative follow without padding.
    RprExtended,
}

/// What decides where the alternative of a variant record starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Framing {
    /// The record's encoding.
    pub form: VariantForm,
    /// The largest boundary of any alternative.
    pub alternatives: usize,
}

impl Framing {
    /// The boundary of the whole record, given that of its discriminant.
    pub const fn alignment(self, discriminant: usize) -> usize {
        match self.form {
            VariantForm::Plain => largest(&[discriminant, self.alternatives]),
            VariantForm::Extendable => WIDEST,
            VariantForm::RprExtended => largest(&[discriminant, COUNT, self.alternatives]),
        }
    }

    /// The boundary of the alternative's length, where there is one.
    #[inline]
    pub const fn length_boundary(self) -> Option<usize> {
        match self.form {
            VariantForm::Plain => None,
            VariantForm::Extendable => Some(COUNT),
            VariantForm::RprExtended => Some(1),
        }
    }

    /// The boundary at which the alternative starts.
    #[inline]
    pub const fn alternative_boundary(self) -> usize {
        match self.form {
            VariantForm::Plain => self.alternatives,
            VariantForm::Extendable => WIDEST,
            VariantForm::RprExtended => 1,
        }
    }
}
