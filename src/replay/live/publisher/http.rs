//! HTTP, as far as a publisher speaks it: one request to a connection, with no body.

use std::io::{self, Read, Write};

use tungstenite::handshake::server::{Request, write_response};
use tungstenite::http::response::Builder;
use tungstenite::http::{Method, Response, StatusCode, Version};

use crate::replay::ReplayFault;
use crate::replay::bytes::Parsed;
use crate::replay::error::within;
use crate::replay::live::socket::fault;

const REQUEST_BYTES: usize = 64 << 10;
const HEADERS: usize = 128;

/// Gathers a request from a connection that does not block.
#[derive(Default)]
pub(super) struct RequestReader {
    bytes: Vec<u8>,
}

impl RequestReader {
    /// `None` until all of it has come.
    pub fn poll(&mut self, stream: &mut impl Read) -> Parsed<Option<Request>> {
        let mut piece = [0; 8 << 10];
        let count = match stream.read(&mut piece) {
            Ok(0) => return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into()),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Ok(None),
            count => count?,
        };
        within("bytes in a request", (self.bytes.len() + count) as u64, REQUEST_BYTES)?;
        self.bytes.extend_from_slice(&piece[..count]);

        let mut headers = [httparse::EMPTY_HEADER; HEADERS];
        let mut parsed = httparse::Request::new(&mut headers);
        match parsed.parse(&self.bytes).map_err(ReplayFault::invalid)? {
            httparse::Status::Partial => return Ok(None),
            httparse::Status::Complete(length) if length < self.bytes.len() => {
                return Err(ReplayFault::invalid("there is more after its request"));
            }
            httparse::Status::Complete(_) => {}
        }
        let start = Request::builder()
            .method(parsed.method.unwrap_or_default())
            .uri(parsed.path.unwrap_or_default())
            .version(if parsed.version == Some(0) { Version::HTTP_10 } else { Version::HTTP_11 });
        let request = parsed.headers.iter().fold(start, |all, own| all.header(own.name, own.value));
        request.body(()).map(Some).map_err(ReplayFault::invalid)
    }
}

pub(super) fn respond(
    stream: &mut impl Write,
    request: &Request,
    head: Builder,
    body: &[u8],
) -> Parsed<()> {
    let head = head
        .header("content-length", body.len())
        .header("connection", "close")
        .header("x-content-type-options", "nosniff")
        .body(());
    let mut bytes = Vec::new();
    write_response(&mut bytes, &head.map_err(ReplayFault::invalid)?).map_err(fault)?;
    stream.write_all(&bytes)?;
    Ok(stream.write_all(if request.method() == Method::HEAD { &[] } else { body })?)
}

/// Says why, for a person with a browser.
pub(super) fn refuse(stream: &mut impl Write, request: &Request, status: StatusCode) -> Parsed<()> {
    let advice = match status {
        StatusCode::UNAUTHORIZED => "This stream needs its token: add ?token=... to the address.\n",
        StatusCode::FORBIDDEN => {
            "Open the stream at its IP address, or have its publisher allow this origin \
             (throng serve --allow-origin).\n"
        }
        _ => "",
    };
    let mut head = Response::builder().status(status).header("content-type", "text/plain");
    if status == StatusCode::METHOD_NOT_ALLOWED {
        head = head.header("allow", "GET, HEAD");
    }
    respond(stream, request, head, format!("{status}\n{advice}").as_bytes())
}
