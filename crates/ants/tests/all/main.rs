//! The tests from outside, in one program, as each program costs a link.

mod invariants;
mod laws;
