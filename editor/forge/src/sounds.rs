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
    ("chime", 0.03, &[[784.0, 0.35, 0.3], [1175.0, 0.25, 0.25], [2352.0, 0.08, 0.1]]),
];

/// Whole cycles in one second, so that it loops with no click.
const MOTOR: &[[f32; 3]] = &[
    [50.0, 0.3, f32::INFINITY],
    [100.0, 0.22, f32::INFINITY],
    [153.0, 0.1, f32::INFINITY],
    [202.0, 0.08, f32::INFINITY],
    [607.0, 0.02, f32::INFINITY],
];

pub fn write(forge: &mut Forge) -> Result {
    for &(name, noise, partials) in SOUNDS.iter().chain(&[("motor", 0.0, MOTOR)]) {
        let spec = hound::WavSpec {
            channels: 1,
            sample_rate: RATE,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let mut bytes = Cursor::new(Vec::new());
        let mut wav = hound::WavWriter::new(&mut bytes, spec)?;
        let seconds = 6.0 * partials.iter().map(|[.., decay]| *decay).fold(0.0, f32::max);
        let (seconds, mut random) = (if seconds.is_finite() { seconds } else { 1.0 }, 1u32);
        for sample in 0..(seconds * RATE as f32) as u32 {
            let time = sample as f32 / RATE as f32;
            random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let ring: f32 = partials
                .iter()
                .map(|[hertz, loudness, decay]| {
                    (TAU * hertz * time).sin() * loudness * (-time / decay).exp()
                })
                .sum();
            let strike = random as i32 as f32 / i32::MAX as f32 * noise * (-time / 0.003).exp();
            wav.write_sample(((ring + strike) * 0.8 * f32::from(i16::MAX)) as i16)?;
        }
        wav.finalize()?;
        forge.write(&format!("sounds/{name}.wav"), bytes.get_ref())?;
    }
    Ok(())
}
