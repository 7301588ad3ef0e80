//! Drills through the engine alone. Tests may name scenarios; the engine may not.
#![cfg(test)]

mod budgets;
mod clocks;
mod coaching;
mod crowd;
mod debriefs;
mod forged;
mod forks;
mod house;
mod properties;
mod setbacks;
mod support;
mod votes;
