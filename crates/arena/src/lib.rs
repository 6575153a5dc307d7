//! Everything between the engines and the front ends: the referee, tournaments, and the files and JSON
//! shapes that they read and write. Each module imports only those before it in this list:
//! `statistics`, [`random`], [`folders`], [`sandbox`], [`wire`], [`files`], [`submission`], [`pool`],
//! [`referee`], [`tournament`], [`report`], [`league_folder`].

pub mod files;
pub mod folders;
pub mod league_folder;
pub mod pool;
pub mod random;
pub mod referee;
pub mod report;
pub mod sandbox;
mod statistics;
pub mod submission;
pub mod tournament;
pub mod wire;
