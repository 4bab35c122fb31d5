//! What a browser fetches: the viewer's page, and rigs in the one form that it can load.

use std::io::Write;
use std::sync::{Arc, OnceLock};

use tungstenite::Bytes;
use tungstenite::handshake::server::Request;
use tungstenite::http::{Method, Response, StatusCode};

use super::feed::Feed;
use super::http;
use crate::replay::bytes::{Cursor, Parsed};
use crate::replay::declaration::parse_files;
use crate::replay::live::Monitor;
use crate::replay::page::html;
use crate::replay::resolve::Resolver;
use crate::replay::{RigDeclaration, RigSearch};
use crate::rig::Rigs;

/// A published rig, which is cooked when a browser first asks for it.
pub(super) struct CookedRig {
    declaration: RigDeclaration,
    /// What a watcher would fetch.
    files: Option<Bytes>,
    cooked: OnceLock<Option<Vec<u8>>>,
}

impl CookedRig {
    pub fn new(declaration: RigDeclaration, files: Option<Bytes>) -> Self {
        // Without a path, nothing is looked for on this machine's disk.
        let declaration = RigDeclaration { path: None, ..declaration };
        Self { declaration, files, cooked: OnceLock::new() }
    }

    /// `None` for a rig that is neither shared nor built in.
    fn bytes(&self) -> Option<&[u8]> {
        let cook = || self.cook().inspect_err(|why| log::info!("not for browsers: {why}")).ok();
        self.cooked.get_or_init(|| cook().flatten()).as_deref()
    }

    fn cook(&self) -> Parsed<Option<Vec<u8>>> {
        let mut wanted = self.declaration.clone();
        if let Some(files) = &self.files {
            wanted.files = parse_files(&mut Cursor::new(&files[..]))?;
        }
        let resolver = Resolver { search: RigSearch::default(), recording: None };
        let rig = resolver.find(&wanted, &Rigs::new(), None)?;
        // A stand-in would be cached for good under the hash of another rig.
        Ok((wanted.hash == Some(rig.hash())).then(|| rig.to_bytes()))
    }
}

pub(super) enum Resource {
    Page,
    Rig(Arc<CookedRig>),
}

impl Resource {
    pub fn find(request: &Request, feed: &Monitor<Feed>) -> Result<Self, StatusCode> {
        if ![Method::GET, Method::HEAD].contains(request.method()) {
            return Err(StatusCode::METHOD_NOT_ALLOWED);
        }
        let path = request.uri().path();
        let rig = |name| feed.lock().cooked_rigs.get(name).cloned().map(Self::Rig);
        let found = if path == "/" { Some(Self::Page) } else { None };
        found.or_else(|| rig(path.strip_prefix("/rigs/")?)).ok_or(StatusCode::NOT_FOUND)
    }

    pub fn send(&self, stream: &mut impl Write, request: &Request) -> Parsed<()> {
        let head = |kind: &str, caching: &str| {
            Response::builder().header("content-type", kind).header("cache-control", caching)
        };
        match self {
            Self::Page => {
                let mut page = Vec::new();
                html::write(&mut page, None)?;
                http::respond(stream, request, head("text/html; charset=utf-8", "no-store"), &page)
            }
            Self::Rig(rig) => match rig.bytes() {
                Some(bytes) => {
                    let for_good = "private, max-age=31536000, immutable";
                    http::respond(
                        stream,
                        request,
                        head("application/octet-stream", for_good),
                        bytes,
                    )
                }
                None => http::refuse(stream, request, StatusCode::NOT_FOUND),
            },
        }
    }
}
