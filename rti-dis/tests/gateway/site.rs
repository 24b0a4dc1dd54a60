//! An RTI, and gateways that each have a DIS network of one socket.

use std::{
    io::{BufRead, BufReader, Lines},
    net::{SocketAddr, UdpSocket},
    path::PathBuf,
    process::{Child, ChildStdout, Command, Stdio},
    time::{Duration, Instant},
};

use federate_sdk::EmbeddedRti;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

pub const PATIENCE: Duration = Duration::from_secs(30);
pub const FEDERATION: &str = "Range";

pub struct Rti {
    pub embedded: EmbeddedRti,
    pub address: SocketAddr,
    pub fom: PathBuf,
}

impl Rti {
    pub fn small() -> Self {
        Self::with(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/gateway/small.fed").into())
    }

    pub fn rpr() -> Self {
        let models = std::env::var("PARTITA_MODELS").expect("PARTITA_MODELS names the models");
        Self::with(PathBuf::from(models).join("rpr2-modules"))
    }

    fn with(fom: PathBuf) -> Self {
        let embedded = EmbeddedRti::start().unwrap();
        Self { address: embedded.listen("127.0.0.1:0").unwrap(), embedded, fom }
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rti-dis"));
        command.env("PARTITA_DIS_RTI", self.address.to_string()).args(["--federation", FEDERATION]);
        command
    }

    pub fn gateway(&self, listen: SocketAddr, send: SocketAddr, flags: &[&str]) -> Gateway {
        let mut command = self.command();
        command.args(["--listen", &listen.to_string(), "--send", &send.to_string()]);
        // Unless a test is about them, there are no heartbeats and no time-outs.
        command.envs([("PARTITA_DIS_HEARTBEAT", "1000"), ("PARTITA_DIS_TIMEOUT", "1000")]);
        command.args(flags).arg("--fom").arg(&self.fom);
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
        let line = output.next().expect("the gateway starts").unwrap();
        let address = line.strip_prefix("listening on ").unwrap().parse().unwrap();
        Gateway { child, output, address }
    }

    pub fn site(&self, flags: &[&str]) -> Site {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        let gateway = self.gateway(([127, 0, 0, 1], 0).into(), socket.local_addr().unwrap(), flags);
        Site { socket, gateway }
    }
}

pub struct Gateway {
    pub child: Child,
    output: Lines<BufReader<ChildStdout>>,
    pub address: SocketAddr,
}

impl Gateway {
    /// Ends it as an operator would, and gives its counts.
    pub fn stop(&mut self) -> Value {
        kill_process(Pid::from_child(&self.child), Signal::TERM).unwrap();
        let counts = serde_json::from_str(&self.output.next().unwrap().unwrap()).unwrap();
        assert!(self.child.wait().unwrap().success());
        counts
    }
}

impl Drop for Gateway {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub struct Site {
    pub socket: UdpSocket,
    pub gateway: Gateway,
}

impl Site {
    pub fn send(&self, datagram: &[u8]) {
        self.socket.send_to(datagram, self.gateway.address).unwrap();
    }

    pub fn hear(&self) -> Vec<u8> {
        let mut buffer = [0; 9000];
        self.socket.set_read_timeout(Some(PATIENCE)).unwrap();
        let length = self.socket.recv(&mut buffer).expect("a datagram");
        buffer[..length].into()
    }

    pub fn hear_until(&self, is_it: impl Fn(&[u8]) -> bool) -> Vec<u8> {
        let start = Instant::now();
        let heard = std::iter::repeat_with(|| self.hear());
        heard.take_while(|_| start.elapsed() < PATIENCE).find(|pdu| is_it(pdu)).expect("the PDU")
    }
}
