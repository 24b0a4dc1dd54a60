//! A federate behind address translation.

use std::{
    io,
    net::{Shutdown, SocketAddr, TcpListener, TcpStream},
    thread,
};

use super::*;

/// Passes one connection on to `rti`, which sees the relay's address and not the federate's.
fn relay(rti: SocketAddr) -> io::Result<SocketAddr> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let address = listener.local_addr()?;
    let forward = |mut from: &TcpStream, mut to: &TcpStream| {
        io::copy(&mut from, &mut to).and(to.shutdown(Shutdown::Write))
    };
    thread::spawn(move || {
        let (inside, outside) = (listener.accept()?.0, TcpStream::connect(rti)?);
        drop(listener);
        thread::scope(|scope| {
            scope.spawn(|| forward(&inside, &outside));
            forward(&outside, &inside)
        })
    });
    Ok(address)
}

#[apply(scenario)]
fn one_outgoing_connection_is_all_that_a_federate_needs(rti: &Rti) {
    let mut beside = rti.federation().member("beside")?;
    let mut behind = Actor::new("behind", blocking::Federate::connect(relay(rti.listen())?)?);
    behind.join_federation_execution("behind", "actor", Federation::NAME)?;

    for _ in 0..2 {
        let vehicle = watched_vehicle(&mut behind, &mut beside)?;
        for values in [[("Position", "reliable")], [("Glint", "best effort")]] {
            behind.update(vehicle, values)?;
            beside.hears([reflection(vehicle, values)]);
        }
        std::mem::swap(&mut behind, &mut beside);
    }
}
