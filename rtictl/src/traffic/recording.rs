//! Recordings: a tap's batches in an MCAP file, one to a message.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{BufReader, BufWriter, Read},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow, ensure};
use mcap::{
    Compression, McapError, WriteOptions,
    records::{MessageHeader, Record, op},
    sans_io::{LinearReadEvent, LinearReader, LinearReaderOptions},
};
use rti_protocol::tap::{FORMAT, Scene, Sighting};

use super::live::Encoded;

/// A chunk ends at least this often, so a kill loses no more.
const FLUSH_EVERY: Duration = Duration::from_millis(500);

const TOPIC: &str = "hla";

/// The key of the format's version in the channel's metadata.
const VERSION: &str = "partita.format";

const FOREIGN: &str = "it is an MCAP file, but not one from `rtictl record`";

pub struct Recorder {
    writer: mcap::Writer<BufWriter<File>>,
    channel: u16,
    sequence: u32,
    flushed: Option<Instant>,
}

impl Recorder {
    pub fn new(file: File, federation: &str) -> Result<Self> {
        let mut writer = WriteOptions::new()
            .library(concat!("partita ", env!("CARGO_PKG_VERSION")))
            .compression(Some(Compression::Lz4))
            // A chunk is then written whole, and never patched.
            .disable_seeking(true)
            .create(BufWriter::new(file))?;
        let about = [(VERSION, FORMAT.to_string()), ("federation", federation.to_owned())];
        let about = BTreeMap::from(about.map(|(key, value)| (key.to_owned(), value)));
        let channel = writer.add_channel(0, TOPIC, "msgpack", &about)?;
        Ok(Self { writer, channel, sequence: 0, flushed: None })
    }

    pub fn write(&mut self, batch: &Encoded<'_>) -> Result<()> {
        if !batch.is_empty() {
            let (channel_id, sequence, wall) = (self.channel, self.sequence, batch.wall);
            let header = MessageHeader { channel_id, sequence, log_time: wall, publish_time: wall };
            self.writer.write_to_known_channel(&header, batch.events)?;
            self.sequence = sequence.wrapping_add(1);
        }
        if self.flushed.is_none_or(|at| at.elapsed() > FLUSH_EVERY) {
            self.writer.flush()?;
            self.flushed = Some(Instant::now());
        }
        Ok(())
    }

    /// Writes the index, and waits for the disk.
    pub fn finish(mut self) -> Result<()> {
        self.writer.finish()?;
        let file = self.writer.into_inner().into_inner().map_err(|error| error.into_error())?;
        // A pipe cannot be synced.
        if file.metadata()?.is_file() {
            file.sync_all()?;
        }
        Ok(())
    }
}

/// A recording's sightings, up to its end or its first flaw.
pub struct Recording {
    path: PathBuf,
    file: BufReader<File>,
    reader: LinearReader,
    channel: Option<u16>,
    sequence: u32,
    scene: Scene,
    batch: std::vec::IntoIter<Sighting>,
    /// Set when there is no more to read.
    end: Option<Result<()>>,
}

impl Recording {
    /// Fails unless at least the beginning can be read.
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            let file = File::open(path)?;
            // No length in the file can be more than LZ4 makes of all of it.
            let limit = file.metadata()?.len().max(1 << 10).saturating_mul(255).min(2 << 30);
            let options = LinearReaderOptions::default()
                .with_prevalidate_chunk_crcs(true)
                .with_validate_data_section_crc(true)
                .with_record_length_limit(limit as usize);
            let mut recording = Self {
                path: path.to_owned(),
                file: BufReader::new(file),
                reader: LinearReader::new_with_options(options),
                channel: None,
                sequence: 0,
                scene: Scene::default(),
                batch: Vec::new().into_iter(),
                end: None,
            };
            ensure!(recording.read_batch()? && recording.scene.model().is_some(), FOREIGN);
            Ok(recording)
        };
        open().with_context(|| format!("cannot read {path:?}"))
    }

    /// What has been read so far.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Why the sightings have ended early, if they have.
    pub fn flaw(&self) -> Option<String> {
        let error = self.end.as_ref()?.as_ref().err()?;
        Some(format!("only the first part of {:?} can be read: {error:#}", self.path))
    }

    /// Gives false at the end.
    fn read_batch(&mut self) -> Result<bool> {
        while let Some(event) = self.reader.next_event() {
            let record = match event.map_err(explain)? {
                LinearReadEvent::ReadRequest(size) => {
                    let read = self.file.read(self.reader.insert(size.min(1 << 20)))?;
                    self.reader.notify_read(read);
                    continue;
                }
                LinearReadEvent::Record { opcode: op::DATA_END, .. } => break,
                LinearReadEvent::Record { opcode: opcode @ (op::CHANNEL | op::MESSAGE), data } => {
                    mcap::parse_record(opcode, data).map_err(explain)?
                }
                LinearReadEvent::Record { .. } => continue,
            };
            match record {
                Record::Channel(channel) => {
                    let Some(version) = channel.metadata.get(VERSION) else { continue };
                    ensure!(
                        *version == FORMAT.to_string(),
                        "it has format {version:?}, and this rtictl reads {FORMAT}; use a newer one"
                    );
                    self.channel = Some(channel.id);
                }
                Record::Message { header, data } if Some(header.channel_id) == self.channel => {
                    ensure!(header.sequence == self.sequence, "it is damaged: a part is missing");
                    self.sequence = self.sequence.wrapping_add(1);
                    let batch = super::sightings(&mut self.scene, header.log_time, &data);
                    self.batch = batch.context("it is damaged")?.into_iter();
                    return Ok(true);
                }
                _ => {}
            }
        }
        Ok(false)
    }
}

impl Iterator for Recording {
    type Item = Sighting;

    fn next(&mut self) -> Option<Sighting> {
        while self.batch.len() == 0 && self.end.is_none() {
            self.end = match self.read_batch() {
                Ok(true) => None,
                outcome => Some(outcome.map(drop)),
            };
        }
        self.batch.next()
    }
}

fn explain(error: McapError) -> anyhow::Error {
    match error {
        McapError::BadMagic => anyhow!("it is not an MCAP file"),
        McapError::UnexpectedEof => {
            anyhow!("it is cut short, as when its recorder was killed or is still running")
        }
        McapError::UnsupportedCompression(name) => {
            anyhow!("it is compressed with {name:?}, and `rtictl record` uses LZ4")
        }
        error => anyhow!("it is damaged: {}", crate::text::Printable(&error.to_string())),
    }
}
