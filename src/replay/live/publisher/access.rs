//! Who is let in, and for what.

use std::net::SocketAddr;

use percent_encoding::percent_decode_str;
use tungstenite::Bytes;
use tungstenite::handshake::server::Request;
use tungstenite::http::StatusCode;

use super::PublisherOptions;
use super::feed::Feed;
use crate::replay::live::Monitor;

pub(super) enum Route<'a> {
    Stream { slot: WatcherSlot<'a>, from: u64 },
    RigFiles(Bytes),
}

/// One of `max_watchers`.
pub(super) struct WatcherSlot<'a>(pub &'a Monitor<Feed>);

impl Drop for WatcherSlot<'_> {
    fn drop(&mut self) {
        self.0.lock().watchers -= 1;
    }
}

/// `own` is the address that the request came to.
pub(super) fn admit<'a>(
    request: &Request,
    own: SocketAddr,
    options: &PublisherOptions,
    shared: &'a Monitor<Feed>,
) -> Result<Route<'a>, StatusCode> {
    // Some clients that are no web page give the server's own origin. The Host header does not
    // say what that is, since any site can point its name here.
    let own = [format!("http://{own}"), format!("http://localhost:{}", own.port())];
    let is_allowed = |origin| own.iter().chain(&options.allowed_origins).any(|ok| ok == origin);
    if !request.headers().get_all("origin").iter().all(is_allowed) {
        return Err(StatusCode::FORBIDDEN);
    }
    if let Some(token) = &options.token {
        let given: Vec<u8> = percent_decode_str(query(request, "token").unwrap_or("")).collect();
        // Digests compare in constant time.
        if blake3::hash(&given) != blake3::hash(token.as_bytes()) {
            return Err(StatusCode::UNAUTHORIZED);
        }
    }

    let mut feed = shared.lock();
    if let Some(wanted) = request.uri().path().strip_prefix("/rigs/") {
        let found = feed.rig_files.iter().find(|(digest, _)| *digest.to_hex() == *wanted);
        return Ok(Route::RigFiles(found.ok_or(StatusCode::NOT_FOUND)?.1.clone()));
    }
    if request.uri().path() != "/" {
        return Err(StatusCode::NOT_FOUND);
    }
    let from = query(request, "from").map_or(Ok(feed.snapshot()), str::parse);
    let from = from.map_err(|_| StatusCode::BAD_REQUEST)?;
    if feed.watchers >= options.max_watchers {
        return Err(StatusCode::SERVICE_UNAVAILABLE);
    }
    feed.watchers += 1;
    Ok(Route::Stream { slot: WatcherSlot(shared), from })
}

fn query<'a>(request: &'a Request, key: &str) -> Option<&'a str> {
    request.uri().query()?.split('&').find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='))
}
