//! Random values of any layout, with a taste for the extremes.

use fastrand::Rng;
use fom::encoding::dynamic::*;
use indexmap::IndexMap;

/// A value in the form that decoding gives, except that a 32-bit float has all its digits.
pub fn value(layout: &Layout, rng: &mut Rng) -> Value {
    counted(layout, None, rng)
}

fn counted(layout: &Layout, count: Option<usize>, rng: &mut Rng) -> Value {
    match &layout.shape {
        Shape::Alias(layout) => counted(layout, count, rng),
        Shape::Number(number) if number.kind == NumberKind::Float => float(*number, rng),
        Shape::Number(number) => Value::Integer(integer(*number, rng)),
        Shape::Boolean(_) | Shape::Enumeration(_) => named(layout, enumerator(layout, rng)),
        Shape::Character(charset) => Value::Text(character(*charset, rng).into()),
        Shape::Text(form) => Value::Text(text(*form, layout.most, rng)),
        Shape::Array(array) => {
            let length = match array.length {
                ArrayLength::Fixed(length) => length,
                _ => count.unwrap_or_else(|| rng.usize(..=layout.most.unwrap_or(3).min(3))),
            };
            if array.holds_octets() {
                return Value::Bytes((0..length).map(|_| rng.u8(..)).collect());
            }
            Value::Array((0..length).map(|_| value(&array.element, rng)).collect())
        }
        Shape::Padding(_) => Value::Nothing,
        Shape::Record(fields) => record(fields, rng),
        Shape::Variant(record) => variant(record, rng),
    }
}

fn integer(number: Number, rng: &mut Rng) -> i128 {
    let range = number.range();
    [*range.start(), *range.end(), 0, rng.i128(range.clone()), rng.i128(range)][rng.usize(..5)]
}

fn float(number: Number, rng: &mut Rng) -> Value {
    let any = match number.bytes {
        4 => f32::from_bits(rng.u32(..)).into(),
        _ => f64::from_bits(rng.u64(..)),
    };
    let special = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0, 1.0][rng.usize(..5)];
    Value::Float(if any.is_nan() || rng.u8(..4) == 0 { special } else { any })
}

/// Mostly a listed one.
fn enumerator(layout: &Layout, rng: &mut Rng) -> i128 {
    let Shape::Enumeration(enumeration) = &layout.shape else { return rng.i128(0..=1) };
    let listed = rng.choice(enumeration.enumerators.values()).filter(|_| rng.u8(..5) > 0);
    listed.copied().unwrap_or_else(|| integer(enumeration.representation, rng))
}

fn named(layout: &Layout, number: i128) -> Value {
    let Shape::Enumeration(enumeration) = &layout.shape else { return Value::Boolean(number == 1) };
    enumeration.name_of(number).map_or(Value::Integer(number), |name| Value::Text(name.into()))
}

fn character(charset: Charset, rng: &mut Rng) -> char {
    rng.char('\u{1}'..=if charset == Charset::Ascii { '\u{7f}' } else { '\u{ffff}' })
}

fn text(Text { charset, length }: Text, most: Option<usize>, rng: &mut Rng) -> String {
    let room = if let TextLength::Fixed(room) = length { room } else { most.unwrap_or(9).min(30) };
    let units = rng.usize(..=room);
    let pair = (charset == Charset::Unicode && units + 2 <= room && rng.bool()).then_some('😀');
    (0..units).map(|_| character(charset, rng)).chain(pair).collect()
}

fn record(fields: &[Field], rng: &mut Rng) -> Value {
    let has_counts = fields.iter().any(|field| field.count.is_some());
    let mut values = IndexMap::new();
    for field in fields.iter().filter(|field| !field.is_padding()) {
        let count = field.count.as_ref().map(|formula| formula.evaluate(&values));
        let value = match counted(&field.layout, count, rng) {
            // It may go into the length of a later field.
            Value::Integer(_) if has_counts && is_number(field) => Value::Integer(rng.i128(0..4)),
            value => value,
        };
        values.insert(field.name.clone(), value);
    }
    Value::Record(values)
}

fn is_number(field: &Field) -> bool {
    matches!(field.layout.underlying(), Shape::Number(_))
}

fn variant(record: &VariantRecord, rng: &mut Rng) -> Value {
    // Of a large enumeration, few values may have an alternative.
    let listed = rng.choice(&record.alternatives).and_then(|it| rng.choice(it.values.as_ref()?));
    let listed = listed.copied().filter(|_| rng.u8(..4) > 0);
    let number = listed.unwrap_or_else(|| enumerator(&record.discriminant, rng));

    let discriminant = (record.discriminant_name.clone(), named(&record.discriminant, number));
    let alternative = match record.chosen_by(number) {
        Some(Alternative { name, layout: Some(layout), .. }) => {
            Some((name.clone(), value(layout, rng)))
        }
        None if record.framing.length_boundary().is_some() && rng.bool() => {
            Some((Value::UNKNOWN_ALTERNATIVE.into(), Value::Bytes(vec![rng.u8(..); 3])))
        }
        _ => None,
    };
    Value::Record([discriminant].into_iter().chain(alternative).collect())
}
