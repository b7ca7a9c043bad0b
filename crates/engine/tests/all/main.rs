//! The tests from outside, in one program, as each program costs a link.

mod common;
mod each_move;
mod exactness;
mod memory;
mod mutations;
mod patterns;
mod playing;
mod proofs;
mod simd_signature;
mod vectors;
