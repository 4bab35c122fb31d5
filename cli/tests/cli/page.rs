//! `throng replay --out F.html`, as far as it needs no browser. See `scripts/test-web`.

use crate::recordings::Desk;

#[test]
fn a_page_that_cannot_be_made_says_why_and_leaves_the_old_one() {
    let desk = Desk::new();
    assert_eq!(desk.run("replay a.jsonl --to 9 --out a.HTML", 0), ["", ""]);
    let page = desk.read("a.HTML");
    assert!(page.starts_with(b"<!doctype html>"));

    desk.write("bad.throng", "no recording");
    for (arguments, reason) in [
        ("gone.throng", "gone.throng"),
        ("bad.throng", "bad.throng"),
        ("a.jsonl --ghost bad.throng", "bad.throng"),
        ("a.jsonl --frame 300", "no frame 300"),
        ("a.jsonl --from 300", "300"),
        ("a.jsonl --from 9 --to 2", "frames"),
    ] {
        let [_, error] = desk.run(&format!("replay {arguments} --out a.HTML"), 2);
        assert!(error.contains(reason) && !error.contains("cannot write"), "{error}");
    }
    assert_eq!(desk.read("a.HTML"), page);
}
