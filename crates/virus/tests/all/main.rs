//! The tests from outside, in one program, as each program costs a link.

mod simd_model;
mod simd_vectors;
mod text;
