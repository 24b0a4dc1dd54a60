//! The records and enumerations of `datatypes.xml`, derived.

use fom::encoding::*;

/// Also shows that the derive works from inside a macro, and with the module elsewhere.
macro_rules! derived {
    ($($item:item)*) => {$(
        #[derive(Debug, PartialEq, Encoding)]
        #[hla(crate = fom::encoding)]
        $item
    )*};
}

derived! {
    pub struct Empty;
    pub struct Rising { pub a: u8, pub b: bool, pub c: f64 }
    pub struct Falling { pub c: f64, pub b: bool, pub a: u8 }
    pub struct Pair<A: Encoding<Value = A>, B: Encoding<Value = B>> { pub a: A, pub b: B }

    pub struct Padded<const BYTES: usize>(
        #[hla(with = NullTerminatedString)] pub String,
        #[hla(with = PaddingTo<BYTES>)] pub (),
    );

    pub struct Harmonics {
        pub order: u64,
        #[hla(with = LengthlessArray<i16>, count = order * order + 1)]
        pub terms: Vec<i16>,
        pub last: u8,
    }

    pub struct Medley {
        #[hla(with = Boolean<u8>)] flag: bool,
        #[hla(with = LittleEndian<u16>)] word: u16,
        small: i8,
        #[hla(with = LittleEndian<f32>)] float: f32,
        #[hla(with = AsciiChar)] letter: char,
        glyph: char,
        #[hla(with = FixedAsciiString<3>)] code: String,
        #[hla(with = FixedUnicodeString<3>)] wide_code: String,
        grid: [[i16; 3]; 2],
        ranged: Ranged,
        short: RprShort,
        harmonics: Harmonics,
        wrapped: Pair<u8, Extendable>,
        #[hla(with = Vec<AsciiString>)] words: Vec<String>,
        #[hla(with = LengthlessArray<Pair<i32, u8>>)] rest: Vec<Pair<i32, u8>>,
    }

    #[hla(representation = u8)]
    pub enum Kind {
        #[hla(other)] Unlisted(u8),
        #[hla(when = 1)] One,
        #[hla(when = 2)] Two,
        #[hla(when = 9)] Nine,
        #[hla(when = 3)] Three,
    }

    #[hla(representation = i32)]
    pub enum Kind32 { One = 1 }

    #[hla(discriminant = Kind)]
    pub enum Choice {
        #[hla(when = Kind::One)] Number(i32),
        #[hla(when = Kind::Two)] Pair { a: u8, b: u8 },
        #[hla(other)] Nothing(Kind),
    }

    #[hla(discriminant = u8)]
    pub enum Ranged {
        #[hla(any_of = 1..=2 | 9)] Double(u8, f64),
        #[hla(other)] Octet(u8, u8),
    }

    #[hla(discriminant = Kind, extendable)]
    pub enum Extendable {
        #[hla(when = Kind::One)] Number(i32),
        #[hla(when = Kind::Two)] List(#[hla(with = LengthlessArray<i16>)] Vec<i16>),
        #[hla(other)] Unknown(Kind, #[hla(with = LengthlessArray<u8>)] Vec<u8>),
    }

    #[hla(discriminant = i64, extendable)]
    pub enum Extendable64 {
        #[hla(when = 1)] Number(i32),
        #[hla(other)] Skipped(i64),
    }

    #[hla(discriminant = Kind32, rpr_extended)]
    pub enum RprExtended {
        #[hla(when = Kind32::One)] Number(i32),
    }

    #[hla(discriminant = Boolean<u8>, rpr_extended)]
    pub enum RprShort {
        #[hla(when = true)] Record(Pair<u8, f64>),
        #[hla(when = false)] Unknown(#[hla(with = LengthlessArray<u8>)] Vec<u8>),
    }
}
