//! The OMT's closed vocabularies. Each displays as XML spells it.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One word of a closed vocabulary.
pub(crate) trait Keyword: Copy + 'static {
    const SPELLINGS: &[(&str, Self)];

    /// Ignores letter case, as files do.
    fn from_word(word: &str) -> Option<Self> {
        let mut spellings = Self::SPELLINGS.iter();
        spellings.find(|(spelling, _)| spelling.eq_ignore_ascii_case(word)).map(|found| found.1)
    }

    /// The cause to report when `word` is not in the vocabulary.
    fn refusal(property: &str, word: &str) -> String {
        let spellings: Vec<_> = Self::SPELLINGS.iter().map(|(spelling, _)| *spelling).collect();
        format!("{property} \"{word}\" is not one of {}", spellings.join(", "))
    }
}

/// Each table and edition has its own pair of words for yes and no.
impl Keyword for bool {
    const SPELLINGS: &[(&str, Self)] = &[
        ("true", true),
        ("false", false),
        ("Enabled", true),
        ("Disabled", false),
        ("Yes", true),
        ("No", false),
        ("1", true),
        ("0", false),
    ];
}

macro_rules! keywords {
    ($($(#[$doc:meta])* $name:ident { $($(#[$word_doc:meta])* $word:ident,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum $name {
            $($(#[$word_doc])* $word,)*
        }

        impl Keyword for $name {
            const SPELLINGS: &[(&str, Self)] = &[$((stringify!($word), Self::$word)),*];
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Debug::fmt(self, f)
            }
        }
    )*};
}

keywords! {
    /// The order in which messages are delivered.
    OrderType {
        /// As they arrive.
        Receive,
        /// By timestamp, between federates that manage time.
        TimeStamp,
    }

    /// What becomes of a resigning federate's objects and attributes.
    ResignAction {
        /// Its attributes become unowned.
        UnconditionallyDivestAttributes,
        /// The objects that it may delete are deleted.
        DeleteObjects,
        /// Its pending acquisitions are cancelled.
        CancelPendingOwnershipAcquisitions,
        /// Its objects are deleted, and its other attributes become unowned.
        DeleteObjectsThenDivest,
        /// Its acquisitions are cancelled, its objects deleted and its other attributes divested.
        CancelThenDeleteThenDivest,
        /// Nothing is done.
        NoAction,
    }

    /// Whether a class or attribute is published or subscribed.
    Sharing {
        /// Published only.
        Publish,
        /// Subscribed only.
        Subscribe,
        /// Both.
        PublishSubscribe,
        /// Neither.
        Neither,
    }

    /// How an attribute is updated.
    UpdateType {
        /// Once, and on request.
        Static,
        /// At regular intervals.
        Periodic,
        /// When a condition is met.
        Conditional,
    }

    /// Whether the ownership of an attribute moves.
    Ownership {
        /// It can be given away.
        Divest,
        /// It can be taken over.
        Acquire,
        /// Both.
        DivestAcquire,
        /// Neither.
        NoTransfer,
    }

    /// What a federate can do with a synchronization point.
    Capability {
        /// Register it.
        Register,
        /// Achieve it.
        Achieve,
        /// Both.
        RegisterAchieve,
        /// Neither.
        NoSynch,
    }

    /// The byte order of a basic datatype.
    Endian {
        /// Most significant byte first.
        Big,
        /// Least significant byte first.
        Little,
    }
}
