//! Groups, optional steps and branches, modes and hints, mistakes and scores.

use crate::playtest::*;

/// Each is a name, its parent, and its settings. A name in capitals is a group.
fn job(settings: &str, steps: &[(&str, &str, &str)]) -> Playtest {
    let test = Playtest::new().spawn("job", format!("scripts = ['job'], set = {{ {settings} }}"));
    steps.iter().fold(test, |test, (name, parent, set)| {
        let kind = if name.starts_with(char::is_uppercase) {
            "scripts = ['group']"
        } else {
            "prefab = 'objective'"
        };
        test.spawn(name, format!("{kind}, parent = '{parent}', set = {{ {set} }}"))
    })
}

/// Switches each on, at 1 s, 2 s and so on.
fn doing(test: Playtest, names: &[&str]) -> Playtest {
    names
        .iter()
        .zip(1..)
        .fold(test, |test, (name, time)| test.change(time as f32, name, "signal = 1"))
}

/// The steps for which a probe is true, half a second after each whole one.
fn each_second(test: &Playtest, names: &[&str], probe: &str, seconds: u32) -> Vec<String> {
    let probes: Vec<_> = names.iter().map(|name| format!("{name}.{probe}")).collect();
    let trace = test.run(seconds as f32, &Vec::from_iter(probes.iter().map(String::as_str)));
    let at = |time: u32| {
        names
            .iter()
            .zip(&probes)
            .filter(|(_, it)| trace.flag(time as f32 + 0.5, it))
            .map(|it| *it.0)
            .collect()
    };
    (0..seconds).map(at).collect()
}

#[test]
fn a_group_is_done_in_any_order_and_takes_its_turn_as_one() {
    let steps = [
        ("a", "job", ""),
        ("G", "job", ""),
        ("b", "G", ""),
        ("H", "G", "group.any_order = false"),
        ("c", "H", ""),
        ("d", "H", ""),
        ("e", "job", ""),
    ];
    let test = doing(job("", &steps), &["a", "c", "d", "b", "e"]).reload(2.2);
    assert_eq!(
        each_second(&test, &["a", "b", "c", "d", "e"], "current", 6),
        ["a", "bc", "bd", "b", "e", ""]
    );
}

#[test]
fn an_optional_step_is_open_until_the_player_goes_on_and_costs_nothing() {
    let steps = [("a", "job", "objective.optional = true"), ("b", "job", ""), ("c", "job", "")];
    let test = doing(job("", &steps), &["b", "a", "c"]);
    assert_eq!(each_second(&test, &["a", "b", "c"], "current", 4), ["ab", "c", "c", ""]);
    let trace = test.run(3.5, &["job.score", "a.done"]);
    assert_eq!(["job.score", "a.done"].map(|it| trace.number(3.5, it)), [100.0, 0.0]);
}

#[test]
fn a_branch_is_decided_when_its_turn_comes_and_a_choice_drops_the_other_way() {
    for (is_taken, wanted) in [(1, ["a", "b", "c"]), (0, ["a", "c", "c"])] {
        let test = job("", &[("a", "job", ""), ("G", "job", ""), ("b", "G", ""), ("c", "job", "")]);
        let when = |value: i32| format!("input = 'when', signal = {value}");
        let test = doing(test, &["a", "b"]).change(0.5, "G", when(is_taken)).change(
            1.2,
            "G",
            when(1 - is_taken),
        );
        assert_eq!(each_second(&test, &["a", "b", "c"], "current", 3), wanted);
    }
    let test = job(
        "",
        &[
            ("G", "job", "group.needs = 1"),
            ("a", "G", ""),
            ("b", "G", ""),
            ("c", "job", "objective.points = 3"),
        ],
    );
    let test = doing(test, &["b", "c"]);
    assert_eq!(each_second(&test, &["a", "b", "c"], "current", 3), ["ab", "c", ""]);
    let trace = test.run(2.5, &["job.score"]);
    assert_eq!([1.5, 2.5].map(|time| trace.number(time, "job.score")), [25.0, 100.0]);
}

#[test]
fn a_step_is_shown_and_spoken_when_guided_on_request_in_practice_and_never_in_an_exam() {
    for (mode, wanted, score) in [
        ("guided", ["a", "a", "b"], 50.0),
        ("practice", ["", "a", ""], 45.0),
        ("exam", ["", "", ""], 50.0),
    ] {
        let steps = [("a", "job", ""), ("b", "job", "objective.voice = 'bell/Sound of chime'")];
        let test = job("job.hint_penalty = 5", &steps)
            .spawn("bell", "prefab = 'bell'")
            .with(format!("mode = '{mode}'"));
        let test = doing(test, &["job", "a"]).reload(1.2);
        assert_eq!(each_second(&test, &["a", "b"], "shown", 3), wanted, "{mode}");
        let trace = test.run(2.5, &["job.score", "bell/Sound of chime.playing"]);
        assert_eq!(
            [1.9, 2.5].map(|time| trace.flag(time, "bell/Sound of chime.playing")),
            [false, mode == "guided"]
        );
        assert_eq!(trace.number(2.5, "job.score"), score);
    }
}

#[test]
fn a_mistake_counts_while_its_conditions_hold_and_outlasts_a_save_and_a_reset() {
    for (repeats, count) in [(false, 1.0), (true, 2.0)] {
        let test = job("", &[("a", "job", "")])
            .spawn("m", format!("prefab = 'mistake', set = {{ mistake.penalty = 15, mistake.lasts = true, mistake.repeats = {repeats} }}"))
            .spawn("reset", "scripts = ['reset'], set = { reset.part = 'm' }")
            .change(0.1, "a", "signal = 1");
        let signals = [
            ("while", 0),
            ("made", 1),
            ("unless", 1),
            ("while", 1),
            ("unless", 0),
            ("made", 0),
            ("made", 1),
        ];
        let test = signals.into_iter().zip(1..).fold(test, |test, ((input, value), time)| {
            test.change(time as f32, "m", format!("input = '{input}', signal = {value}"))
        });
        let trace =
            test.reload(7.3).change(7.6, "reset", "signal = 1").run(8.0, &["m.count", "job.score"]);
        assert_eq!([4.5, 5.5, 8.0].map(|time| trace.number(time, "m.count")), [0.0, 1.0, count]);
        assert_eq!(trace.number(8.0, "job.score"), 100.0 - 15.0 * count);
    }
}

#[test]
fn a_grave_mistake_ends_the_job_and_one_after_the_finish_does_not_count() {
    let test = job("job.pass_mark = 0", &[("a", "job", "objective.targets = 'end'")])
        .spawn("end", "prefab = 'finish'")
        .spawn("m", "prefab = 'mistake', set = { mistake.grave = true }");
    for (order, wanted) in [(["m", "a"], [0.0, 1.0, 0.0]), (["a", "m"], [1.0, 1.0, 1.0])] {
        let probes = ["job.passed", "job.over", "a.done"];
        let trace = doing(test.clone(), &order).run(2.5, &probes);
        assert_eq!(probes.map(|it| trace.number(2.5, it)), wanted);
    }
}

#[test]
fn an_act_is_a_mistake_only_if_it_was_wrong_when_it_was_done() {
    for (order, count) in [(["made", "while"], 0.0), (["while", "made"], 1.0)] {
        let test = job("", &[("a", "job", "")]).spawn("m", "prefab = 'mistake'");
        let test = test.change(0.1, "m", "input = 'while', signal = 0");
        let test = order.into_iter().zip([1.0, 2.0]).fold(test, |test, (input, time)| {
            test.change(time, "m", format!("input = '{input}', signal = 1"))
        });
        assert_eq!(test.reload(1.5).run(3.0, &["m.count"]).number(3.0, "m.count"), count);
    }
}

#[test]
fn a_step_that_is_done_before_its_turn_costs_but_one_that_was_always_so_does_not() {
    let test =
        job("job.early_penalty = 25", &[("a", "job", ""), ("b", "job", ""), ("c", "job", "")]);
    let test = test.change(0.0, "c", "signal = 1");
    for (order, score) in [(["a", "b"], 100.0), (["b", "a"], 75.0)] {
        let trace = doing(test.clone(), &order).reload(1.5).run(3.0, &["job.score"]);
        assert_eq!(trace.number(3.0, "job.score"), score);
    }
}
