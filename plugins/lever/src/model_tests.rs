use crate::{Felt, Spring, Travel, Tuning};
use proptest::{prelude::*, test_runner::TestRunner};

const RATES: [f32; 5] = [60.0, 72.0, 90.0, 120.0, 144.0];

/// Moves the hand by `total` in steps of a tenth, and returns what it felt.
fn push(travel: &mut Travel, tuning: &Tuning, total: f64) -> Vec<Felt> {
    (0..(total.abs() * 10.0).round() as u32)
        .filter_map(|_| travel.step(tuning, 0.01, Some(0.1f64.copysign(total))))
        .collect()
}

fn assert_near(actual: f32, wanted: f32, within: f32) {
    assert!((actual - wanted).abs() <= within, "{actual} is not within {within} of {wanted}");
}

#[test]
fn only_the_overtravel_must_be_undone_however_far_the_hand_went() {
    for overtravel in [0.0, 5.0] {
        let tuning = Tuning { overtravel, ..Tuning::default() };
        let mut travel = Travel::at(0.0, &tuning);
        assert!(matches!(push(&mut travel, &tuning, 700.0)[..], [Felt::Stop(_)]));
        assert_eq!(travel.value(), 45.0);
        push(&mut travel, &tuning, -20.0);
        assert_near(travel.value(), 25.0 + overtravel, 1e-3);
    }
}

#[test]
fn a_hand_that_falls_short_of_a_stop_by_a_rounding_error_has_reached_it() {
    let tuning = Tuning::default();
    let mut travel = Travel::at(0.0, &tuning);
    assert!(matches!(travel.step(&tuning, 0.01, Some(45.0 - 7e-5)), Some(Felt::Stop(_))));
    assert_eq!(travel.normalized(&tuning), 1.0);
}

#[test]
fn a_detent_catches_at_its_width_and_holds_for_half_as_much_again() {
    let tuning = Tuning { detents: &[20.0], detent_width: 4.0, ..Tuning::default() };
    let mut travel = Travel::at(0.0, &tuning);
    assert_eq!(push(&mut travel, &tuning, 15.5), []);
    assert_eq!(push(&mut travel, &tuning, 1.0), [Felt::Click]);
    for tremor in [-2.0, 2.0, -2.0, 11.0] {
        assert_eq!(push(&mut travel, &tuning, tremor), []);
        assert_eq!(travel.value(), 20.0);
    }
    push(&mut travel, &tuning, 1.0);
    assert_near(travel.value(), 26.5, 1e-3);
}

#[test]
fn taking_hold_near_a_detent_moves_nothing() {
    let tuning = Tuning { detents: &[20.0], detent_width: 4.0, ..Tuning::default() };
    let mut travel = Travel::at(18.0, &tuning);
    assert_eq!(travel.step(&tuning, 0.01, Some(0.0)), None);
    assert_eq!(travel.value(), 18.0);
}

#[test]
fn a_spring_and_a_weight_close_their_gap_by_their_time_constant_at_every_rate() {
    for rate in RATES {
        let sprung = Tuning {
            spring: Spring::ToValue,
            spring_value: 10.0,
            spring_time: 0.5,
            ..Tuning::default()
        };
        let heavy = Tuning { weight: 0.5, ..Tuning::default() };
        let (mut returning, mut following) = (Travel::at(40.0, &sprung), Travel::at(0.0, &heavy));
        for step in 0..rate as u32 / 2 {
            returning.step(&sprung, 1.0 / rate, None);
            following.step(&heavy, 1.0 / rate, Some(if step == 0 { 30.0 } else { 0.0 }));
        }
        assert_near(returning.value(), 10.0 + 30.0 / std::f32::consts::E, 0.01);
        assert_near(following.value(), 30.0 - 30.0 / std::f32::consts::E, 0.01);
    }
}

#[test]
fn a_spun_wheel_coasts_its_speed_times_its_time_constant_and_then_rests() {
    for rate in RATES {
        let tuning = Tuning { min: 0.0, max: 1000.0, coast: 0.8, ..Tuning::default() };
        let mut travel = Travel::at(0.0, &tuning);
        for step in 0..rate as u32 * 10 {
            travel.step(
                &tuning,
                1.0 / rate,
                (step < rate as u32).then_some(f64::from(200.0 / rate)),
            );
        }
        assert_near(travel.value(), 200.0 + 200.0 * 0.8, 1.1);
        assert!(!travel.is_moving());
    }
}

#[test]
fn a_toggle_falls_to_the_nearer_end() {
    let tuning = Tuning { spring: Spring::ToNearestEnd, ..Tuning::default() };
    for (start, end) in [(1.0, 45.0), (-1.0, -45.0)] {
        let mut travel = Travel::at(start, &tuning);
        assert!(matches!(travel.step(&tuning, 5.0, None), Some(Felt::Stop(_))));
        assert_eq!(travel.value(), end);
    }
}

#[test]
fn no_motion_takes_it_past_its_stops() {
    let moves = prop::collection::vec(
        (
            prop::option::of(prop_oneof![prop::num::f64::ANY, -200.0..200.0]),
            prop_oneof![Just(0.0), 0.0f32..0.25],
        ),
        1..60,
    );
    let springs = prop::sample::select(vec![
        Spring::Off,
        Spring::ToValue,
        Spring::ToNearestEnd,
        Spring::ToNearestDetent,
    ]);
    let amounts = prop::array::uniform4(prop_oneof![Just(0.0f32), 0.0f32..5.0]);
    TestRunner::deterministic()
        .run(
            &(moves, springs, amounts, prop::num::f32::ANY),
            |(moves, spring, [overtravel, detent_width, weight, coast], start)| {
                let tuning = Tuning {
                    detents: &[-45.0, 3.0],
                    overtravel,
                    detent_width,
                    spring,
                    spring_value: 99.0,
                    weight,
                    coast,
                    ..Tuning::default()
                };
                let mut travel = Travel::at(start, &tuning);
                for (hand, seconds) in moves {
                    travel.step(&tuning, seconds, hand);
                    prop_assert!((-45.0..=45.0).contains(&travel.value()));
                }
                Ok(())
            },
        )
        .unwrap();
}
