//! From a model's datatype tables to layouts.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::sync::Arc;

use super::layout::widest;
use super::*;
use crate::diagnostic::printable;
use crate::encoding::{Framing, VariantForm};
use crate::fdd::missing;
use crate::limits::{DATATYPE_BYTES, DEPTH};
use crate::omt::{self, Cardinality, DatatypeKind, Encoding, Endian, ObjectModel, Selector};

type Result<T> = std::result::Result<T, LayoutError>;

/// A datatype that the model does not define well enough to encode.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct LayoutError(String);

/// The layouts of one model's datatypes. Each is resolved when it is first asked for, so a faulty
/// one matters only to those who use it.
#[derive(Debug)]
pub struct Layouts<'m> {
    model: &'m ObjectModel,
    resolved: HashMap<&'m str, Arc<Layout>>,
    /// The datatypes being resolved, outermost first.
    open: Vec<&'m str>,
}

impl<'m> Layouts<'m> {
    /// For the datatypes of a merged model.
    pub fn new(model: &'m ObjectModel) -> Self {
        Self { model, resolved: HashMap::new(), open: Vec::new() }
    }

    /// The layout of the datatype called `name`.
    pub fn get(&mut self, name: &str) -> Result<Arc<Layout>> {
        if let Some(layout) = self.resolved.get(name) {
            return Ok(layout.clone());
        }
        let datatypes = &self.model.datatypes;
        let Some((name, datatype)) = datatypes.get_key_value(name) else {
            let known = datatypes.keys().map(String::as_str);
            return Err(self.fault(missing("datatype", name, "the FOM", known)));
        };
        if self.open.contains(&name.as_str()) {
            return Err(self.fault(format_args!("it makes \"{name}\" contain itself")));
        }
        if self.open.len() == DEPTH {
            return Err(self.too_deep());
        }

        self.open.push(name);
        let shape = self.shape(name, &datatype.kind);
        let cardinality = match &datatype.kind {
            DatatypeKind::Array(array) => array.cardinality.first(),
            _ => None,
        };
        let layout =
            shape.and_then(|shape| self.within_limits(Layout::new(Some(name), shape, cardinality)));
        self.open.pop();
        self.resolved.insert(name, layout.clone()?);
        layout
    }

    fn within_limits(&self, layout: Layout) -> Result<Arc<Layout>> {
        match layout {
            Layout { depth, .. } if depth > DEPTH => Err(self.too_deep()),
            Layout { size, .. } if size > Some(DATATYPE_BYTES) => {
                Err(self.fault(format_args!("it is larger than {DATATYPE_BYTES} bytes")))
            }
            layout => Ok(Arc::new(layout)),
        }
    }

    fn shape(&mut self, name: &str, kind: &DatatypeKind) -> Result<Shape> {
        match (name, kind) {
            ("HLAASCIIchar", _) => Ok(Shape::Character(Charset::Ascii)),
            ("HLAunicodeChar", _) => Ok(Shape::Character(Charset::Unicode)),
            (_, DatatypeKind::Basic(basic)) => self.number(name, basic).map(Shape::Number),
            (
                _,
                DatatypeKind::Simple(omt::Simple { representation, .. })
                | DatatypeKind::Reference(omt::ObjectReference { representation, .. }),
            ) => self.part(representation, "its representation").map(Shape::Alias),
            (_, DatatypeKind::Enumerated(enumerated)) => self.enumeration(enumerated),
            (_, DatatypeKind::Array(array)) => self.array(array),
            (_, DatatypeKind::FixedRecord(record)) => self.record(record).map(Shape::Record),
            (_, DatatypeKind::VariantRecord(record)) => self.variant(record).map(Shape::Variant),
        }
    }

    /// The tables have no column for the kind of a number, so its name and its prose must tell.
    fn number(&self, name: &str, basic: &omt::Basic) -> Result<Number> {
        let prose = basic.interpretation.iter().chain(&basic.encoding);
        let text = prose.fold(name.to_owned(), |text, more| text + " " + more).to_lowercase();
        let text = text.replace("assigned", "").replace("designed", "");
        let says = |words: &[&str]| words.iter().any(|word| text.contains(word));
        let kind = if says(&["float", "754"]) {
            NumberKind::Float
        } else if says(&["unsigned"]) {
            NumberKind::Unsigned
        } else if says(&["signed", "complement", "[-"]) {
            NumberKind::Signed
        } else if says(&["octet", "uint", "[0,", "[0.."]) {
            NumberKind::Unsigned
        } else {
            NumberKind::Signed
        };
        let bytes = match (kind, basic.bits) {
            (_, Some(bits @ (32 | 64)))
            | (NumberKind::Signed | NumberKind::Unsigned, Some(bits @ (8 | 16))) => {
                bits as usize / 8
            }
            _ => {
                return Err(self.fault("it is no integer of 8 to 64 bits, nor a float of 32 or 64"));
            }
        };
        let endian = basic.endian.filter(|_| bytes > 1).unwrap_or(Endian::Big);
        Ok(Number { kind, bytes, endian })
    }

    fn enumeration(&mut self, enumerated: &omt::Enumerated) -> Result<Shape> {
        let carrier = self.part(&enumerated.representation, "its representation")?;
        let representation = (carrier.underlying().number())
            .filter(|number| number.kind != NumberKind::Float)
            .ok_or_else(|| self.fault("its representation is not an integer"))?;
        let enumerators: indexmap::IndexMap<_, _> = (enumerated.enumerators.iter())
            .filter_map(|(name, it)| Some((name.clone(), values(it, representation).next()?)))
            .collect();

        let enumeration = Enumeration { representation, enumerators };
        let means = |value, word| {
            let name = enumeration.name_of(value).unwrap_or_default();
            name.trim_start_matches("HLA").eq_ignore_ascii_case(word)
        };
        let is_boolean = enumerated.enumerators.len() == 2 && means(0, "false") && means(1, "true");
        Ok(if is_boolean {
            Shape::Boolean(representation)
        } else {
            Shape::Enumeration(enumeration)
        })
    }

    /// An array with several axes is an array of arrays, the last axis innermost.
    fn array(&mut self, array: &omt::Array) -> Result<Shape> {
        let element = self.part(&array.element, "its elements")?;
        let (outermost, inner) =
            array.cardinality.split_first().unwrap_or((&Cardinality::Dynamic, &[]));
        let row = inner.iter().rev().try_fold(element, |element, axis| {
            let shape = self.axis(element, axis, &array.encoding)?;
            self.within_limits(Layout::new(None, shape, Some(axis)))
        })?;
        self.axis(row, outermost, &array.encoding)
    }

    fn axis(
        &self,
        element: Arc<Layout>,
        cardinality: &Cardinality,
        encoding: &Option<Encoding>,
    ) -> Result<Shape> {
        let charset = match element.underlying() {
            Shape::Character(charset) => Some(*charset),
            _ => None,
        };
        let text = |charset, length| Ok(Shape::Text(Text { charset, length }));
        let length = match (encoding.as_ref().map(Encoding::name), cardinality) {
            (Some("HLAfixedArray") | None, Cardinality::Fixed(length)) => {
                ArrayLength::Fixed((*length).try_into().unwrap_or(usize::MAX))
            }
            (Some("HLAfixedArray"), _) => return Err(self.fault("it has no fixed cardinality")),
            (Some("HLAvariableArray") | None, _) => ArrayLength::Counted,
            (Some("RPRlengthlessArray"), _) => ArrayLength::Lengthless,
            (Some("RPRpaddingTo32Array"), _) => return Ok(Shape::Padding(4)),
            (Some("RPRpaddingTo64Array"), _) => return Ok(Shape::Padding(8)),
            (Some("RPRnullTerminatedArray"), _) if charset == Some(Charset::Ascii) => {
                return text(Charset::Ascii, TextLength::NullTerminated);
            }
            (Some(other), _) => return Err(self.unknown_encoding(other)),
        };
        match (charset, length) {
            (Some(charset), ArrayLength::Fixed(units)) => text(charset, TextLength::Fixed(units)),
            (Some(charset), ArrayLength::Counted) => text(charset, TextLength::Counted),
            _ => Ok(Shape::Array(Array { element, length })),
        }
    }

    fn record(&mut self, record: &omt::FixedRecord) -> Result<Vec<Field>> {
        if let Some(other) = record.encoding.as_ref().filter(|it| **it != Encoding::FixedRecord) {
            return Err(self.unknown_encoding(other.name()));
        }
        let mut fields = Vec::new();
        for (name, field) in &record.fields {
            let layout = self.part(&field.datatype, format_args!("field \"{name}\""))?;
            let count = match layout.underlying() {
                Shape::Array(Array { length: ArrayLength::Lengthless, .. }) => {
                    self.count(field, &fields)?
                }
                _ => None,
            };
            fields.push(Field { name: name.clone(), layout, count });
        }
        Ok(fields)
    }

    fn count(&self, field: &omt::Field, earlier: &[Field]) -> Result<Option<Formula>> {
        let labels = field.about.notes.iter().flat_map(|reference| &reference.labels);
        let mut notes = labels.filter_map(|label| self.model.notes.get(label)?.semantics.as_ref());
        let text = notes.find_map(|note| note.strip_prefix(Formula::PREFIX));
        let unclear = |text| self.fault(format_args!("the length \"{text}\" is not understood"));
        text.map(|text| Formula::parse(text, earlier).ok_or_else(|| unclear(text))).transpose()
    }

    fn variant(&mut self, record: &omt::VariantRecord) -> Result<VariantRecord> {
        let form = match record.encoding.as_ref().map(Encoding::name) {
            Some("HLAvariantRecord") | None => VariantForm::Plain,
            Some("HLAextendableVariantRecord") => VariantForm::Extendable,
            Some("RPRextendedVariantRecord") => VariantForm::RprExtended,
            Some(other) => return Err(self.unknown_encoding(other)),
        };
        let discriminant_name = record.discriminant.as_deref().unwrap_or("discriminant").to_owned();
        let mut discriminant = self.part(&record.discriminant_datatype, "its discriminant")?;
        while let Shape::Alias(representation) = &discriminant.shape {
            discriminant = representation.clone();
        }
        let (Shape::Enumeration(Enumeration { representation, .. })
        | Shape::Boolean(representation)) = discriminant.shape
        else {
            return Err(self.fault("its discriminant is not an enumeration"));
        };

        let (mut alternatives, mut taken) = (Vec::new(), HashSet::new());
        for (written, alternative) in &record.alternatives {
            let mut values =
                self.selected(&discriminant, representation, &alternative.selectors)?;
            // What an earlier alternative claims stays with it. `None` stands for `HLAother`.
            values.retain(|&value| taken.insert(value));
            if values.is_empty() {
                continue;
            }
            let name = alternative.name.as_ref().unwrap_or(written);
            alternatives.push(Alternative {
                name: if *name == discriminant_name { format!("{name}#2") } else { name.clone() },
                values: values.into_iter().collect(),
                layout: alternative.datatype.as_ref().map(|name| self.get(name)).transpose()?,
            });
        }
        let alignment = widest(alternatives.iter().flat_map(|alternative| &alternative.layout));
        let framing = Framing { form, alternatives: alignment };
        Ok(VariantRecord { discriminant_name, discriminant, framing, alternatives })
    }

    /// The values that `selectors` name. A range runs in the order of the enumeration's table.
    fn selected(
        &self,
        discriminant: &Layout,
        representation: Number,
        selectors: &[Selector],
    ) -> Result<Vec<Option<i128>>> {
        let name = discriminant.name.as_deref().unwrap_or_default();
        let DatatypeKind::Enumerated(omt::Enumerated { enumerators, .. }) =
            &self.model.datatypes[name].kind
        else {
            unreachable!("only an enumerated datatype resolves to an enumeration or a boolean");
        };
        let position = |enumerator: &String| {
            let known = enumerators.keys().map(String::as_str);
            let unknown = || missing("enumerator", enumerator, &format!("\"{name}\""), known);
            enumerators.get_index_of(enumerator).ok_or_else(|| self.fault(unknown()))
        };

        let mut selected = Vec::new();
        for selector in selectors {
            let (first, last) = match selector {
                Selector::Enumerator(only) => (position(only)?, position(only)?),
                Selector::Range(first, last) => (position(first)?, position(last)?),
                Selector::Other => {
                    selected.push(None);
                    continue;
                }
            };
            let range = enumerators[first.min(last)..=first.max(last)].values();
            selected.extend(range.flat_map(|it| values(it, representation)).map(Some));
        }
        Ok(selected)
    }

    fn part(&mut self, datatype: &Option<String>, role: impl Display) -> Result<Arc<Layout>> {
        match datatype {
            Some(name) => self.get(name),
            None => Err(self.fault(format_args!("no datatype is given for {role}"))),
        }
    }

    fn unknown_encoding(&self, encoding: &str) -> LayoutError {
        self.fault(format_args!("its encoding is not a known one: \"{encoding}\""))
    }

    fn too_deep(&self) -> LayoutError {
        self.fault(format_args!("datatypes are nested more than {DEPTH} deep"))
    }

    /// An error in the datatype being resolved.
    fn fault(&self, cause: impl Display) -> LayoutError {
        LayoutError(printable(&match self.open.last() {
            Some(&name) => {
                let place = &self.model.datatypes[name].about.place;
                format!("{place}: datatype \"{name}\": {cause}")
            }
            None => cause.to_string(),
        }))
    }
}

/// Those of an enumerator's values that can turn up on the wire.
fn values(enumerator: &omt::Enumerator, representation: Number) -> impl Iterator<Item = i128> {
    enumerator.values.iter().filter_map(move |value| match value {
        omt::EnumeratorValue::Integer(value) => representation.with_bits_of(*value),
        omt::EnumeratorValue::Text(_) => None,
    })
}
