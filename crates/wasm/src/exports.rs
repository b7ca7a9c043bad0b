//! How a worker calls a desk: it writes a request where `room` says, calls `answer`, and reads that
//! many bytes at `text`.

#![allow(unsafe_code, reason = "the exported names are fixed")]

use std::cell::RefCell;

use virants_engine::Resources;

use crate::Desk;

/// With a rival's and the stack, that keeps a page under 200 MB.
const MEMORY_MB: u64 = 112;

thread_local! {
    static TEXT: RefCell<Vec<u8>> = RefCell::default();
    static DESK: RefCell<Desk> =
        Desk::new(Resources::new(1, MEMORY_MB).expect("the cap is valid")).into();
}

#[unsafe(no_mangle)]
extern "C" fn room(bytes: usize) -> *mut u8 {
    TEXT.set(vec![0; bytes]);
    text()
}

#[unsafe(no_mangle)]
extern "C" fn text() -> *mut u8 {
    TEXT.with_borrow_mut(|text| text.as_mut_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn answer() -> usize {
    let request = TEXT.take();
    let answer = DESK.with_borrow_mut(|desk| desk.answer(&String::from_utf8_lossy(&request)));
    let bytes = answer.len();
    TEXT.set(answer.into_bytes());
    bytes
}
