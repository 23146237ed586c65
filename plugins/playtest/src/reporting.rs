//! The result of the job in a playtest, with a recording beside it.

use crate::Recorder;
use fulcrum_input::Devices;
use fulcrum_mission::{Report, Reporter, Request, Resume};
use fulcrum_protocol::prelude::*;
use std::{io, path::Path};

/// Seconds between looks at the result.
const GLANCE: f64 = 0.1;

pub(crate) struct Reporting {
    reporter: Reporter,
    /// None if a recording could not show what happened, as when the playtest spawns things.
    recorder: Option<Recorder>,
    next_look: f64,
    failure: Option<io::Error>,
}

impl Reporting {
    /// `name` is the level's file, or else the playtest's. `outset` is how a replay would begin, if one can.
    pub fn begin(
        folder: &Path,
        name: &Path,
        trainee: &str,
        outset: Option<(&Resume, Option<Request>)>,
    ) -> io::Result<Self> {
        let reporter = Reporter::begin(folder, name, trainee)?;
        let recorder = outset.map(|(resume, request)| {
            let mut recorder = Recorder::create(&reporter.recording(), name, resume)?;
            request.into_iter().for_each(|request| recorder.note(request));
            io::Result::Ok(recorder)
        });
        Ok(Self { reporter, recorder: recorder.transpose()?, next_look: 0.0, failure: None })
    }

    pub fn note(&mut self, request: Request) {
        self.recorder.iter_mut().for_each(|recorder| recorder.note(request));
    }

    /// Call it after each step, with that step's length.
    pub fn record(&mut self, seconds: f32, devices: &mut Devices) {
        if let Some((recorder, frame)) = self.recorder.as_mut().zip(devices.take_last_frame()) {
            self.failure =
                self.failure.take().or(recorder.add(seconds, frame, &devices.settings).err());
        }
    }

    pub fn look(&mut self, graph: &Graph, time: f64, is_last: bool) {
        if is_last || time >= self.next_look {
            self.next_look = time + GLANCE;
            self.reporter.update(Report::of(graph));
        }
    }

    pub fn finish(&mut self) -> io::Result<()> {
        self.reporter.finish().and(self.failure.take().map_or(Ok(()), Err))
    }
}
