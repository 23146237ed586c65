//! Exponential smoothing that does not depend on the timestep.

/// The share of a gap that closes in `seconds`, at a time constant of `lag`. It is the same
/// however the time is cut into steps. With no lag, the gap closes at once.
#[doc(alias = "damp", alias = "lerp")]
pub fn approach(seconds: f32, lag: f32) -> f32 {
    if lag > 0.0 { -(-seconds / lag).exp_m1() } else { 1.0 }
}
