//! Published models, which their licences keep out of this repository. `PARTITA_MODELS` names a
//! folder that holds them, with an `expected.json` that lists each set and what it must give.

mod arbitrary;
mod resaved;
mod rewritten;
mod round_trip;

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use fom::encoding::dynamic::Layouts;
use fom::omt::{DatatypeKind, Delivery, ObjectModel};
use fom::{Error, ErrorKind, Fom, MimEdition, Module};
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
struct Set {
    name: String,
    format: String,
    modules: Vec<String>,
    mim: Option<String>,
    loads: bool,
    #[serde(flatten)]
    expected: Value,
}

fn read(path: &str) -> Vec<u8> {
    let folder =
        std::env::var_os("PARTITA_MODELS").expect("PARTITA_MODELS names the models' folder");
    fs::read(PathBuf::from(folder).join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

fn sets(loads: bool) -> Vec<Set> {
    let mut sets: Vec<Set> = serde_json::from_slice(&read("expected.json")).unwrap();
    sets.retain(|set| set.loads == loads);
    assert!(!sets.is_empty());
    sets
}

impl Set {
    fn parse(&self, resave: impl Fn(Vec<u8>) -> Vec<u8>) -> Result<Vec<Module>, Error> {
        self.modules.iter().map(|path| Module::parse(path, &resave(read(path)))).collect()
    }

    fn merge(&self, modules: &[Module]) -> Result<Fom, Error> {
        Fom::merge(modules, modules.iter().find(|m| Some(m.name()) == self.mim.as_deref()))
    }

    fn load(&self) -> Result<Fom, Error> {
        self.merge(&self.parse(|bytes| bytes)?)
    }

    fn probes(&self, kind: &str) -> impl Iterator<Item = (&str, &str, bool)> {
        self.expected["probes"][format!("{kind}s")].as_array().unwrap().iter().map(move |probe| {
            let text = |key: &str| probe[key].as_str().unwrap();
            (text("class"), text(kind), probe["inherited"].as_bool().unwrap())
        })
    }
}

#[test]
#[ignore = "needs the published models in PARTITA_MODELS"]
fn each_set_gives_its_counts_and_probes() {
    for set in sets(true) {
        let modules = set.parse(|bytes| bytes).unwrap();
        let newest = modules.iter().map(Module::format).max().unwrap();
        assert_eq!(newest.to_string(), set.format, "{}", set.name);

        let fom = set.merge(&modules).unwrap();
        let fdd = fom.fdd();
        for (key, count) in serde_json::to_value(fdd.counts()).unwrap().as_object().unwrap() {
            assert_eq!(*count, set.expected[key], "{key} of {}", set.name);
        }
        for (class, name, inherited) in set.probes("attribute") {
            let class = fdd.object_class_handle(class).unwrap();
            let attribute = fdd.attribute(fdd.attribute_handle(class, name).unwrap()).unwrap();
            assert_eq!(attribute.class != class, inherited, "{name} in {}", set.name);
        }
        for (class, name, inherited) in set.probes("parameter") {
            let class = fdd.interaction_class_handle(class).unwrap();
            let parameter = fdd.parameter(fdd.parameter_handle(class, name).unwrap()).unwrap();
            assert_eq!(parameter.class != class, inherited, "{name} in {}", set.name);
        }
    }
}

#[test]
#[ignore = "needs the published models in PARTITA_MODELS"]
fn each_broken_set_is_refused_with_its_cause() {
    for set in sets(false) {
        let (kind, cause) = match set.name.as_str() {
            "invalid-xml" => (ErrorKind::Unreadable, "but `</interactionClass>` was found"),
            "invalid-parentheses" => (ErrorKind::Unreadable, "unbalanced parentheses"),
            "invalid-space" => {
                (ErrorKind::Invalid, ":14: \"aa\" names the routing space \"NoSuchSpace\"")
            }
            "invalid-merge" => (
                ErrorKind::Inconsistent,
                "2.xml:9: dimension \"Dimension1\": upper bound is 2 here but 1 at invalid-merge/Dimension1-1.xml:9",
            ),
            other => panic!("no cause is listed for {other}"),
        };
        let error = set.load().unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(cause), "{error}");
    }
}

#[test]
#[ignore = "needs the published models in PARTITA_MODELS"]
fn the_order_of_modules_makes_no_difference() {
    for set in sets(true) {
        let mut modules = set.parse(|bytes| bytes).unwrap();
        let expected = set.merge(&modules).unwrap();
        let reversed = modules.iter().rev().cloned().collect::<Vec<_>>();
        let mut orders = vec![reversed, [&modules[..], &modules[..]].concat()];
        let mut random = fastrand::Rng::with_seed(1516);
        for _ in 0..3 {
            random.shuffle(&mut modules);
            orders.push(modules.clone());
        }
        for modules in orders {
            let fom = set.merge(&modules).unwrap();
            assert!(fom.fdd() == expected.fdd() && fom.model() == expected.model(), "{modules:?}");
            assert_eq!(fom.warnings(), expected.warnings());
        }
    }
}

#[test]
#[ignore = "needs the published models in PARTITA_MODELS"]
fn encodings_and_prefixes_make_no_difference() {
    for set in sets(true) {
        let expected = set.load().unwrap();
        for (form, resave) in resaved::FORMS {
            let modules = set.parse(|bytes| resave(&String::from_utf8(bytes).unwrap())).unwrap();
            let fom = set.merge(&modules).unwrap();
            assert!(fom.fdd() == expected.fdd(), "{} as {form}", set.name);
            assert!(fom.model() == expected.model(), "{} as {form}", set.name);
        }
    }
}

#[test]
#[ignore = "needs the published models in PARTITA_MODELS"]
fn the_built_in_mim_agrees_with_both_published_ones() {
    for (edition, path) in [
        (MimEdition::Ieee2010, "mim-2010/HLAstandardMIM.xml"),
        (MimEdition::Ieee2025, "mim-2025/HLAstandardMIM-2025.xml"),
    ] {
        let published = Module::parse(path, &read(path)).unwrap();
        let (theirs, ours) = (structure(published.model()), structure(edition.model()));
        let differences: Vec<_> = theirs.symmetric_difference(&ours).collect();
        assert!(differences.is_empty(), "{path}: {differences:#?}");

        let with_it = Fom::merge(&[], Some(&published)).unwrap();
        assert_eq!(with_it.warnings(), []);
        assert!(with_it.fdd() == Fom::merge(&[], None).unwrap().fdd());
    }
}

/// One line for each definition, without places and prose.
fn structure(model: &ObjectModel) -> BTreeSet<String> {
    let travel = |delivery: &Delivery| {
        let Delivery { order, transportation, .. } = delivery.clone();
        (order.unwrap().value, transportation.unwrap().value)
    };
    let mut lines = Vec::new();
    for (path, class) in &model.object_classes {
        let of_attributes = class.attributes.values().flat_map(|a| a.delivery.dimensions.keys());
        let dimensions: BTreeSet<_> = class.dimensions.keys().chain(of_attributes).collect();
        lines.push(format!("{path} {:?} {dimensions:?}", class.sharing));
        for (name, a) in &class.attributes {
            let cells = (&a.datatype, a.update_type, a.ownership, travel(&a.delivery));
            lines.push(format!("{path} {name} {cells:?}"));
        }
    }
    for (path, class) in &model.interaction_classes {
        let cells = (class.sharing, travel(&class.delivery), class.delivery.dimensions.keys());
        lines.push(format!("{path} {cells:?}"));
        lines.extend(
            class.parameters.iter().map(|(name, p)| format!("{path} {name} {:?}", p.datatype)),
        );
    }
    for (name, dimension) in &model.dimensions {
        let bound = dimension.upper_bound.as_ref().map_or(u32::MAX, |bound| bound.value);
        let range = &dimension.default_range.as_ref().unwrap().value;
        lines.push(format!("{name} {:?} {bound} {range}", dimension.input_datatypes));
    }
    for (name, datatype) in &model.datatypes {
        let details = match &datatype.kind {
            DatatypeKind::Basic(basic) => format!("{:?}", (basic.bits, basic.endian)),
            DatatypeKind::Simple(simple) => format!("{:?}", simple.units),
            DatatypeKind::Enumerated(enumerated) => {
                let values = enumerated.enumerators.iter().map(|(name, e)| (name, &e.values));
                format!("{:?}", values.collect::<std::collections::BTreeMap<_, _>>())
            }
            DatatypeKind::FixedRecord(record) => {
                format!("{:?}", (&record.encoding, record.fields.keys()))
            }
            other => format!("{other:?}"),
        };
        lines.push(format!("{name} {:?} {details}", datatype.kind.components()));
    }
    lines.into_iter().collect()
}

#[test]
#[ignore = "needs the published models in $PARTITA_MODELS"]
fn every_merged_set_is_read_back_from_its_xml() {
    for set in sets(true) {
        rewritten::assert_reads_back(&set.load().unwrap(), &set.name);
    }
}

#[test]
#[ignore = "needs the published models in PARTITA_MODELS"]
fn random_values_of_every_datatype_come_back_as_they_went() {
    let mut refused = BTreeSet::new();
    for set in sets(true) {
        let fom = set.load().unwrap();
        let mut layouts = Layouts::new(fom.model());
        for name in fom.model().datatypes.keys() {
            match layouts.get(name) {
                Ok(layout) => round_trip::check(&layout, 24),
                Err(_) => _ = refused.insert(name.clone()),
            }
        }
    }
    // In the Restaurant example, the encoding of this one is a sentence of prose.
    assert_eq!(Vec::from_iter(refused), ["AddressBook"]);
}

#[test]
#[ignore = "needs the published models in PARTITA_MODELS"]
fn each_set_fits_itself_and_the_restaurant_som_shows_the_slips_of_its_fom() {
    let sets = sets(true);
    let misfits = |fom: &Set, som: &Set| {
        fom.load().unwrap().misfits(&som.parse(|bytes| bytes).unwrap()).unwrap()
    };
    sets.iter().for_each(|set| assert_eq!(misfits(set, set), [], "{}", set.name));

    let named = |name| sets.iter().find(|set| set.name == name).unwrap();
    assert_eq!(misfits(named("rpr2-modules"), named("rpr2-merged-2010")), []);
    let slips = misfits(named("restaurant-fom-2010"), named("restaurant-som-2010"));
    assert!(
        slips.iter().any(|it| it.cause.ends_with("did you mean \"TimlinessOk\"?")),
        "{slips:?}"
    );
}
