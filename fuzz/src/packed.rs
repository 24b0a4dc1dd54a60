//! Changes MessagePack one value at a time. Most changes of its bytes would only break its syntax, or
//! land in the object model, which is the bulk of a file.

use fastrand::Rng;
use rmpv::Value;

/// libFuzzer's own change of the first so many bytes, which gives their new count.
type Plain = fn(&mut [u8], usize, usize) -> usize;

const NUMBERS: [u64; 9] = [0, 1, 2, 3, 9, 1 << 16, u32::MAX as u64, i64::MAX as u64, u64::MAX];

/// Changes the first `size` bytes of `data` into at most `most`, and gives their count.
pub fn mutate(data: &mut [u8], size: usize, most: usize, seed: u32, plain: Plain) -> usize {
    let (random, mut rest) = (&mut Rng::with_seed(seed.into()), &data[..size]);
    let mut values = Vec::from_iter(std::iter::from_fn(|| take(&mut rest)));
    if values.is_empty() || !rest.is_empty() || random.u8(..10) == 0 {
        return plain(data, size, most);
    }
    // A journal's checkpoint is its second value, and weighs as much as all its entries.
    match values.get_mut(1).filter(|_| random.bool()) {
        Some(checkpoint) => change(checkpoint, random, plain),
        None => change_among(&mut values, random, |it, random| change(it, random, plain)),
    }
    let bytes = encode(&values);
    if bytes.len() > most {
        return plain(data, size, most);
    }
    data[..bytes.len()].copy_from_slice(&bytes);
    bytes.len()
}

/// Takes one value off `bytes`.
pub fn take(bytes: &mut &[u8]) -> Option<Value> {
    rmpv::decode::read_value_with_max_depth(bytes, 200).ok()
}

/// The values, one after the other.
pub fn encode(values: &[Value]) -> Vec<u8> {
    let mut bytes = Vec::new();
    values.iter().for_each(|value| rmpv::encode::write_value(&mut bytes, value).unwrap());
    bytes
}

fn change(value: &mut Value, random: &mut Rng, plain: Plain) {
    let garble = |mut bytes: Vec<u8>| {
        let size = bytes.len();
        bytes.resize(size + 32, 0);
        let size = plain(&mut bytes, size, size + 32);
        bytes[..size].to_vec()
    };
    match value {
        _ if random.u8(..40) == 0 => *value = Value::Nil,
        Value::Array(items) if !items.is_empty() => {
            change_among(items, random, |it, random| change(it, random, plain))
        }
        Value::Map(fields) => change_among(fields, random, |(key, value), random| {
            change(if key.is_str() || random.bool() { value } else { key }, random, plain)
        }),
        // The engine's checkpoint is packed a second time.
        Value::Binary(bytes) => match take(&mut &bytes[..]).filter(Value::is_map) {
            Some(mut inner) => {
                change(&mut inner, random, plain);
                *bytes = encode(&[inner]);
            }
            None => *bytes = garble(std::mem::take(bytes)),
        },
        Value::String(text) => {
            *value = String::from_utf8_lossy(&garble(text.as_bytes().into())).into()
        }
        Value::Boolean(flag) => *flag = !*flag,
        Value::F64(number) => {
            *number = random.choice([f64::NAN, f64::INFINITY, -1.0, 0.0, 1e300]).unwrap()
        }
        Value::Array(items) => items.push(random.choice(NUMBERS).unwrap().into()),
        _ if random.bool() => *value = random.choice(NUMBERS).unwrap().into(),
        _ => *value = value.as_i64().unwrap_or(0).wrapping_add(random.i64(-2..3)).into(),
    }
}

fn change_among<T: Clone>(items: &mut Vec<T>, random: &mut Rng, change: impl Fn(&mut T, &mut Rng)) {
    let [Some(one), Some(other)] = [(); 2].map(|()| random.choice(0..items.len())) else { return };
    match random.u8(..24) {
        0 => drop(items.remove(one)),
        1 => items.insert(other, items[one].clone()),
        2 => items.swap(one, other),
        _ => change(&mut items[one], random),
    }
}
