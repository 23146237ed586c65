//! Checks a probe against what the file expects of it.

use crate::{
    file::{self, Fault, Number, SLACK, Triple, at, read},
    names::Names,
    probe::{Moment, Probe, show},
};
use fulcrum_protocol::{Reading, prelude::*};
use std::{fmt, ops::Range};
use toml::{Spanned, Value};

#[derive(Clone, Debug)]
enum Test {
    Near(Reading, f32),
    Above(f32),
    Below(f32),
    Is(Reading),
}

impl Test {
    fn passes(&self, actual: &Reading) -> bool {
        match (self, actual) {
            (Self::Near(Reading::Number(wanted), within), Reading::Number(actual)) => {
                (actual - wanted).abs() <= *within
            }
            (Self::Near(Reading::Vector(wanted), within), Reading::Vector(actual)) => {
                (Vector3::from(*actual) - Vector3::from(*wanted)).norm() <= *within
            }
            (Self::Above(limit), Reading::Number(actual)) => actual > limit,
            (Self::Below(limit), Reading::Number(actual)) => actual < limit,
            (Self::Is(wanted), _) => actual == wanted,
            _ => false,
        }
    }
}

impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Near(wanted, within) => write!(f, "within {within} of {}", show(Some(wanted))),
            Self::Above(limit) => write!(f, "above {limit}"),
            Self::Below(limit) => write!(f, "below {limit}"),
            Self::Is(wanted) => f.write_str(&show(Some(wanted))),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Expectation {
    pub span: Range<usize>,
    pub probe: Probe,
    tests: Vec<Test>,
    from: f64,
    until: f64,
    /// The time of the last step that it saw.
    seen: Option<f64>,
    /// The first time that it did not hold.
    failure: Option<String>,
}

impl Expectation {
    pub fn new(
        entry: &Spanned<file::Expect>,
        seconds: f64,
        graph: &Graph,
        names: &Names,
    ) -> Result<Self, Fault> {
        let expect = entry.get_ref();
        let (probe, sample) = Probe::new(expect.probe.get_ref(), graph, names)
            .map_err(|problem| at(&expect.probe, problem))?;
        let (from, until) = match (expect.at, expect.from, expect.until) {
            (Some(at), None, None) => (at.0, at.0),
            (None, Some(from), Some(until)) => (from.0, until.0),
            _ => return Err(at(entry, "give either at, or both from and until.")),
        };
        if !(0.0 <= from && from <= until && until <= seconds + SLACK) {
            return Err(at(
                entry,
                format_args!(
                    "its times must be in order, and between 0 and seconds ({seconds:.3})."
                ),
            ));
        }
        let tests = tests(expect, sample)
            .map_err(|problem| at(entry, format_args!("{}: {problem}", probe.text)))?;
        Ok(Self { span: entry.span(), probe, tests, from, until, seen: None, failure: None })
    }

    /// Why it did not hold, if it did not.
    pub fn verdict(&self) -> Option<String> {
        let unseen = || format!("{}: the run ended before {:.3} s", self.probe.text, self.until);
        let is_whole = self.seen.is_some_and(|seen| seen >= self.until - SLACK);
        self.failure.clone().or_else(|| (!is_whole).then(unseen))
    }

    /// Looks at the end of a step. However short its range is, it sees at least one.
    pub fn check(&mut self, time: f64, graph: &Graph, moment: &Moment) {
        if self.failure.is_some() || (self.seen.is_some() && time > self.until + SLACK) {
            self.seen = Some(time);
            return;
        }
        if time < self.from - SLACK {
            self.probe.skip(graph);
        } else {
            let actual = self.probe.read(graph, moment);
            self.seen = Some(time);
            let failed =
                self.tests.iter().find(|test| !actual.as_ref().is_some_and(|it| test.passes(it)));
            self.failure = failed.map(|test| {
                let actual = show(actual.as_ref());
                format!("{} at {time:.3} s: wanted {test}, but it was {actual}", self.probe.text)
            });
        }
    }
}

fn tests(expect: &file::Expect, sample: Reading) -> Result<Vec<Test>, String> {
    if let Reading::List(_) = sample {
        return Err("it is a list, which can only be watched. Test deepest instead.".into());
    }
    let like_sample = |value: &Value| match sample {
        Reading::Flag(_) => read(value).map(Reading::Flag),
        Reading::Vector(_) => read(value).map(|vector: Triple| Reading::Vector(vector.0)),
        _ => read(value).map(|number: Number| Reading::Number(number.get())),
    };
    let mut tests = match (&expect.near, expect.within) {
        (Some(_), _) if matches!(sample, Reading::Flag(_)) => {
            return Err("it is true or false. Use is.".into());
        }
        (Some(near), Some(within)) if within.0 >= 0.0 => {
            vec![Test::Near(like_sample(near)?, within.get())]
        }
        (None, None) => Vec::new(),
        _ => return Err("near and within go together, and within is 0 or more.".into()),
    };
    if (expect.above.is_some() || expect.below.is_some()) && !matches!(sample, Reading::Number(_)) {
        return Err(
            "above and below need a number. Pick one from a vector with .x, .y, .z or .length."
                .into(),
        );
    }
    tests.extend(expect.above.map(|limit| Test::Above(limit.get())));
    tests.extend(expect.below.map(|limit| Test::Below(limit.get())));
    tests.extend(expect.is.as_ref().map(like_sample).transpose()?.map(Test::Is));
    if tests.is_empty() {
        Err("it has no test. Add near and within, above, below or is.".into())
    } else {
        Ok(tests)
    }
}
