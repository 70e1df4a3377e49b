//! The options of the `truby` command, and the tiers that they control.

pub mod options;
pub mod tiers;
