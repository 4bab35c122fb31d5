//! The one set of rigs. Readers take a snapshot, so loading on another thread holds up no frame.

use std::sync::{Arc, LazyLock};

use parking_lot::{Mutex, RwLock};
use throng::Rigs;

static CURRENT: LazyLock<RwLock<Arc<Rigs>>> = LazyLock::new(RwLock::default);

pub fn rigs() -> Arc<Rigs> {
    CURRENT.read().clone()
}

pub fn change_rigs<R>(change: impl FnOnce(&mut Rigs) -> R) -> R {
    static CHANGING: Mutex<()> = Mutex::new(());
    let _alone = CHANGING.lock();
    let before = rigs();
    let mut after = Rigs::clone(&before);
    let result = change(&mut after);
    *CURRENT.write() = Arc::new(after);
    result
}
