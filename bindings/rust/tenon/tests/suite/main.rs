//! The crate as its users see it. The tests are one program, so that the library is linked once.

#![deny(unsafe_code)]

mod buffers;
mod control;
mod custom;
mod dims;
mod errors;
mod lifetimes;
mod models;
mod ops;
#[allow(unsafe_code)]
mod raw;
mod stores;
mod training;

use std::sync::Arc;

/// How many of `witness`'s clones have not been dropped.
fn others(witness: &Arc<impl ?Sized>) -> usize {
    Arc::strong_count(witness) - 1
}

/// A release callback may be run by another test's thread, and so a moment later.
fn wait_until(condition: impl Fn() -> bool) {
    for _ in 0..6000 {
        if condition() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("the condition never held");
}
