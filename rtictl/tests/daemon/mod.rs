//! An RTI with its admin API, in the test's own process.

use std::{net::SocketAddr, thread};

use rti_server::{AdminApi, Config, Rti};
use tempfile::TempDir;

#[allow(dead_code, reason = "not every test program reads every field")]
pub struct Daemon {
    pub listen: SocketAddr,
    pub admin: SocketAddr,
    pub rti: Rti,
    pub data: TempDir,
}

impl Daemon {
    pub fn empty() -> Self {
        let data = tempfile::tempdir().unwrap();
        let rti = Rti::start(Config::new(data.path())).unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let api = runtime.block_on(AdminApi::bind(([127, 0, 0, 1], 0).into())).unwrap();
        let (listen, admin) = (rti.listen("127.0.0.1:0").unwrap(), api.local_addr().unwrap());
        let serving = api.serve(rti.directory().clone());
        thread::spawn(move || runtime.block_on(serving));
        Self { listen, admin, rti, data }
    }
}
