//! What a publisher gives a browser. `web/tests/` has the browser's side.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};

use throng::Rig;
use tungstenite::Message;

use super::*;

/// Of a cooked rig's derived sections.
const DERIVED_VERSION: u32 = 1;

/// The response's head and body, which are empty if it hangs up. `request` lacks its blank line.
fn ask(address: SocketAddr, request: &str) -> (String, Vec<u8>) {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let mut bytes = Vec::new();
    _ = stream.write_all(format!("{request}\r\n\r\n").as_bytes());
    _ = stream.read_to_end(&mut bytes);
    let head = bytes.windows(4).position(|four| four == b"\r\n\r\n").map_or(0, |end| end + 4);
    let body = bytes.split_off(head);
    (String::from_utf8(bytes).unwrap(), body)
}

fn status(address: SocketAddr, request: &str) -> Option<u16> {
    ask(address, request).0.split(' ').nth(1)?.parse().ok()
}

#[test]
fn the_viewer_is_served_only_when_it_is_asked_for() {
    assert_eq!(status(listen(|_| {}).address(), "GET / HTTP/1.1"), None);

    let publisher = listen(|options| options.viewer = true);
    let (head, page) = ask(publisher.address(), "GET / HTTP/1.1");
    assert!(head.starts_with("HTTP/1.1 200") && head.contains("text/html"), "{head}");
    assert!(head.contains(&format!("content-length: {}\r\n", page.len())), "{head}");
    assert!(page.starts_with(b"<!doctype html>") && page.ends_with(b"</html>\n"));
    assert_eq!(ask(publisher.address(), "HEAD / HTTP/1.0"), (head, Vec::new()));
    watch(&url(&publisher));
}

#[test]
fn requests_keep_to_the_rules_for_tokens_and_origins() {
    let publisher = listen(|options| {
        (options.viewer, options.token) = (true, Some("right".into()));
        options.allowed_origins = vec!["https://ok.test".into()];
    });
    let own = format!("GET /?token=right HTTP/1.1\r\nHost: {}", publisher.address());
    let endless = format!("GET /?token=right HTTP/1.1\r\nPadding: {}", "x".repeat(100_000));
    for (request, expected) in [
        (&*own, Some(200)),
        ("GET /?token=right HTTP/1.1\r\nHost: OK.test", Some(200)),
        ("GET /?token=right HTTP/1.1\r\nSec-WebSocket-Key: a\r\nSec-WebSocket-Version: 8", None),
        ("GET /?token=right HTTP/1.1\r\nHost: ok.test\r\nOrigin: https://ok.test", Some(200)),
        ("GET / HTTP/1.1", Some(401)),
        ("GET /rigs/00.1.rig?token=wrong HTTP/1.1", Some(401)),
        ("GET /?token=right HTTP/1.1\r\nOrigin: https://other.test", Some(403)),
        ("GET /?token=right HTTP/1.1\r\nHost: other.test", Some(403)),
        ("GET /rigs/../Cargo.toml?token=right HTTP/1.1", Some(404)),
        ("POST /?token=right HTTP/1.1", Some(405)),
        ("no request", None),
        (&*endless, None),
    ] {
        assert_eq!(status(publisher.address(), request), expected, "{request:.60}");
    }
}

#[test]
fn a_rig_is_fetched_cooked_by_its_hash_unless_it_is_not_shared() {
    let session = stroll(30);
    let rig = session.rigs.iter().next().unwrap().1;
    let request = format!("GET /rigs/{}.{DERIVED_VERSION}.rig HTTP/1.1", rig.hash());
    let [shared, kept] = [true, false].map(|is_shared| {
        let mut publisher = listen(|o| (o.viewer, o.share_rigs) = (true, is_shared));
        assert_eq!(status(publisher.address(), &request), Some(404));
        let watcher = watch(&url(&publisher));
        publish(&mut publisher, &session, 0..30);
        until(|| watcher.status().received_frames > 0);
        ask(publisher.address(), &request)
    });
    assert!(shared.0.contains("immutable"), "{}", shared.0);
    assert_eq!(Rig::from_bytes("fetched.rig", &shared.1).unwrap().hash(), rig.hash());
    assert!(kept.0.starts_with("HTTP/1.1 404"), "{}", kept.0);
}

#[test]
fn a_publisher_that_has_ended_stays_for_a_page_to_fetch_its_rigs() {
    let (session, mut publisher) = (stroll(3), listen(|options| options.viewer = true));
    let (address, stream) = (publisher.address(), format!("{}/?linger=1", url(&publisher)));
    let (mut socket, _) = tungstenite::connect(stream).unwrap();
    publish(&mut publisher, &session, 0..3);
    let finishing = std::thread::spawn(|| publisher.finish());
    while socket.read().unwrap().into_data() != b"E"[..] {}

    // As a browser would, this answers a close if one follows the end.
    socket.send(Message::Ping("here".into())).unwrap();
    assert_eq!(socket.read().unwrap(), Message::Pong("here".into()));
    assert_eq!(status(address, "HEAD / HTTP/1.1"), Some(200));
    socket.close(None).unwrap();
    finishing.join().unwrap().unwrap();
}
