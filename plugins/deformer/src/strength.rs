//! How a material resists: it springs back from a little, and then gives way to a force that
//! rises with the depth of the dent.

/// Metres that any material bends and springs back from.
const SPRING_BACK: f32 = 0.004;

/// The force that deepens a dent is `yield_force + hardening * depth`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strength {
    /// Newtons. A lighter load leaves no mark.
    pub yield_force: f32,
    /// Newtons more for each metre of depth.
    pub hardening: f32,
}

impl Default for Strength {
    /// Sheet metal.
    fn default() -> Self {
        Self::SHEET_METAL
    }
}

impl Strength {
    /// A car's door, or an oil drum.
    pub const SHEET_METAL: Self = Self { yield_force: 1000.0, hardening: 20_000.0 };
    /// Soft enough for a bucket of water to sink into.
    pub const CLAY: Self = Self { yield_force: 100.0, hardening: 4000.0 };
    /// Nothing that a person can throw does more than mark it.
    pub const ARMOUR: Self = Self { yield_force: 20_000.0, hardening: 400_000.0 };

    fn force_at(&self, depth: f32) -> f32 {
        self.yield_force + self.hardening * depth
    }

    /// Joules that a dent of `depth` takes without getting any deeper.
    pub(crate) fn elastic_energy(&self, depth: f32) -> f32 {
        self.force_at(depth) * SPRING_BACK / 2.0
    }

    /// Metres that `joules` of work add to a dent of `depth`.
    pub(crate) fn travel_for_work(&self, depth: f32, joules: f32) -> f32 {
        let force = self.force_at(depth);
        2.0 * joules / (force + (force * force + 2.0 * self.hardening * joules).sqrt())
    }

    /// Metres by which a dent of `depth` must deepen to bear `newtons`.
    pub(crate) fn travel_for_load(&self, depth: f32, newtons: f32) -> f32 {
        ((newtons - self.force_at(depth)) / self.hardening).max(0.0)
    }
}
