//! The messages that a publisher sends. A watcher sends none.

use std::time::Duration;

use blake3::Hash;

use crate::replay::bytes::{Cursor, Parsed, Put};
use crate::replay::error::{Brief, within};
use crate::replay::header::Header;
use crate::replay::{Moment, ReplayFault, RigDeclaration, limits};
use crate::rig::RigHash;
use crate::rig::file::DERIVED_VERSION;

/// That of the greeting, which every watcher can follow until a batch needs more.
const VERSION: u64 = 1;
/// Such a batch starts like a greeting of this version, which an older watcher refuses by name.
const BATCH_VERSION: u8 = 2;
const MAGIC: &[u8] = b"throng";

/// As for a section of a file, so that a stream holds any frame that a recording does.
pub(super) const MESSAGE_BYTES: usize = limits::BYTES;
/// Of one rig's files. A watcher of version 1 takes no longer message.
pub(super) const RIG_FILES_BYTES: usize = 256 << 20;
/// A publisher with nothing to send pings this often.
pub(super) const HEARTBEAT: Duration = Duration::from_secs(1);

const HELLO: u8 = b'H';
const RIG: u8 = b'R';
const SNAPSHOT: u8 = b'S';
const FRAMES: u8 = b'F';
const END: u8 = b'E';

pub(super) enum Message<'a> {
    Hello(Hello),
    /// The rig has no files. If there are any, `files` is the digest to ask for them by.
    Rig {
        index: usize,
        files: Option<Hash>,
        rig: RigDeclaration,
    },
    /// The block of a snapshot decodes alone. Any other continues the one before.
    Batch {
        is_snapshot: bool,
        sequence: u64,
        needs_version_2: bool,
        block: &'a [u8],
    },
    End,
}

#[derive(Debug, Clone)]
pub(super) struct Hello {
    /// Tells one run of a game from the next.
    pub stream: u64,
    /// A frame is final once there has been one more than this many seconds after it.
    pub max_rollback: f64,
    pub header: Header,
}

/// A frame replaces those that are not before it in this order.
pub(super) fn order(moment: &Moment) -> (f64, u64) {
    (moment.time, moment.tick)
}

/// What a browser asks for a rig by, under `/rigs/`. It caches that for good, so the name changes
/// with the layout of cooked rigs.
pub(super) fn cooked_rig_name(hash: RigHash) -> String {
    format!("{}.{DERIVED_VERSION}.rig", Hash::from(*hash.as_bytes()))
}

impl<'a> Message<'a> {
    pub fn to_bytes(&self) -> Parsed<Vec<u8>> {
        let mut out = Vec::new();
        match self {
            Self::Hello(hello) => {
                out.push(HELLO);
                out.extend(MAGIC);
                out.put_uint(VERSION);
                out.put_uint(hello.stream);
                out.put_f64(hello.max_rollback);
                out.extend(hello.header.to_bytes());
            }
            Self::Rig { index, files, rig } => {
                out.push(RIG);
                out.put_len(*index);
                out.push(files.is_some().into());
                out.extend(files.iter().flat_map(Hash::as_bytes));
                out.extend(rig.to_bytes()?);
            }
            Self::Batch { is_snapshot, sequence, needs_version_2, block } => {
                if *needs_version_2 {
                    out.extend([&[HELLO], MAGIC, &[BATCH_VERSION]].concat());
                }
                out.push(if *is_snapshot { SNAPSHOT } else { FRAMES });
                out.put_uint(*sequence);
                out.extend_from_slice(block);
            }
            Self::End => out.push(END),
        }
        within("bytes in a message", out.len() as u64, MESSAGE_BYTES).map(|_| out)
    }

    /// `None` for a message that may be ignored.
    pub fn parse(message: &'a [u8]) -> Parsed<Option<Self>> {
        let after_magic = message.strip_prefix(&[HELLO]).and_then(|rest| rest.strip_prefix(MAGIC));
        let (message, needs_version_2) = match after_magic {
            Some([BATCH_VERSION, batch @ ..]) => (batch, true),
            _ => (message, false),
        };
        let mut bytes = Cursor::new(message);
        Ok(Some(match bytes.byte()? {
            HELLO if bytes.take(MAGIC.len())? == MAGIC => Self::Hello(Hello::parse(&mut bytes)?),
            RIG => Self::Rig {
                index: bytes.narrow()?,
                files: if bytes.flags(1)? == 0 { None } else { Some(bytes.array()?.into()) },
                rig: RigDeclaration::parse(bytes.rest())?,
            },
            kind @ (SNAPSHOT | FRAMES) => Self::Batch {
                is_snapshot: kind == SNAPSHOT,
                sequence: bytes.uint()?,
                needs_version_2,
                block: &message[message.len() - bytes.rest().len()..],
            },
            END => Self::End,
            b'a'..=b'z' => return Ok(None),
            _ => return Err(ReplayFault::invalid("a message is not of throng's protocol")),
        }))
    }
}

impl Hello {
    fn parse(bytes: &mut Cursor<&[u8]>) -> Parsed<Self> {
        match bytes.uint()? {
            VERSION => Ok(Self {
                stream: bytes.uint()?,
                max_rollback: check_seconds("max_rollback", bytes.seconds()?)?,
                header: Header::parse(bytes.rest())?,
            }),
            version => Err(ReplayFault::Newer(format!("protocol version {version}"))),
        }
    }
}

pub(super) fn check_seconds(what: &str, seconds: f64) -> Parsed<f64> {
    if (0.0..=3600.0).contains(&seconds) {
        return Ok(seconds);
    }
    let seconds = Brief(seconds);
    Err(ReplayFault::invalid(format_args!("{what} is {seconds}, not from 0 to 3600 seconds")))
}
