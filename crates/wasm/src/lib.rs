//! The analysis board knows no rule, and asks a [`Desk`] for everything, in JSON. In a page that
//! runs as WebAssembly, and in a notebook it runs in the kernel.
//!
//! `page/web/board/types.d.ts` has the same calls and answers, as the board sees them.

mod desk;
#[cfg(target_family = "wasm")]
mod exports;
mod position;
mod review;
mod rivals;
mod starts;
mod study;
mod values;
mod why;

pub use desk::Desk;

/// An answer, or what to tell the user instead.
type Answer<T = serde_json::Value> = Result<T, Box<dyn std::error::Error>>;
