//! Behaviour, through the real engine and with no window.

mod bodies;
mod carrying;
mod devices;
mod flyer;
mod levers;
mod playtest;
mod room_scale;
mod screws;
mod walker;
mod wiring;
mod wrench;
