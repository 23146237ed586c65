//! Struck metal, made of decaying partials and a burst of noise, and the hum of a motor.

use crate::{Result, draft::Forge};
use std::{f32::consts::TAU, io::Cursor};

const RATE: u32 = 44_100;

/// Each partial is hertz, loudness, and the seconds in which it falls to a third.
const SOUNDS: &[(&str, f32, &[[f32; 3]])] = &[
    (
        "clang",
        0.3,
        &[
            [96.0, 0.3, 0.16],
            [233.0, 0.22, 0.2],
            [389.0, 0.16, 0.14],
            [877.0, 0.1, 0.1],
            [1610.0, 0.06, 0.05],
        ],
    ),
    ("thud", 0.15, &[[70.0, 0.6, 0.05], [128.0, 0.3, 0.03]]),
    ("click", 0.5, &[[2300.0, 0.3, 0.008], [3700.0, 0.2, 0.005], [900.0, 0.2, 0.012]]),
    (
        "knock",
        0.3,
        &[[170.0, 0.45, 0.05], [410.0, 0.25, 0.04], [1130.0, 0.12, 0.06], [2650.0, 0.06, 0.03]],
    ),
    ("clink", 0.25, &[[1480.0, 0.3, 0.06], [2390.0, 0.22, 0.045], [4100.0, 0.12, 0.03]]),
    ("creak", 0.1, &[[610.0, 0.2, 0.035], [655.0, 0.2, 0.035], [1290.0, 0.1, 0.02]]),
    (
        "buzz",
        0.0,
        &[[196.0, 0.35, 0.16], [208.0, 0.3, 0.16], [588.0, 0.14, 0.12], [624.0, 0.12, 0.12]],
    ),
    ("snap", 0.8, &[[1250.0, 0.45, 0.02], [2900.0, 0.3, 0.012], [420.0, 0.3, 0.025]]),
    ("chime", 0.03, &[[784.0, 0.35, 0.3], [1175.0, 0.25, 0.25], [2352.0, 0.08, 0.1]]),
];

const STEADY: f32 = f32::INFINITY;

/// Machines. Each has whole cycles in one second, so that it loops with no click, and its noise is a steady rush.
const LOOPS: &[(&str, f32, &[[f32; 3]])] = &[
    (
        "motor",
        0.0,
        &[
            [50.0, 0.3, STEADY],
            [100.0, 0.22, STEADY],
            [153.0, 0.1, STEADY],
            [202.0, 0.08, STEADY],
            [607.0, 0.02, STEADY],
        ],
    ),
    // 24 turns a second, with six vanes, over the hum of the mains.
    (
        "pump",
        0.25,
        &[
            [48.0, 0.25, STEADY],
            [100.0, 0.15, STEADY],
            [144.0, 0.16, STEADY],
            [288.0, 0.07, STEADY],
            [291.0, 0.04, STEADY],
            [864.0, 0.015, STEADY],
        ],
    ),
    (
        "whine",
        0.12,
        &[
            [310.0, 0.2, STEADY],
            [620.0, 0.15, STEADY],
            [1243.0, 0.1, STEADY],
            [2480.0, 0.04, STEADY],
        ],
    ),
    // Two cylinders at 1,800 turns a minute fire 30 times a second.
    (
        "engine",
        0.3,
        &[
            [30.0, 0.16, STEADY],
            [60.0, 0.26, STEADY],
            [90.0, 0.2, STEADY],
            [120.0, 0.14, STEADY],
            [150.0, 0.08, STEADY],
            [240.0, 0.05, STEADY],
        ],
    ),
    // Partials that are 9 Hz apart beat, as the links of a chain do on a sheave.
    (
        "winch",
        0.2,
        &[
            [72.0, 0.2, STEADY],
            [702.0, 0.08, STEADY],
            [711.0, 0.12, STEADY],
            [720.0, 0.14, STEADY],
            [729.0, 0.12, STEADY],
            [738.0, 0.08, STEADY],
        ],
    ),
    ("rush", 1.0, &[[60.0, 0.01, STEADY]]),
];

pub fn write(forge: &mut Forge) -> Result {
    for &(name, noise, partials) in SOUNDS.iter().chain(LOOPS) {
        let spec = hound::WavSpec {
            channels: 1,
            sample_rate: RATE,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let mut bytes = Cursor::new(Vec::new());
        let mut wav = hound::WavWriter::new(&mut bytes, spec)?;
        let seconds = 6.0 * partials.iter().map(|[.., decay]| *decay).fold(0.0, f32::max);
        let (loops, mut random, mut rush) = (!seconds.is_finite(), 1u32, 0.0);
        let seconds = if loops { 1.0 } else { seconds };
        for sample in 0..(seconds * RATE as f32) as u32 {
            let time = sample as f32 / RATE as f32;
            random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let ring: f32 = partials
                .iter()
                .map(|[hertz, loudness, decay]| {
                    (TAU * hertz * time).sin() * loudness * (-time / decay).exp()
                })
                .sum();
            let hiss = random as i32 as f32 / i32::MAX as f32 * noise;
            rush += 0.15 * (hiss - rush);
            let strike = if loops { rush } else { hiss * (-time / 0.003).exp() };
            wav.write_sample(((ring + strike) * 0.8 * f32::from(i16::MAX)) as i16)?;
        }
        wav.finalize()?;
        forge.write(&format!("sounds/{name}.wav"), bytes.get_ref())?;
    }
    Ok(())
}
