//! The one set of rigs. Readers take a snapshot, so loading on another thread holds up no frame.

use std::ops::Deref;
use std::sync::{Arc, LazyLock};

use parking_lot::{Mutex, RwLock, RwLockReadGuard};
use throng::Rigs;

static CURRENT: LazyLock<RwLock<Arc<Rigs>>> = LazyLock::new(RwLock::default);
static CHANGING: Mutex<()> = Mutex::new(());
/// A reload renumbers clips, and an animator that met the old rig after it would never be remapped.
static RENUMBERING: RwLock<()> = RwLock::new(());

/// A reload waits for it, so it must be gone before the host is called back.
pub struct Snapshot {
    rigs: Arc<Rigs>,
    _numbering: RwLockReadGuard<'static, ()>,
}

impl Deref for Snapshot {
    type Target = Rigs;

    fn deref(&self) -> &Rigs {
        &self.rigs
    }
}

pub fn rigs() -> Snapshot {
    let _numbering = RENUMBERING.read_recursive();
    Snapshot { rigs: CURRENT.read().clone(), _numbering }
}

/// For adding and removing.
pub fn change_rigs<R>(change: impl FnOnce(&mut Rigs) -> R) -> R {
    let _alone = CHANGING.lock();
    publish(change)
}

/// For replacing, at an instant when there is no snapshot.
pub fn renumber_rigs<R>(change: impl FnOnce(&mut Rigs) -> R) -> R {
    let _alone = (CHANGING.lock(), RENUMBERING.write());
    publish(change)
}

fn publish<R>(change: impl FnOnce(&mut Rigs) -> R) -> R {
    let before = CURRENT.read().clone();
    let mut after = Rigs::clone(&before);
    let result = change(&mut after);
    *CURRENT.write() = Arc::new(after);
    result
}
