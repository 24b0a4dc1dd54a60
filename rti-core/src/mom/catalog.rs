//! Where the standard MIM's definitions lie in a federation's object model, which has those of
//! both editions.

use fom::{
    MimEdition,
    omt::{Sharing, UpdateType},
};
use rti_protocol::{
    rules::{Owned, Publications},
    *,
};

const EDITIONS: [MimEdition; 2] = [MimEdition::Ieee2010, MimEdition::Ieee2025];
const FEDERATE: &str = "HLAobjectRoot.HLAmanager.HLAfederate";
const FEDERATION: &str = "HLAobjectRoot.HLAmanager.HLAfederation";
const BUILT_IN: &str = "every object model has the standard MIM";

#[derive(Debug)]
pub struct Catalog {
    /// Each class, with the attributes that the RTI owns: not those that a FOM has added.
    pub federate: (ObjectClassHandle, Owned),
    pub federation: (ObjectClassHandle, Owned),
    pub periodic: AttributeHandleSet,
    pub federate_dimension: DimensionHandle,
    pub service_dimension: DimensionHandle,
    pub service_report: InteractionClassHandle,
    /// By the number of an interaction class, the path of the standard one that the RTI takes it as.
    commands: Vec<Option<&'static str>>,
}

impl Catalog {
    pub fn new(fdd: &Fdd) -> Self {
        let class = |path| {
            let attributes = standard_attributes(fdd, path).map(|entry| entry.0);
            let attributes = attributes.chain([AttributeHandle::PRIVILEGE_TO_DELETE]);
            let owned =
                Publications::default().newly_owned(fdd, &attributes.collect::<HandleSet<_>>());
            (fdd.object_class_handle(path).expect(BUILT_IN), owned)
        };
        let periodic = standard_attributes(fdd, FEDERATE)
            .filter(|entry| entry.1 == Some(UpdateType::Periodic))
            .map(|entry| entry.0);
        // A superclass has a lower handle, so its entry is there for its subclasses to inherit.
        let mut commands = vec![None];
        for (_, class) in fdd.interaction_classes() {
            let inherited = class.parent.and_then(|parent| commands[parent.0 as usize]);
            commands.push(inherited.or_else(|| standard_command(&class.name)));
        }
        Self {
            federate: class(FEDERATE),
            federation: class(FEDERATION),
            periodic: periodic.collect(),
            federate_dimension: fdd.dimension_handle("HLAfederate").expect(BUILT_IN),
            service_dimension: fdd.dimension_handle("HLAserviceGroup").expect(BUILT_IN),
            service_report: Self::report(fdd, "HLAfederate", "HLAreportServiceInvocation"),
            commands,
        }
    }

    /// The standard report called `name`, about a `subject` of `HLAfederate` or `HLAfederation`.
    pub fn report(fdd: &Fdd, subject: &str, name: &str) -> InteractionClassHandle {
        let path = format!("HLAmanager.{subject}.HLAreport.{name}");
        fdd.interaction_class_handle(&path).expect(BUILT_IN)
    }

    /// If the RTI subscribes to `class`, the path of the standard class that it takes it as.
    #[inline]
    pub fn command(&self, class: InteractionClassHandle) -> Option<&'static str> {
        *self.commands.get(class.0 as usize)?
    }
}

fn standard_attributes(
    fdd: &Fdd,
    path: &str,
) -> impl Iterator<Item = (AttributeHandle, Option<UpdateType>)> {
    let class = fdd.object_class_handle(path).expect(BUILT_IN);
    let all = EDITIONS.map(|edition| &edition.model().object_classes[path].attributes);
    all.into_iter().flatten().map(move |(name, attribute)| {
        (fdd.attribute_handle(class, name).expect(BUILT_IN), attribute.update_type)
    })
}

fn standard_command(path: &str) -> Option<&'static str> {
    EDITIONS.iter().find_map(|edition| {
        let (path, class) = edition.model().interaction_classes.get_key_value(path)?;
        (class.sharing == Some(Sharing::Subscribe)).then_some(path.as_str())
    })
}
