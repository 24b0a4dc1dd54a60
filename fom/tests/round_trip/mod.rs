//! What must hold for every datatype, on seeded random values and on damaged bytes.

use fastrand::Rng;
use fom::encoding::dynamic::{Layout, Value};

use crate::arbitrary;

pub fn check(layout: &Layout, seeds: u64) {
    for seed in 0..seeds {
        let rng = &mut Rng::with_seed(seed);
        let value = arbitrary::value(layout, rng);
        let case = format!("{:?} with seed {seed}", layout.name);
        let encode = |value| layout.to_bytes(value).unwrap_or_else(|it| panic!("{case}: {it}"));

        let bytes = encode(&value);
        assert!(layout.size.is_none_or(|size| size == bytes.len()), "size of {case}");
        let decoded = layout.from_bytes(&bytes).unwrap_or_else(|it| panic!("{case}: {it}"));
        assert!(same(&decoded, &value), "{case}: {value:?} came back as {decoded:?}");
        let through_json = serde_json::from_str(&serde_json::to_string(&decoded).unwrap()).unwrap();
        assert_eq!(encode(&through_json), bytes, "{case} through JSON");

        if let Some(cut) = rng.choice(0..bytes.len()) {
            let outcome = survives(layout, &bytes[..cut], &case);
            // Only padding after an empty last field may be missing from a value of fixed size.
            let data_is_cut = layout.size.is_some() && bytes[cut..].iter().any(|&byte| byte != 0);
            assert!(!(outcome && data_is_cut), "{case} was read from {cut} bytes");
            let mut garbled = bytes;
            garbled[cut] = [0, 0x7f, 0xff, rng.u8(..)][rng.usize(..4)];
            survives(layout, &garbled, &case);
        }
    }
}

/// Damaged bytes are refused at an offset inside them, or are some value. Returns which.
fn survives(layout: &Layout, bytes: &[u8], case: &str) -> bool {
    match layout.from_bytes(bytes) {
        Ok(value) => {
            let again = layout.to_bytes(&value).map(|bytes| layout.from_bytes(&bytes));
            // The bound of a cardinality holds only for what is sent.
            let is_too_long = matches!(&again, Err(it) if it.to_string().contains("be at most"));
            let is_same = matches!(&again, Ok(Ok(it)) if same(it, &value));
            assert!(is_same || is_too_long, "damaged {case}: {again:?}");
            true
        }
        Err(error) => {
            assert!(error.offset() <= bytes.len(), "damaged {case}: {error}");
            false
        }
    }
}

/// Equality, but a NaN is a NaN, and a 32-bit float may have dropped its needless digits.
fn same(decoded: &Value, given: &Value) -> bool {
    match (decoded, given) {
        (Value::Float(a), Value::Float(b)) => {
            (a.is_nan() && b.is_nan()) || a.to_bits() == b.to_bits() || f64::from(*a as f32) == *b
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        (Value::Record(a), Value::Record(b)) => {
            a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| same(a, b))
        }
        _ => decoded == given,
    }
}
