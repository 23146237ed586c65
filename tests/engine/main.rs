//! Behaviour, through the real engine and with no window.

mod bodies;
mod carrying;
mod check;
mod course;
mod dent_meshes;
mod dents;
mod devices;
mod flyer;
mod levers;
mod models;
mod own_game;
mod playtest;
mod room_scale;
mod screws;
mod stage;
mod stored;
mod vehicle_body;
mod vehicle_orders;
mod vehicle_route;
mod vehicle_trouble;
mod walker;
mod walker_traps;
mod wiring;
mod wrench;
