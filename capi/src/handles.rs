//! The objects behind handles. No id is used twice, so a stale handle finds nothing.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::{ArcRwLockReadGuard, ArcRwLockWriteGuard, RawRwLock, RwLock};

use crate::error::{Error, Result};
use crate::result::throng_result::*;

pub type Reading<T> = ArcRwLockReadGuard<RawRwLock, T>;
pub type Changing<T> = ArcRwLockWriteGuard<RawRwLock, T>;

/// The objects of one kind. Their locks are only ever tried, so no call waits for another.
pub struct Table<T> {
    kind: &'static str,
    objects: RwLock<BTreeMap<u64, Arc<RwLock<T>>>>,
}

/// Unique among all kinds, and never zero.
pub fn new_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

pub fn stale(kind: &str, id: u64) -> Error {
    let why = if id == 0 { "is zero" } else { "was destroyed, or never made" };
    THRONG_ERROR_HANDLE.because(format_args!("the {kind} {why}"))
}

impl<T> Table<T> {
    pub const fn new(kind: &'static str) -> Self {
        Self { kind, objects: RwLock::new(BTreeMap::new()) }
    }

    pub fn add(&self, object: T) -> u64 {
        let id = new_id();
        self.objects.write().insert(id, Arc::new(RwLock::new(object)));
        id
    }

    pub fn read(&self, id: u64) -> Result<Reading<T>> {
        let objects = self.objects.read();
        self.find(&objects, id)?.try_read_arc().ok_or_else(|| self.busy())
    }

    /// `None` for a zero handle.
    pub fn read_optional(&self, id: u64) -> Result<Option<Reading<T>>> {
        (id != 0).then(|| self.read(id)).transpose()
    }

    pub fn change(&self, id: u64) -> Result<Changing<T>> {
        let objects = self.objects.read();
        self.find(&objects, id)?.try_write_arc().ok_or_else(|| self.busy())
    }

    /// `None` for a zero handle.
    pub fn remove(&self, id: u64) -> Result<Option<T>> {
        if id == 0 {
            return Ok(None);
        }
        let mut objects = self.objects.write();
        // Only this table hands out references, and it is locked.
        if Arc::strong_count(self.find(&objects, id)?) > 1 {
            return Err(self.busy());
        }
        Ok(objects.remove(&id).and_then(Arc::into_inner).map(RwLock::into_inner))
    }

    fn find<'a, O>(&self, objects: &'a BTreeMap<u64, O>, id: u64) -> Result<&'a O> {
        objects.get(&id).ok_or_else(|| stale(self.kind, id))
    }

    fn busy(&self) -> Error {
        let kind = self.kind;
        THRONG_ERROR_BUSY.because(format_args!("the {kind} is in another call, or is given twice"))
    }
}

#[test]
fn many_may_read_an_object_but_one_that_changes_or_destroys_it_needs_it_alone() {
    use crate::error::call;
    let table = Table::new("number");
    let id = table.add(7);
    let attempts = || {
        let (read, change) = (|| table.read(id).map(drop), || table.change(id).map(drop));
        [call(read), call(change), call(|| table.remove(id).map(drop))]
    };
    let reading = table.read(id);
    assert_eq!(attempts(), [THRONG_OK, THRONG_ERROR_BUSY, THRONG_ERROR_BUSY]);
    drop(reading);
    let changing = table.change(id);
    assert_eq!(attempts(), [THRONG_ERROR_BUSY; 3]);
    drop(changing);
    assert_eq!(attempts(), [THRONG_OK; 3]);
    assert_eq!(attempts(), [THRONG_ERROR_HANDLE; 3]);
}
