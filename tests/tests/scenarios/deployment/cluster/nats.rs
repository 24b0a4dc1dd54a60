//! NATS servers as child processes, on a loopback address of their own.

use std::time::Duration;

use rti_server::ClusterSettings;

use super::*;

pub struct Nats {
    host: String,
    flags: Vec<String>,
    servers: Vec<Option<Process>>,
    folder: TempDir,
}

impl Nats {
    pub fn single() -> Outcome<Self> {
        Self::start(1, &[])
    }

    pub fn start(count: usize, flags: &[&str]) -> Outcome<Self> {
        let mut nats = Self {
            host: unused_loopback().replace(":0", ""),
            flags: flags.iter().map(|&it| it.into()).collect(),
            servers: (0..count).map(|_| None).collect(),
            folder: TempDir::new()?,
        };
        (0..count).try_for_each(|index| nats.come_back(index)).map(|()| nats)
    }

    pub fn address(&self, index: usize) -> String {
        format!("{}:{}", self.host, 4222 + index)
    }

    pub fn urls(&self) -> Vec<String> {
        (0..self.servers.len()).map(|index| format!("nats://{}", self.address(index))).collect()
    }

    /// For a new cluster in this process, none of whose nodes is to die.
    pub fn settings(&self) -> ClusterSettings {
        let name = format!("test-{}", fastrand::u64(..));
        ClusterSettings {
            name,
            lease: Duration::from_secs(60),
            ..ClusterSettings::new(self.urls())
        }
    }

    pub fn kill(&mut self, index: usize) {
        self.servers[index] = None;
    }

    pub fn come_back(&mut self, index: usize) -> Outcome {
        let (name, mut command) = (format!("server-{index}"), Command::new("nats-server"));
        command.args(["--jetstream", "--name", &name, "--addr", &self.host, "--port"]);
        command
            .arg((4222 + index).to_string())
            .arg("--store_dir")
            .arg(self.folder.path().join(name));
        if self.servers.len() > 1 {
            let route = |index| format!("nats://{}:{}", self.host, 6222 + index);
            let routes = Vec::from_iter((0..self.servers.len()).map(route)).join(",");
            command.args([
                "--cluster_name",
                "test",
                "--cluster",
                &route(index),
                "--routes",
                &routes,
            ]);
        }
        let mut server = Process::spawn(command.args(&self.flags).stderr(Stdio::piped()))?;
        let mut log =
            BufReader::new(server.child.stderr.take().unwrap()).lines().map_while(Result::ok);
        assert!(log.any(|line| line.contains("Server is ready")), "nats-server has ended");
        thread::spawn(|| log.count());
        self.servers[index] = Some(server);
        Ok(())
    }
}
