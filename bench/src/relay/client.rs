//! The workloads as the relay's clients run them, with the same checks and blocking calls.

use std::{io::Write, net::TcpStream};

use anyhow::{Result, bail};
use rustix::net::RecvFlags;

use super::{ADVANCE, HEADER, Input, TIMED, UNTIMED, append_frame};
use crate::{
    federate::Heard,
    measurement::{Measurement, Percentiles, now, time_passes},
    options::Options,
    payload::Payload,
    tether::{Note, Tether},
    workloads::{Sequence, Step, Workload},
};

/// How much a streaming sender gathers for one write.
const BATCH: usize = 64 << 10;

pub async fn take_part(
    address: &str,
    options: &Options,
    index: usize,
    tether: &Tether,
) -> Result<()> {
    let socket = TcpStream::connect(address)?;
    socket.set_nodelay(true)?;
    let payload = Payload::new(options.size as usize, index, options.federates());
    let mut client = Client { socket, input: Input::new(), output: Vec::new(), payload, sent: 0 };
    let _greeting = client.hear(None)?;

    let mut incoming = Sequence::sent_by(usize::from(index == 0));
    let (mut step, mut round_trips) = (Step::first(options.federates()), Vec::new());
    let pass = async |count| {
        round_trips.clear();
        let mut work = 0;
        for _ in 0..count {
            match (options.workload, index) {
                (Workload::Updates | Workload::Fanout, 0) => client.send(BATCH)?,
                (Workload::Updates | Workload::Fanout, _) => {
                    incoming.accept(client.hear(None)?)?;
                    work += 1;
                }
                (Workload::Pingpong, 0) => {
                    let start = now();
                    client.send(0)?;
                    incoming.accept(client.hear(None)?)?;
                    round_trips.push(now() - start);
                    work += 1;
                }
                (Workload::Pingpong, _) => {
                    incoming.accept(client.hear(None)?)?;
                    client.send(0)?;
                }
                (Workload::Lockstep, _) => {
                    client.advance(&mut step)?;
                    work += u64::from(index == 0);
                }
                _ => bail!("the bare relay does not have this workload"),
            }
        }
        client.flush()?;
        Ok(work)
    };
    let measurement = time_passes(options, tether, pass).await?;
    let latencies = Percentiles::of(round_trips);
    tether.report(Note::Measured(Measurement { latencies, ..measurement }))?;
    // Where federates resign, and destroy their federation.
    tether.barrier()?;
    tether.barrier()
}

struct Client {
    socket: TcpStream,
    input: Input,
    output: Vec<u8>,
    payload: Payload,
    sent: u64,
}

impl Client {
    /// Writes the next message once `batch` bytes have gathered.
    fn send(&mut self, batch: usize) -> Result<()> {
        append_frame(&mut self.output, UNTIMED, self.payload.numbered(self.sent));
        self.sent += 1;
        if self.output.len() >= batch { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        self.socket.write_all(&self.output)?;
        self.output.clear();
        Ok(())
    }

    fn advance(&mut self, step: &mut Step) -> Result<()> {
        append_frame(&mut self.output, TIMED, self.payload.numbered(step.number));
        append_frame(&mut self.output, ADVANCE, &[]);
        self.flush()?;
        while !step.accept(self.hear(Some(step.time()))?)? {}
        Ok(())
    }

    /// Frames carry no time, so they count as having `time`.
    fn hear(&mut self, time: Option<f64>) -> Result<Heard> {
        loop {
            match self.input.take() {
                Some((ADVANCE, _)) => return Ok(Heard::Grant(time.unwrap_or_default())),
                Some((_, frame)) => {
                    let value = &self.input.bytes[frame][HEADER..];
                    return Ok(Heard::Message(self.payload.read([((), value)].into_iter(), time)?));
                }
                None => self.input.fill(&self.socket, RecvFlags::empty())?,
            };
        }
    }
}
