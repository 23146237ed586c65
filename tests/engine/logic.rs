//! Counters, timers, ranges, sums, products, ramps and readouts.

use crate::playtest::*;

fn gate(script: &str, set: &str) -> Playtest {
    let test = Playtest::new()
        .meter("out")
        .spawn("reset", "scripts = ['reset'], set = { reset.part = 'it' }");
    test.spawn("it", format!("scripts = ['{script}'], set = {{ {script}.targets = 'out', {set} }}"))
}

fn sent(test: Playtest, signals: &[(f32, &str, f32)]) -> Playtest {
    signals.iter().fold(test, |test, (time, input, value)| {
        test.change(*time, "it", format!("input = '{input}', signal = {value}"))
    })
}

#[test]
fn a_counter_counts_rises_up_and_down_and_not_below_nought() {
    let pulses = ["down", "up", "up", "down", "up", "reset"].into_iter().zip(1..);
    let signals: Vec<_> = pulses
        .flat_map(|(input, time)| [(time as f32, input, 1.0), (time as f32 + 0.2, input, 0.0)])
        .collect();
    let trace = sent(gate("counter", "counter.goal = 2"), &signals)
        .reload(3.7)
        .run(6.5, &["it.value", "out.value"]);
    let counts = [1.5, 2.5, 3.5, 4.5, 5.5, 6.5]
        .map(|time| (trace.number(time, "it.value"), trace.number(time, "out.value")));
    assert_eq!(counts, [(0.0, 0.0), (1.0, 0.0), (2.0, 1.0), (1.0, 0.0), (2.0, 1.0), (0.0, 0.0)]);
}

#[test]
fn a_timer_restarts_or_waits_and_is_up_on_time_at_any_rate() {
    for (rate, restarts, up_at) in
        [(60, true, 4.0), (144, true, 4.0), (60, false, 3.0), (144, false, 3.0)]
    {
        let test =
            gate("timer", &format!("timer.seconds = 2, timer.restarts = {restarts}")).rate(rate);
        let trace = sent(test, &[(0.0, "run", 1.0), (1.0, "run", 0.0), (2.0, "run", 1.0)])
            .reload(2.5)
            .run(4.2, &["out.value"]);
        assert_eq!(
            [-0.03, 0.03].map(|by| trace.number(up_at + by, "out.value")),
            [0.0, 1.0],
            "{rate} {restarts}"
        );
    }
}

#[test]
fn a_ramp_rises_and_falls_at_its_rates_holds_and_is_reset() {
    for rate in END_RATES {
        let test = gate("ramp", "ramp.start = 1, ramp.rise = 2, ramp.fall = 0.5").rate(rate);
        let test =
            sent(test, &[(0.0, "value", 4.0), (2.0, "value", 0.0), (4.0, "hold", 1.0)]).reload(3.0);
        let trace = test
            .at(0.5, "hitch = 0.25")
            .change(5.0, "reset", "signal = 1")
            .run(5.5, &["out.value"]);
        for (time, wanted) in [(1.0, 3.0), (1.9, 4.0), (4.0, 3.0), (4.9, 3.0), (5.5, 1.0)] {
            assert_near(trace.number(time, "out.value"), wanted, 0.04);
        }
    }
}

#[test]
fn ranges_sums_products_and_readouts_do_their_arithmetic() {
    let source = |test: Playtest, name, value: f32, target| {
        test.spawn(
            name,
            format!(
                "scripts = ['sum'], set = {{ sum.offset = {value}, sum.targets = '{target}' }}"
            ),
        )
    };
    let result = |test: Playtest, probe| test.run(0.1, &[probe]).number(0.1, probe);
    let sum = source(
        source(source(gate("sum", "sum.offset = 1"), "a", 5.0, "it"), "b", 2.5, "it"),
        "c",
        3.0,
        "it.subtract",
    );
    assert_eq!(result(sum, "out.value"), 5.5);
    assert_eq!(
        result(
            source(source(gate("product", "product.factor = -2"), "a", 1.5, "it"), "b", 4.0, "it"),
            "out.value"
        ),
        -12.0
    );
    for (value, wanted) in [(9.9, 0.0), (10.0, 1.0), (20.0, 1.0), (20.1, 0.0)] {
        assert_eq!(
            result(
                source(gate("range", "range.low = 10, range.high = 20"), "a", value, "it"),
                "out.value"
            ),
            wanted
        );
    }
    let readout = Playtest::new().spawn("it", "prefab = 'readout', set = { readout.scale = 1.8, readout.offset = 32, readout.unit = '°F' }");
    assert_eq!(result(source(readout, "a", 36.63, "it"), "it.shown"), 97.9);
}
