//! Lists the gamepads, for a bug report.

use super::{layout::Layout, pads::open};
use gilrs::{MappingSource, PowerInfo};
use std::time::{Duration, Instant};

/// Windows' list of pads starts empty, and fills as it announces them.
const WAIT: Duration = Duration::from_secs(if cfg!(windows) { 1 } else { 0 });

/// One connected gamepad, for a report.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PadReport {
    /// What the system calls it.
    pub name: String,
    /// Where its layout comes from, or None if it has no known one.
    pub mapping: Option<&'static str>,
    /// Whether it can rumble.
    pub can_rumble: bool,
    /// Percent, if it says. A Bluetooth pad that does not say is reported by gilrs as wired.
    pub battery: Option<u8>,
}

/// The gamepads that are connected now.
pub fn list_pads() -> Result<Vec<PadReport>, String> {
    let (mut gilrs, began) = (open()?, Instant::now());
    while let Some(left) = WAIT.checked_sub(began.elapsed()) {
        gilrs.next_event_blocking(Some(left));
    }
    let report = |(_, pad): (_, gilrs::Gamepad)| PadReport {
        name: pad.os_name().into(),
        mapping: match pad.mapping_source() {
            MappingSource::SdlMappings => Some("SDL's mapping"),
            _ if Layout::of(&pad).is_unlisted_xbox => {
                Some("the Xbox layout, by vendor and product")
            }
            _ => Layout::is_mapped(&pad).then_some("the driver's layout"),
        },
        can_rumble: pad.is_ff_supported(),
        battery: match pad.power_info() {
            PowerInfo::Discharging(percent) | PowerInfo::Charging(percent) => Some(percent),
            _ => None,
        },
    };
    Ok(gilrs.gamepads().map(report).collect())
}
