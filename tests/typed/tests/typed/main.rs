//! The generator and the typed services. Scenarios run on every link.

mod datatypes;
mod generator;
mod hostile;
mod interactions;
mod modules;
mod objects;
mod regions;
mod saves;
mod table;

/// What every scenario uses.
mod prelude {
    pub use federate_sdk::{Callback::*, Error::*, blocking::Federate, typed::*, *};
    pub use rti_tests::{FailsWith, Outcome, PATIENCE, Rti, apply, scenario};
    pub use rti_typed_tests::harbour::{self, *};

    pub const QUAY: Position = Position { east: 0.0, north: 0.0 };
    pub const OFFSHORE: Position = Position { east: 300.0, north: -4.5 };

    /// Joins one federate for each name.
    pub fn join<const N: usize>(rti: &Rti, names: [&str; N]) -> Outcome<[Federate; N]> {
        let mut members = Vec::new();
        for name in names {
            let mut federate = Federate::connect(rti.address())?;
            federate.create_or_join(&harbour::federation("Harbour"), name, "typed")?;
            members.push(federate);
        }
        Ok(members.try_into().expect("one for each name"))
    }

    /// All that `listener` has been told, once the RTI has handled all that `speaker` has sent.
    pub fn heard(speaker: &mut Federate, listener: &mut Federate) -> Outcome<Vec<Event>> {
        speaker.flush()?;
        listener.flush()?;
        Ok(listener.pending_events()?)
    }

    /// The same, applied to a table.
    pub fn catch_up<C: ObjectClass>(
        speaker: &mut Federate,
        listener: &mut Federate,
        table: &mut Objects<C>,
    ) -> Outcome {
        for event in heard(speaker, listener)? {
            listener.apply(table, &event)?;
        }
        Ok(())
    }

    /// The values of those events that are reflections of a `C`.
    pub fn reflections<C: ObjectClass>(events: &[Event]) -> Result<Vec<C>> {
        let reflections = events.iter().filter_map(|event| event.reflection::<C>().transpose());
        reflections.map(|reflection| Ok(reflection?.values)).collect()
    }

    /// Values of a class, as `set` leaves them.
    pub fn with<C: Default>(set: impl FnOnce(&mut C)) -> C {
        let mut values = C::default();
        set(&mut values);
        values
    }

    /// A ferry called Marta, whose values have not been sent.
    pub fn marta(owner: &mut Federate) -> Result<Object<Ferry>> {
        owner.publish::<Ferry>()?;
        let mut ferry = owner.register::<Ferry>()?;
        ferry.set_name("Marta");
        ferry.set_passengers(12);
        Ok(ferry)
    }
}
