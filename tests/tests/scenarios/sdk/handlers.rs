//! Taking callbacks: as a stream, as an iterator and through handlers.

use std::time::Duration;

use futures_util::{FutureExt, StreamExt, TryStreamExt};

use crate::{prelude::*, traffic::*};

/// Sends every interaction back, and tries what a handler may not do.
#[derive(Default)]
struct Echo {
    heard: Vec<Tag>,
}

struct Deaf;
impl Handler for Deaf {}
impl blocking::Handler for Deaf {}

const NOW: Duration = Duration::ZERO;

impl blocking::Handler for Echo {
    fn receive_interaction(
        &mut self,
        federate: &mut blocking::Federate,
        class: InteractionClassHandle,
        values: ParameterValues,
        tag: Tag,
        _: Delivery,
    ) -> Result<()> {
        for refused in [
            federate.join_federation_execution("echo", "echo", "Other").map(drop),
            federate.resign_federation_execution(NoAction),
            federate.disconnect(),
            federate.evoke_callback(&mut Deaf, NOW).map(drop),
            federate.evoke_multiple_callbacks(&mut Deaf, NOW, NOW).map(drop),
            federate.next_callback().map(drop),
        ] {
            refused.fails_with(CallNotAllowedFromWithinCallback);
        }
        self.heard.push(tag.clone());
        federate.send_interaction(class, values, tag)?;
        federate.flush()
    }
}

impl Handler for Echo {
    async fn receive_interaction(
        &mut self,
        federate: &mut Federate,
        class: InteractionClassHandle,
        values: ParameterValues,
        tag: Tag,
        _: Delivery,
    ) -> Result<()> {
        federate
            .resign_federation_execution(NoAction)
            .await
            .fails_with(CallNotAllowedFromWithinCallback);
        federate.evoke_callback(&mut Deaf, NOW).await.fails_with(CallNotAllowedFromWithinCallback);
        self.heard.push(tag.clone());
        federate.send_interaction(class, values, tag).await?;
        federate.flush().await
    }
}

fn send_three(sender: &mut Actor) -> Outcome {
    Series::new("Note", 1)?.send(sender, 3)?;
    Ok(sender.flush()?)
}

fn chatting(rti: &Rti) -> Federation<'_> {
    rti.federation().exchanging(["Note"])
}

#[apply(scenario)]
fn a_blocking_handler_takes_callbacks_one_at_a_time_and_may_call_services(rti: &Rti) {
    let [mut a, mut b] = chatting(rti).join(["a", "b"])?;
    let mut echo = Echo::default();
    assert!(!b.evoke_callback(&mut echo, NOW)?);
    send_three(&mut a)?;
    assert!(b.evoke_callback(&mut echo, PATIENCE)?);
    assert_eq!(echo.heard.len(), 1);
    assert!(!b.evoke_multiple_callbacks(&mut echo, NOW, PATIENCE)?);
    hears_series(&mut a, 3);
    b.resign_federation_execution(NoAction)?;
}

#[apply(scenario)]
fn an_async_handler_takes_callbacks_one_at_a_time_and_may_call_services(rti: &Rti) {
    let mut a = chatting(rti).member("a")?;
    block_on(async {
        let (mut b, mut echo) = (async_member(rti, "b").await?, Echo::default());
        send_three(&mut a)?;
        assert!(b.evoke_callback(&mut echo, PATIENCE).await?);
        assert_eq!(echo.heard.len(), 1);
        assert!(!b.evoke_multiple_callbacks(&mut echo, NOW, PATIENCE).await?);
        Outcome::Ok(b.resign_federation_execution(NoAction).await?)
    })?;
    hears_series(&mut a, 3);
}

#[apply(scenario)]
fn a_handlers_error_comes_out_of_the_evoke_method(rti: &Rti) {
    let [mut a, mut b] = chatting(rti).join(["a", "b"])?;
    let note = b.get_interaction_class_handle("Note")?;
    b.unpublish_interaction_class(note)?;
    send_three(&mut a)?;
    b.evoke_multiple_callbacks(&mut Echo::default(), PATIENCE, PATIENCE)
        .fails_with(InteractionClassNotPublished);
    assert_eq!(Vec::from_iter(b.heard().iter().map(number)), [1, 2]);
}

#[apply(scenario)]
fn a_handler_that_is_cancelled_no_longer_counts_as_running(rti: &Rti) {
    struct Stuck;
    impl Handler for Stuck {
        async fn object_instance_name_reservation_succeeded(
            &mut self,
            _: &mut Federate,
            _: String,
        ) -> Result<()> {
            std::future::pending().await
        }
    }
    block_on(async {
        let mut a = async_member(rti, "a").await?;
        a.reserve_object_instance_name("Lark").await?;
        a.flush().await?;
        assert_eq!(a.evoke_callback(&mut Stuck, NOW).now_or_never(), None);
        a.resign_federation_execution(NoAction).await
    })?;
}

#[apply(scenario)]
fn disabling_callbacks_postpones_them_and_loses_none(rti: &Rti) {
    let [mut a, mut b] = chatting(rti).join(["a", "b"])?;
    let mut echo = Echo::default();
    b.disable_callbacks();
    send_three(&mut a)?;
    b.flush()?;
    b.evoke_multiple_callbacks(&mut echo, NOW, PATIENCE)?;
    assert_eq!(echo.heard, []);
    b.enable_callbacks();
    b.evoke_multiple_callbacks(&mut echo, NOW, PATIENCE)?;
    hears_series(&mut a, 3);
}

#[apply(scenario)]
fn callbacks_come_as_a_stream_and_as_an_iterator(rti: &Rti) {
    let [mut a, mut b] = chatting(rti).join(["a", "b"])?;
    block_on(async {
        let mut c = async_member(rti, "c").await?;
        assert_eq!(c.callbacks().next().now_or_never(), None);
        send_three(&mut a)?;
        let streamed: Vec<_> = c.callbacks().take(3).map_ok(|it| number(&it)).try_collect().await?;
        assert_eq!(streamed, [0, 1, 2]);
        Outcome::Ok(())
    })?;
    let iterated = b.callbacks().take(3).collect::<Result<Vec<_>>>()?;
    assert_eq!(Vec::from_iter(iterated.iter().map(number)), [0, 1, 2]);
}

#[apply(scenario)]
fn a_federate_can_run_as_a_task_of_its_own(rti: &Rti) {
    let (mut a, address) = (chatting(rti).member("a")?, rti.address());
    let spec = rti.federation().spec();
    // Spawning takes only futures that are `Send`.
    let task = async move {
        let mut b = Federate::connect(address).await?;
        b.create_or_join(&spec, "b", "task").await?;
        b.wait_for_federates(["a"], PATIENCE).await?;
        b.become_regulating(1, PATIENCE).await?;
        b.become_constrained(PATIENCE).await?;
        b.advance_to(1, PATIENCE).await?;
        let note = b.get_interaction_class_handle("Note").await?;
        b.publish_interaction_class(note).await?;
        b.send_interaction(note, ParameterValues::default(), "").await?;
        b.list_federation_executions().await?;
        b.callbacks().try_next().await?;
        b.evoke_callback(&mut Echo::default(), NOW).await?;
        b.synchronize("end", NOW).await.fails_with(TimedOut);
        b.resign_federation_execution(NoAction).await
    };
    block_on(async { tokio::spawn(task).await })??;
    a.hears([interaction("Note"), like!(AnnounceSynchronizationPoint { .. })]);
}
