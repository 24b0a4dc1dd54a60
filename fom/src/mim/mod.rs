//! The built-in MIM, read from the table in `standard.txt`.

use std::sync::LazyLock;

use crate::merge::union::Union;
use crate::omt::*;
use crate::{Format, Module, Place, write};

/// The editions that have a standard MIM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MimEdition {
    /// IEEE 1516-2010.
    Ieee2010,
    /// IEEE 1516-2025.
    Ieee2025,
}

use MimEdition::{Ieee2010, Ieee2025};

impl MimEdition {
    /// The edition of a federation that is created with `mim`, or with none.
    pub(crate) fn of(mim: Option<&Module>) -> Self {
        if mim.is_some_and(|mim| mim.format() < Format::Ieee2025) { Ieee2010 } else { Ieee2025 }
    }

    /// The names and structure of this edition's MIM alone. A [`Fom`](crate::Fom) has those of both.
    pub fn model(self) -> &'static ObjectModel {
        static MODELS: [LazyLock<ObjectModel>; 2] =
            [LazyLock::new(|| build(Ieee2010)), LazyLock::new(|| build(Ieee2025))];
        &MODELS[self as usize]
    }
}

/// Every name of either edition. Where they define one differently, `preferred` decides.
pub(crate) fn both_editions(preferred: MimEdition) -> &'static ObjectModel {
    static MODELS: [LazyLock<ObjectModel>; 2] =
        [LazyLock::new(|| unite(Ieee2010, Ieee2025)), LazyLock::new(|| unite(Ieee2025, Ieee2010))];
    &MODELS[preferred as usize]
}

/// What a federation has for a MIM if it is given none.
pub(crate) fn xml() -> &'static str {
    static XML: LazyLock<String> =
        LazyLock::new(|| write::document("HLAstandardMIM", both_editions(Ieee2025), None));
    &XML
}

/// Whether the editions disagree on the datatype `name`.
pub(crate) fn varies_by_edition(name: &str) -> bool {
    let [old, new] = [Ieee2010, Ieee2025].map(|edition| edition.model().datatypes.get(name));
    old.zip(new).is_some_and(|(old, new)| old != new)
}

fn unite(first: MimEdition, second: MimEdition) -> ObjectModel {
    let mut model = first.model().clone();
    Union::default().model(&mut model, second.model()).expect("the MIM conflicts with nothing");
    model
}

/// A row of the table, with the rows that belong to it.
struct Row {
    cells: Vec<&'static str>,
    parts: Vec<Row>,
}

fn rows(edition: MimEdition) -> Vec<Row> {
    let foreign = if edition == Ieee2010 { "@2025" } else { "@2010" };
    let pick = |cell: &'static str| match cell.split_once('|') {
        Some((new, old)) => [old, new][edition as usize],
        None => cell,
    };
    let mut top: Vec<Row> = Vec::new();
    let mut skipped_depth = None;
    for line in
        include_str!("standard.txt").lines().filter(|l| !l.is_empty() && !l.starts_with('#'))
    {
        let depth = (line.len() - line.trim_start().len()) / 2;
        skipped_depth = skipped_depth.filter(|&skipped| depth > skipped);
        skipped_depth = skipped_depth.or(line.ends_with(foreign).then_some(depth));
        if skipped_depth.is_some() {
            continue;
        }
        let cells = line.split_whitespace().filter(|c| !c.starts_with('@')).map(pick).collect();
        let siblings =
            (0..depth).fold(&mut top, |rows, _| &mut rows.last_mut().expect("a row above").parts);
        siblings.push(Row { cells, parts: Vec::new() });
    }
    top
}

fn build(edition: MimEdition) -> ObjectModel {
    let mut model = ObjectModel::default();
    for (name, reliable) in [(RELIABLE, true), (BEST_EFFORT, false)] {
        let transportation = Transportation { about: about(), reliable: stated(reliable) };
        model.transportations.insert(name.into(), transportation);
    }
    for row in rows(edition) {
        let name = row.name();
        match row.cells[0] {
            "object" => add_object_class(&mut model, name, &row),
            "interaction" => add_interaction_class(&mut model, name, &row),
            "dimension" => drop(model.dimensions.insert(name, dimension(&row))),
            _ => drop(
                model.datatypes.insert(name, Datatype { about: about(), kind: datatype(&row) }),
            ),
        }
    }
    model
}

fn add_object_class(model: &mut ObjectModel, path: String, row: &Row) {
    let attributes = row.table("attribute", |row| Attribute {
        datatype: row.text(2),
        update_type: row.keyword(3),
        ownership: Some(if path == OBJECT_ROOT {
            Ownership::DivestAcquire
        } else {
            Ownership::NoTransfer
        }),
        ..Attribute::new(about(), delivery(&path, Table::new()))
    });
    let class = ObjectClass {
        sharing: row.keyword(2),
        dimensions: row.dimensions(),
        attributes,
        ..ObjectClass::new(about())
    };
    model.object_classes.insert(path.clone(), class);
    for subclass in row.parts("object") {
        add_object_class(model, format!("{path}.{}", subclass.name()), subclass);
    }
}

fn add_interaction_class(model: &mut ObjectModel, path: String, row: &Row) {
    let class = InteractionClass {
        about: about(),
        sharing: row.keyword(2),
        delivery: delivery(&path, row.dimensions()),
        parameters: row
            .table("parameter", |row| Parameter { about: about(), datatype: row.text(2) }),
    };
    model.interaction_classes.insert(path.clone(), class);
    for subclass in row.parts("interaction") {
        add_interaction_class(model, format!("{path}.{}", subclass.name()), subclass);
    }
}

/// All of the MIM is reliable, and only its roots are in timestamp order.
fn delivery(class: &str, dimensions: Table<Place>) -> Delivery {
    let order = if class.contains('.') { OrderType::Receive } else { OrderType::TimeStamp };
    Delivery { order: stated(order), transportation: stated(RELIABLE.to_owned()), dimensions }
}

fn dimension(row: &Row) -> Dimension {
    Dimension {
        input_datatypes: row.text(2).into_iter().collect(),
        upper_bound: stated(row.number(3).unwrap_or(u32::MAX)),
        default_range: stated(DefaultRange::Excluded),
        ..Dimension::new(about())
    }
}

fn datatype(row: &Row) -> DatatypeKind {
    match row.cells[0] {
        "basic" => DatatypeKind::Basic(Basic {
            bits: row.number(2),
            endian: row.keyword(3),
            ..Basic::default()
        }),
        "simple" => DatatypeKind::Simple(Simple {
            representation: row.text(2),
            units: row.text(3),
            ..Simple::default()
        }),
        "reference" => DatatypeKind::Reference(ObjectReference {
            representation: row.text(2),
            class: row.text(3),
            attribute: row.text(4),
        }),
        "enumerated" => DatatypeKind::Enumerated(Enumerated {
            representation: row.text(2),
            enumerators: row.table("enumerator", |row| Enumerator {
                about: about(),
                values: row.number(2).map(EnumeratorValue::Integer).into_iter().collect(),
            }),
        }),
        "array" => {
            let (cardinality, encoding) = match row.number(3) {
                Some(length) => (Cardinality::Fixed(length), Encoding::FixedArray),
                None => (Cardinality::Dynamic, Encoding::VariableArray),
            };
            DatatypeKind::Array(Array {
                element: row.text(2),
                cardinality: vec![cardinality],
                encoding: Some(encoding),
            })
        }
        "record" => DatatypeKind::FixedRecord(FixedRecord {
            encoding: Some(Encoding::FixedRecord),
            fields: row.table("field", |row| Field { about: about(), datatype: row.text(2) }),
        }),
        kind => unreachable!("the MIM table has a row of kind {kind}"),
    }
}

impl Row {
    fn name(&self) -> String {
        self.cells[1].to_owned()
    }

    fn text(&self, column: usize) -> Option<String> {
        self.cells.get(column).map(|&cell| cell.to_owned())
    }

    fn number<T: std::str::FromStr>(&self, column: usize) -> Option<T> {
        self.cells.get(column)?.parse().ok()
    }

    fn keyword<K: Keyword>(&self, column: usize) -> Option<K> {
        K::from_word(self.cells[column])
    }

    fn dimensions(&self) -> Table<Place> {
        self.cells[3..].iter().map(|&name| (name.to_owned(), place())).collect()
    }

    fn parts(&self, kind: &str) -> impl Iterator<Item = &Row> {
        self.parts.iter().filter(move |row| row.cells[0] == kind)
    }

    fn table<T>(&self, kind: &str, definition: impl Fn(&Row) -> T) -> Table<T> {
        self.parts(kind).map(|row| (row.name(), definition(row))).collect()
    }
}

fn place() -> Place {
    static PLACE: LazyLock<Place> = LazyLock::new(|| Place::start_of("the standard MIM").at(0));
    PLACE.clone()
}

fn about() -> About {
    About::at(place())
}

fn stated<T>(value: T) -> Option<Stated<T>> {
    Some(Stated { value, place: place() })
}
