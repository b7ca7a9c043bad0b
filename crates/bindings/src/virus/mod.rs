//! The native half of `virants.virus`.

pub mod batch;
pub mod board;
pub mod bots;
pub mod budget;
pub mod contest;
pub mod desk;
pub mod engine;
pub mod estimate;
pub mod game;
pub mod overlay;
pub mod program;
pub mod proof;
pub mod records;
pub mod referee;
pub mod results;
pub mod review;
pub mod round_robin;
pub mod rules;
pub mod sample;
pub mod scripted;
pub mod serve;
pub mod solver;
