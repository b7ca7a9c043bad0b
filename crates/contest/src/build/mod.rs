//! From a source to a program.

mod builder;
mod cache;
mod disk;
mod message;
mod outside;
mod python;

pub use builder::Builder;
pub use cache::Cache;
pub use outside::BuildFailure;
