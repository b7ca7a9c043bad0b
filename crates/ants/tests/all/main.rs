//! The tests from outside, in one program, as each program costs a link.

mod ecosystem;
mod invariants;
mod laws;
