//! The settings that the menus offer.

use fulcrum_input::{Quality, Settings, Turning};

pub(super) struct Setting {
    pub name: &'static str,
    kind: Kind,
}

enum Kind {
    /// With its words for false and for true.
    Switch(fn(&mut Settings) -> &mut bool, [&'static str; 2]),
    /// With its least, its most and its step, in thousandths, and how it is shown.
    Number(fn(&mut Settings) -> &mut f32, [u32; 3], fn(f32) -> String),
    Turning,
    Quality,
}

const fn switch(name: &'static str, field: fn(&mut Settings) -> &mut bool) -> Setting {
    Setting { name, kind: Kind::Switch(field, ["Off", "On"]) }
}

const fn grip(field: fn(&mut Settings) -> &mut bool) -> Setting {
    Setting { name: "Grip", kind: Kind::Switch(field, ["Hold", "Toggle"]) }
}

const fn hand(field: fn(&mut Settings) -> &mut bool) -> Setting {
    Setting { name: "Handedness", kind: Kind::Switch(field, ["Right", "Left"]) }
}

const fn number(
    name: &'static str,
    field: fn(&mut Settings) -> &mut f32,
    range: [u32; 3],
    show: fn(f32) -> String,
) -> Setting {
    Setting { name, kind: Kind::Number(field, range, show) }
}

fn percent(share: f32) -> String {
    format!("{:.0}%", share * 100.0)
}

fn degrees(angle: f32) -> String {
    format!("{angle:.0}°")
}

fn per_second(angle: f32) -> String {
    format!("{angle:.0}°/s")
}

pub(super) static GROUPS: [(&str, &[Setting]); 4] = [
    (
        "Picture and sound",
        &[
            number("Volume", |it| &mut it.game.volume, [0, 1000, 100], percent),
            number(
                "Field of view",
                |it| &mut it.game.field_of_view,
                [40_000, 110_000, 5000],
                degrees,
            ),
            Setting { name: "Quality", kind: Kind::Quality },
            switch("Full screen", |it| &mut it.game.full_screen),
            switch("Glove for mouse and pad", |it| &mut it.game.glove),
            switch("Show the frame times", |it| &mut it.game.frame_times),
        ],
    ),
    (
        "Mouse",
        &[
            number(
                "Sensitivity",
                |it| &mut it.mouse.sensitivity,
                [10, 1000, 10],
                |degrees| percent(degrees * 10.0),
            ),
            switch("Invert up and down", |it| &mut it.mouse.invert_y),
            grip(|it| &mut it.mouse.toggle_grip),
        ],
    ),
    (
        "Gamepad",
        &[
            number(
                "Look speed",
                |it| &mut it.pad.look_speed,
                [40_000, 500_000, 20_000],
                per_second,
            ),
            switch("Invert up and down", |it| &mut it.pad.invert_y),
            number("Dead zone", |it| &mut it.pad.dead_zone, [0, 500, 50], percent),
            grip(|it| &mut it.pad.toggle_grip),
            hand(|it| &mut it.pad.left_handed),
            switch("Rumble", |it| &mut it.pad.rumble),
        ],
    ),
    (
        "Headset",
        &[
            Setting { name: "Turning", kind: Kind::Turning },
            number("Snap angle", |it| &mut it.vr.snap_angle, [15_000, 90_000, 15_000], degrees),
            number(
                "Smooth speed",
                |it| &mut it.vr.turn_speed,
                [30_000, 360_000, 30_000],
                per_second,
            ),
            number("Vignette", |it| &mut it.vr.vignette, [0, 1000, 250], percent),
            number("Dead zone", |it| &mut it.vr.dead_zone, [0, 500, 50], percent),
            switch("Teleport", |it| &mut it.vr.teleport),
            switch("Distance grab", |it| &mut it.vr.distance_grab),
            switch("Seated", |it| &mut it.vr.seated),
            number(
                "Seated eye height",
                |it| &mut it.vr.seated_height,
                [1000, 2200, 50],
                |metres| format!("{metres:.2} m"),
            ),
            grip(|it| &mut it.vr.toggle_grip),
            hand(|it| &mut it.vr.left_handed),
            switch("Resolution follows the load", |it| &mut it.vr.follows_load),
        ],
    ),
];

impl Setting {
    pub fn show(&self, settings: &Settings) -> String {
        match self.kind {
            Kind::Switch(field, words) => words[usize::from(*field(&mut settings.clone()))].into(),
            Kind::Number(field, _, show) => show(*field(&mut settings.clone())),
            Kind::Turning => format!("{:?}", settings.vr.turning),
            Kind::Quality => format!("{:?}", settings.game.quality),
        }
    }

    pub fn adjust(&self, settings: &mut Settings, steps: isize) {
        match self.kind {
            Kind::Switch(field, _) => *field(settings) ^= true,
            Kind::Number(field, range, _) => {
                let ([least, most, step], value) =
                    (range.map(|number| number as f32), field(settings));
                *value = (((*value * 1000.0 / step).round() + steps as f32) * step)
                    .clamp(least, most)
                    / 1000.0;
            }
            Kind::Turning => {
                settings.vr.turning = if settings.vr.turning == Turning::Snap {
                    Turning::Smooth
                } else {
                    Turning::Snap
                }
            }
            Kind::Quality => {
                let next = (settings.game.quality as isize + steps).rem_euclid(3) as usize;
                settings.game.quality = [Quality::Low, Quality::Medium, Quality::High][next];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_changes_a_setting_and_either_end_of_it_can_be_read_back() {
        for setting in GROUPS.iter().flat_map(|(_, settings)| *settings) {
            let [low, high] = [-1, 1].map(|way| {
                let mut settings = Settings::default();
                (0..200 + way.max(0)).for_each(|_| setting.adjust(&mut settings, way));
                assert_eq!(
                    toml::from_str(&toml::to_string(&settings).unwrap()).as_ref(),
                    Ok(&settings)
                );
                setting.show(&settings)
            });
            assert_ne!(low, high, "{}", setting.name);
        }
    }
}
