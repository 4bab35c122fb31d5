//! The one set of rigs. Readers take a snapshot, so loading on another thread holds up no frame.

use std::sync::{Arc, LazyLock};

use parking_lot::{Mutex, RwLock};
use throng::{Rig, RigId, Rigs};

use crate::error::Result;
use crate::handles::stale;
use crate::rig::throng_rig;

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

impl throng_rig {
    pub(crate) fn of(id: RigId) -> Self {
        Self { id: id.to_bits() }
    }

    pub(crate) fn to_id(self) -> RigId {
        RigId::from_bits(self.id)
    }

    pub(crate) fn within(self, rigs: &Rigs) -> Result<&Arc<Rig>> {
        rigs.get(self.to_id()).ok_or_else(|| stale("throng_rig", self.id))
    }

    pub(crate) fn get(self) -> Result<Arc<Rig>> {
        self.within(&CURRENT.read()).cloned()
    }
}
