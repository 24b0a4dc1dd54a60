//! Sending and receiving interactions, with either federate.

use std::{
    pin::pin,
    task::{Context, Waker},
};

use rti_tests::block_on;

use crate::prelude::*;

fn hail(words: &str) -> Hail {
    Hail { words: Some(words.into()) }
}

#[apply(scenario)]
fn an_interaction_answers_to_its_received_class_and_the_superclasses(rti: &Rti) {
    let [mut ferry, mut near, mut far] = join(rti, ["ferry", "near", "far"])?;
    near.subscribe::<Mayday>()?;
    far.subscribe::<Hail>()?;
    ferry.publish::<Mayday>()?;
    let mayday = Mayday { words: Some("fire".into()), position: Some(OFFSHORE) };
    ferry.send(&mayday)?;
    ferry.send_at(&Mayday::default(), 7)?;

    for (listener, expected) in [(&mut near, Some(mayday)), (&mut far, None)] {
        let [full, empty] = &heard(&mut ferry, listener)?[..] else { panic!("two events") };
        assert_eq!(full.interaction::<Mayday>()?.map(|it| it.values), expected);
        assert_eq!(full.interaction::<Hail>()?.unwrap().values, hail("fire"));
        let Interaction { values, delivery, target, .. } = empty.interaction::<Hail>()?.unwrap();
        assert_eq!((values.words, delivery.time(), target), (None, Some(7.0.into()), None));
    }
}

#[apply(scenario)]
fn a_directed_interaction_names_its_target(rti: &Rti) {
    let [mut owner, mut tower] = join(rti, ["owner", "tower"])?;
    let ferry = marta(&mut owner)?;
    let (ferries, hails) = (owner.handles::<Ferry>()?, owner.handles::<Hail>()?);
    owner.subscribe_object_class_directed_interactions(ferries.class(), [hails.class()])?;

    let (ferries, hails) = (tower.handles::<Ferry>()?, tower.handles::<Hail>()?);
    tower.subscribe::<Ferry>()?;
    tower.publish_object_class_directed_interactions(ferries.class(), [hails.class()])?;
    let target = heard(&mut owner, &mut tower)?[0].discovery::<Ferry>().unwrap().object;
    tower.send_directed_interaction(hails.class(), target, hails.encode(&hail("ahoy"))?, "")?;

    let event = heard(&mut tower, &mut owner)?.pop().unwrap();
    let received = event.interaction::<Hail>()?.unwrap();
    assert_eq!((received.values, received.target), (hail("ahoy"), Some(ferry.handle())));
}

#[apply(scenario)]
fn bad_bytes_spoil_only_their_own_event(rti: &Rti) {
    let [mut ferry, mut tower] = join(rti, ["ferry", "tower"])?;
    tower.subscribe::<Mayday>()?;
    ferry.publish::<Mayday>()?;
    let class = ferry.handles::<Mayday>()?.class();
    let position = ferry.get_parameter_handle(class, "Position")?;
    ferry.send_interaction(class, [(position, [0; 11])], "")?;
    ferry.send(&Mayday::default())?;

    let [bad, good] = &heard(&mut ferry, &mut tower)?[..] else { panic!("two events") };
    assert_eq!(
        bad.interaction::<Mayday>().fails_with(CouldNotDecode),
        r#"parameter "Position" of "HLAinteractionRoot.Hail.Mayday": north at byte 8: needs 8 bytes, with 3 left"#
    );
    assert_eq!(good.interaction::<Mayday>()?.unwrap().values, Mayday::default());
}

/// On the Federate Protocol, the first event of a class waits for a look-up.
#[apply(scenario)]
fn an_async_federate_loses_no_event_to_a_cancelled_call(rti: &Rti) {
    let [mut ferry] = join(rti, ["ferry"])?;
    ferry.publish::<Hail>()?;
    let listen = async {
        let mut tower = federate_sdk::Federate::connect(rti.address()).await?;
        tower.create_or_join(&harbour::federation("Harbour"), "tower", "typed").await?;
        tower.subscribe::<Hail>().await?;
        ["one", "two"].into_iter().try_for_each(|words| ferry.send(&hail(words)))?;
        ferry.flush()?;
        tower.flush().await?;

        let hasty = pin!(tower.next_event()).poll(&mut Context::from_waker(Waker::noop()));
        let mut events = match hasty {
            std::task::Poll::Ready(event) => vec![event?],
            std::task::Poll::Pending => Vec::new(),
        };
        // Spawning shows that the futures are `Send`.
        events.extend(tokio::spawn(async move { tower.pending_events().await }).await.unwrap()?);
        events.iter().map(|it| Ok(it.interaction()?.unwrap().values)).collect::<Result<Vec<Hail>>>()
    };
    assert_eq!(block_on(listen)?, [hail("one"), hail("two")]);
}
