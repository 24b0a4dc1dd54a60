//! A daemon that serves one run, on loopback.

use std::{
    io::{self, BufRead, BufReader},
    net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream},
    path::Path,
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};

const TIME_TO_START: Duration = Duration::from_secs(20);

pub struct Daemon {
    process: Process,
    pub address: SocketAddr,
    /// What else it prints.
    lines: Receiver<String>,
}

/// Dropping it kills the process and waits for it.
struct Process(Child);

impl Daemon {
    /// Starts a daemon that picks its port, and prints `listen ADDRESS` once it is ready.
    pub fn announcing(command: &mut Command) -> Result<Self> {
        let mut process = Process(command.stdout(Stdio::piped()).spawn()?);
        let output = BufReader::new(process.0.stdout.take().expect("it is piped"));
        let (post, lines) = mpsc::channel();
        thread::spawn(move || {
            output.lines().map_while(Result::ok).for_each(|line| drop(post.send(line)));
        });
        Ok(Self { process, address: announced(&lines, "listen ")?, lines })
    }

    /// The address that Partita's daemon prints next.
    pub fn admin(&self) -> Result<SocketAddr> {
        announced(&self.lines, "admin ")
    }

    /// Starts a daemon that takes its address as its last argument, and says nothing.
    pub fn silent(command: &mut Command) -> Result<Self> {
        let address = free_port()?.local_addr()?;
        Self::at(address, command.arg(address.to_string()))
    }

    /// Starts a cluster of NATS servers that store in `folder`, and gives their URLs too.
    pub fn nats(
        command: impl Fn() -> Result<Command>,
        count: usize,
        folder: &Path,
    ) -> Result<(Vec<Self>, Vec<String>)> {
        // All are held at once, so that they differ.
        let ports = (0..2 * count).map(|_| free_port()).collect::<io::Result<Vec<_>>>()?;
        let ports = ports.into_iter().map(|it| it.local_addr()).collect::<io::Result<Vec<_>>>()?;
        let urls = Vec::from_iter(ports.iter().map(|address| format!("nats://{address}")));
        let (clients, routes) = urls.split_at(count);
        let start = |index: usize| {
            let (mut server, name) = (command()?, format!("nats-{index}"));
            server.args(["--jetstream", "--name", &name, "--addr", "127.0.0.1", "--port"]);
            server.arg(ports[index].port().to_string()).arg("--store_dir").arg(folder.join(&name));
            server.arg("--log").arg(folder.join(name + ".log"));
            if count > 1 {
                server.args(["--cluster_name", "bench", "--cluster", &routes[index]]);
                server.args(["--routes", &routes.join(",")]);
            }
            Self::at(ports[index], &mut server).context("NATS did not start")
        };
        Ok(((0..count).map(start).collect::<Result<_>>()?, clients.to_vec()))
    }

    fn at(address: SocketAddr, command: &mut Command) -> Result<Self> {
        let mut process = Process(command.stdout(io::stderr()).spawn()?);
        let deadline = Instant::now() + TIME_TO_START;
        loop {
            thread::sleep(Duration::from_millis(10));
            if let Some(status) = process.0.try_wait()? {
                bail!("the daemon ended with {status}");
            }
            if TcpStream::connect(address).is_ok() {
                return Ok(Self { process, address, lines: mpsc::channel().1 });
            }
            ensure!(Instant::now() < deadline, "the daemon does not listen at {address}");
        }
    }

    pub fn id(&self) -> u32 {
        self.process.0.id()
    }
}

fn free_port() -> io::Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
}

fn announced(lines: &Receiver<String>, prefix: &str) -> Result<SocketAddr> {
    let line = lines.recv_timeout(TIME_TO_START).ok().context("the daemon did not start")?;
    let address = line.strip_prefix(prefix).and_then(|address| address.parse().ok());
    let address = address.filter(|address: &SocketAddr| address.ip().is_loopback());
    address.with_context(|| format!("the daemon said {line:?}"))
}

impl Drop for Process {
    fn drop(&mut self) {
        // These fail only for a process that has gone already.
        drop(self.0.kill());
        drop(self.0.wait());
    }
}
