//! Who is let in, and for what.

use std::net::SocketAddr;

use percent_encoding::percent_decode_str;
use tungstenite::Bytes;
use tungstenite::handshake::server::Request;
use tungstenite::http::{HeaderValue, StatusCode};

use super::PublisherOptions;
use super::feed::Feed;
use crate::replay::live::Monitor;

pub(super) enum Route<'a> {
    /// One that `lingers` closes the connection itself after the end. A browser answers a close at
    /// once, and the publisher would be gone before its page had fetched the rigs.
    Stream {
        slot: WatcherSlot<'a>,
        from: u64,
        lingers: bool,
    },
    RigFiles(Bytes),
}

/// One of `max_watchers`.
pub(super) struct WatcherSlot<'a>(pub &'a Monitor<Feed>);

impl Drop for WatcherSlot<'_> {
    fn drop(&mut self) {
        self.0.lock().watchers -= 1;
    }
}

/// Holds any request to the rules for origins and tokens. `own` is the address that it came to.
pub(super) fn check(
    request: &Request,
    is_websocket: bool,
    own: SocketAddr,
    options: &PublisherOptions,
) -> Result<(), StatusCode> {
    // Some clients that are no web page give the server's own origin. The Host header does not
    // say what that is, since any site can point its name here.
    let own = SocketAddr::new(own.ip().to_canonical(), own.port());
    let own = [format!("http://{own}"), format!("http://localhost:{}", own.port())];
    // A browser leaves the default port out.
    let short = own.iter().filter_map(|origin| origin.strip_suffix(":80"));
    let origins = own.iter().chain(&options.allowed_origins).map(String::as_str).chain(short);
    let is = |given: &HeaderValue, ok: &str| given.as_bytes().eq_ignore_ascii_case(ok.as_bytes());
    let is_allowed = |origin| origins.clone().any(|ok| is(origin, ok));
    // Such a site's page would state no origin in a plain request, so its host stands for that.
    let hosts = origins.clone().filter_map(|ok| Some(ok.split_once("://")?.1));
    let is_known = |host| hosts.clone().any(|ok| is(host, ok));
    let headers = request.headers();
    if !(headers.get_all("origin").iter().all(is_allowed)
        && (is_websocket || headers.get_all("host").iter().all(is_known)))
    {
        return Err(StatusCode::FORBIDDEN);
    }
    if let Some(token) = &options.token {
        let given: Vec<u8> = percent_decode_str(query(request, "token").unwrap_or("")).collect();
        // Digests compare in constant time.
        if blake3::hash(&given) != blake3::hash(token.as_bytes()) {
            return Err(StatusCode::UNAUTHORIZED);
        }
    }
    Ok(())
}

/// For a WebSocket's request that has passed [`check`].
pub(super) fn route<'a>(
    request: &Request,
    options: &PublisherOptions,
    shared: &'a Monitor<Feed>,
) -> Result<Route<'a>, StatusCode> {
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
    Ok(Route::Stream {
        slot: WatcherSlot(shared),
        from,
        lingers: query(request, "linger").is_some(),
    })
}

fn query<'a>(request: &'a Request, key: &str) -> Option<&'a str> {
    request.uri().query()?.split('&').find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='))
}
