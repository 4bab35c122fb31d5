//! Cooking keeps to its own threads.

use std::sync::mpsc;
use std::time::Duration;

use throng::Rig;

/// If cooking asked the global pool for anything, it would wait for ever here. So no task of its
/// own can be in a frame's way there.
#[test]
fn a_rig_loads_while_every_thread_of_the_frames_pool_is_busy() {
    let (entered, all_entered) = mpsc::channel();
    let (loaded, rig) = mpsc::channel();
    let gate = std::sync::Arc::new(std::sync::Mutex::new(()));
    let closed = gate.lock().unwrap();
    rayon::spawn_broadcast({
        let gate = gate.clone();
        move |_| {
            entered.send(()).unwrap();
            drop(gate.lock());
        }
    });
    assert_eq!(
        all_entered.iter().take(rayon::current_num_threads()).count(),
        rayon::current_num_threads()
    );

    std::thread::spawn(move || loaded.send(Rig::mannequin()).unwrap());
    // Only a failure waits this long.
    let rig = rig.recv_timeout(Duration::from_secs(300));
    drop(closed);
    assert!(rig.unwrap().level_triangle_counts().len() > 1);
}
