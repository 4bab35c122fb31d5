//! Who a publisher turns away, and that the others never notice.

use std::io::{Read, Write};
use std::net::TcpStream;

use throng::replay::ReplayFault;
use tungstenite::{ClientRequestBuilder, Error, Message};

use super::*;

/// The HTTP status that a request gets.
fn status(publisher: &Publisher, path: &str, headers: &[(&str, &str)]) -> u16 {
    let request = ClientRequestBuilder::new(format!("{}{path}", url(publisher)).parse().unwrap());
    let request = headers.iter().fold(request, |all, &(key, value)| all.with_header(key, value));
    match tungstenite::connect(request) {
        Ok((_, response)) => response.status().as_u16(),
        Err(Error::Http(response)) => response.status().as_u16(),
        Err(error) => panic!("{error}"),
    }
}

fn dial(publisher: &Publisher) -> TcpStream {
    let stream = TcpStream::connect(publisher.address()).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream
}

#[track_caller]
fn assert_is_hung_up_on(mut stream: &TcpStream) {
    let end = stream.read_to_end(&mut Vec::new()).map_err(|error| error.kind());
    assert!(matches!(end, Ok(_) | Err(std::io::ErrorKind::ConnectionReset)), "{end:?}");
}

#[test]
fn any_address_but_loopback_needs_a_token() {
    let mut options = PublisherOptions::default();
    let error = Publisher::listen("0.0.0.0:0", options.clone()).unwrap_err();
    assert!(error.to_string().contains("needs a token"), "{error}");
    options.token = Some(String::new());
    assert!(Publisher::listen("0.0.0.0:0", options).is_err());
}

#[test]
fn a_wrong_token_is_refused_and_never_repeated() {
    let publisher = listen(|options| options.token = Some("s3cret &=é".into()));
    let try_with = |query: &str, token: Option<&str>| {
        let mut options = WatcherOptions::default();
        options.token = token.map(Into::into);
        Watcher::connect(&format!("{}{query}", url(&publisher)), options)
    };
    for (query, token) in [("", None), ("", Some("s3cret")), ("/?token=s3cret", None)] {
        let error = try_with(query, token).unwrap_err();
        assert!(matches!(error.cause(), ReplayFault::Refused { status: 401, .. }), "{error}");
        assert!(!error.to_string().contains("s3cret"), "{error}");
    }
    try_with("", Some("s3cret &=é")).unwrap();
    try_with("/?token=s3cret%20%26%3D%C3%A9", None).unwrap();
    assert_eq!(status(&publisher, "/rigs/00", &[]), 401);
}

#[test]
fn other_origins_and_other_paths_are_refused() {
    let publisher = listen(|options| options.allowed_origins = vec!["https://ok.test".into()]);
    let own = format!("http://{}", publisher.address());
    let origins = ["https://ok.test", &own, "https://ok.test.bad.test", "http://localhost", "null"];
    let statuses = origins.map(|origin| status(&publisher, "/", &[("Origin", origin)]));
    assert_eq!(statuses, [101, 101, 403, 403, 403]);

    let unknown = format!("/rigs/{}", "0".repeat(64));
    for path in [&unknown, "/rigs/../Cargo.toml", "/Cargo.toml"] {
        assert_eq!(status(&publisher, path, &[]), 404);
    }
    assert_eq!(status(&publisher, "/?from=soon", &[]), 400);
}

#[test]
fn connections_and_handshakes_have_limits() {
    let publisher = listen(|o| o.max_watchers = 2);
    let [first, _second] = [(); 2].map(|()| watch(&url(&publisher)));
    let join = || Watcher::connect(&url(&publisher), WatcherOptions::default());
    until(|| join().is_err_and(|error| error.to_string().contains("too many watchers")));
    drop(first);
    until(|| join().is_ok());

    let publisher = listen(|options| options.handshake_timeout = Duration::from_millis(200));
    assert_is_hung_up_on(&dial(&publisher));
}

#[test]
fn silent_connections_keep_no_watcher_out() {
    let session = stroll(60);
    let mut publisher = listen(|o| (o.max_watchers, o.handshake_timeout) = (1, PATIENCE * 2));
    let silent = Vec::from_iter((0..100).map(|index| {
        let mut stream = dial(&publisher);
        stream.write_all([&b""[..], b"\r\n\r\n", b"GET / HTTP/1.1\r\n"][index % 3]).unwrap();
        stream
    }));
    let watcher = watch(&url(&publisher));
    silent[..3].iter().for_each(assert_is_hung_up_on);
    publish(&mut publisher, &session, 0..60);
    until(|| watcher.status().received_frames == 60);
    publisher.finish().unwrap();
    assert_saves(watcher, &session, Tolerance::EXACT);
}

#[test]
fn a_request_may_come_in_pieces() {
    let publisher = listen(|options| options.handshake_timeout = PATIENCE);
    let mut slow = dial(&publisher);
    slow.write_all(b"GET / HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\n").unwrap();
    // The first piece has been read by the time that a later connection is answered.
    assert_eq!(status(&publisher, "/", &[]), 101);
    slow.write_all(b"Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n").unwrap();
    slow.write_all(b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n").unwrap();
    let mut answer = [0; 12];
    slow.read_exact(&mut answer).unwrap();
    assert_eq!(&answer, b"HTTP/1.1 101");
}

#[test]
fn debug_output_has_no_token() {
    let (mut publishing, mut watching) = (PublisherOptions::default(), WatcherOptions::default());
    (publishing.token, watching.token) = (Some("s3cret".into()), Some("s3cret".into()));
    let publisher = Publisher::listen("127.0.0.1:0", publishing.clone()).unwrap();
    let address = format!("{}/?token=s3cret", url(&publisher));
    let watcher = Watcher::connect(&address, watching.clone()).unwrap();
    let text = format!("{publishing:?} {watching:?} {publisher:?} {watcher:?}");
    assert!(!text.contains("s3cret") && text.matches("<hidden>").count() == 2, "{text}");
}

#[test]
fn garbage_closes_its_own_connection_alone() {
    let (session, mut publisher) = (stroll(60), listen(|_| {}));
    let watcher = watch(&url(&publisher));
    publish(&mut publisher, &session, 0..30);
    let stream = dial(&publisher);
    (&stream).write_all(b"\x16\x03\x01 this is no request\r\n\r\n").unwrap();
    assert_is_hung_up_on(&stream);

    let endless = b"\x82\xff\x7f\xff\xff\xff\xff\xff\xff\xff mask";
    let [(mut talker, _), (boaster, _), (babbler, _)] =
        [(); 3].map(|()| tungstenite::client(url(&publisher), dial(&publisher)).unwrap());
    talker.send(Message::text("hello")).unwrap();
    boaster.get_ref().write_all(endless).unwrap();
    babbler.get_ref().write_all(b"\xf3\x01!").unwrap();
    [talker, boaster, babbler].iter().for_each(|socket| assert_is_hung_up_on(socket.get_ref()));

    publish(&mut publisher, &session, 30..60);
    publisher.finish().unwrap();
    assert_saves(watcher, &session, Tolerance::EXACT);
}
