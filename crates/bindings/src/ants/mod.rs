//! The native half of `virants.ants`.

pub mod ecosystem;
pub mod experiment;
pub mod hill;
pub mod kind;
pub mod scenes;
pub mod sweep;
pub mod tables;
pub mod work;
