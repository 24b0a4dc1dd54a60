//! The limits on what a connection brings.

use std::{
    io::{Cursor, ErrorKind, Read, Write},
    net::TcpStream,
    time::{Duration, Instant},
};

use bytes::BytesMut;
use federate_sdk::{Error::*, *};
use fom::limits::MODULE_BYTES;
use rti_protocol::{
    fedpro::Frame,
    wire::{FederateCodec, GREETING, MAX_FRAME, MAX_RTI_FRAME, RtiCodec, WireError},
};
use rti_tests::*;
use tokio_util::codec::Decoder;
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::capped;

#[test]
fn a_payload() {
    // The sender, the RTI and the receiver all count, and their buffers grow by doubling.
    capped(1536, || {
        for link in [Link::TCP, Link::FEDPRO] {
            let rti = Rti::start(link, |_| {});
            let [mut a, mut b] = rti.federation().exchanging(["Note"]).join(["a", "b"])?;
            let note = a.get_interaction_class_handle("Note")?;
            let mut send =
                |size| a.send_interaction(note, ParameterValues::default(), vec![0; size]);
            assert!(send(MAX_PAYLOAD + 1).fails_with(RTIinternalError).contains("128 MiB"));
            send(MAX_PAYLOAD)?;
            let heard = b.next_callback_within(PATIENCE)?;
            assert!(
                matches!(heard, Some(Callback::ReceiveInteraction { tag, .. }) if tag.len() == MAX_PAYLOAD)
            );
        }
        Ok(())
    })
}

#[test]
fn a_frame_is_judged_by_its_header_and_no_room_is_made_for_it() {
    capped(64, || {
        let header = |size: usize| BytesMut::from(&(size as u32).to_le_bytes()[..]);
        let outcomes = |more| {
            [
                FederateCodec.decode(&mut header(MAX_FRAME + more)).map(drop),
                RtiCodec.decode(&mut header(MAX_RTI_FRAME + more)).map(drop),
                Frame::peek(&((MAX_FRAME + more) as u32).to_be_bytes(), MAX_FRAME).map(drop),
            ]
        };
        assert!(outcomes(0).iter().all(|it| it.is_ok()));
        assert!(outcomes(1).iter().all(|it| matches!(it, Err(WireError::TooLarge { .. }))));
        Ok(())
    })
}

#[test]
fn the_unzipped_size_of_a_module_and_of_a_call() {
    capped(512, || {
        let zipped = |size: usize| -> Outcome<FomModule> {
            let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
            zip.start_file("m.fed", SimpleFileOptions::default().compression_level(Some(1)))?;
            zip.write_all(("(FED)".to_owned() + &" ".repeat(size - 5)).as_bytes())?;
            let content = zip.finish()?.into_inner();
            Ok(FomModule { form: ModuleForm::Zip, ..FomModule::new("", content) })
        };
        let rti = Rti::start(Link::FEDPRO, |_| {});
        let full = vec![zipped(MODULE_BYTES)?; MAX_PAYLOAD / MODULE_BYTES];
        let one_more = [&full[1..], &[zipped(MODULE_BYTES - 4)?, zipped(5)?]].concat();
        for modules in [vec![zipped(MODULE_BYTES + 1)?], one_more] {
            let cause = rti.federation_of(modules).member("a").fails_with(ErrorReadingFOM);
            assert!(cause.contains("over the limit"), "{cause}");
        }
        rti.federation_of(full).member("a")?;
        Ok(())
    })
}

/// It mostly waits, so it runs beside the others. The timeouts of its reads cap its time.
#[test]
fn a_greeting_may_take_ten_seconds() -> Outcome {
    let rti = Rti::start(Link::TCP, |_| {});
    let (address, start) = (rti.listen(), Instant::now());
    let (mut slow, mut silent) = (TcpStream::connect(address)?, TcpStream::connect(address)?);
    silent.set_read_timeout(Some(Duration::from_secs(8)))?;
    let waited = silent.read(&mut [0]).unwrap_err().kind();
    assert!(matches!(waited, ErrorKind::WouldBlock | ErrorKind::TimedOut));
    slow.write_all(&GREETING)?;
    slow.set_read_timeout(Some(PATIENCE)).and(slow.read_exact(&mut [0]))?;
    assert_eq!(silent.read(&mut [0])?, 0);
    assert!(start.elapsed() >= Duration::from_secs(10));
    Ok(())
}
