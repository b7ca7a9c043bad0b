//! One HTML file that needs nothing else. Its tables are written here. Its board is the script in
//! `web`, which asks the engine's WebAssembly, and which a notebook's widgets share.

mod conduct;
mod frame;
mod games;
mod handout;
mod single;
mod tables;
mod web;

pub use handout::handout_page;
pub use single::Single;
pub use tables::results_page;
pub use web::{notebook_script, notebook_style};
