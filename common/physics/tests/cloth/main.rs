//! The cloth against closed forms, counts and properties, and the fast path against the plain one.

mod accounts;
mod contact;
mod cutting;
mod fast;
mod hanging;
mod retuning;
mod scenes;
mod tethers;
