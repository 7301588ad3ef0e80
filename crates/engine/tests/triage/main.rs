#![cfg(test)]

mod forged;
mod gate;
mod hostile;
mod model;
mod real;
mod support;
mod trace;
mod writes;
