//! The native half of `virants.ants`.

pub mod ecosystem;
pub mod experiment;
pub mod frame;
pub mod hill;
pub mod kind;
pub mod rates;
pub mod sweep;
pub mod tables;
pub mod trial;
pub mod work;
