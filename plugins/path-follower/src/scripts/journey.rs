//! One vehicle's progress along a path in the scene, through laps, turns and changes to the path.

use super::{Path, Waypoint, path::Plan};
use crate::{Controls, Driver, DriverTuning, Route, Situation};
use fulcrum_protocol::{State, Step, prelude::*};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use strum_macros::{AsRefStr, EnumString, VariantNames};

/// What a follower does at the end of its path.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Visit,
    Reflect,
    TypeUuidProvider,
    AsRefStr,
    EnumString,
    VariantNames,
)]
#[type_uuid(id = "07ee8613-7098-4510-adaf-08278696fd6d")]
#[non_exhaustive]
pub enum Mode {
    /// It laps a closed path, and stops at the end of an open one.
    #[default]
    Round,
    /// It stops at the end, or after one lap.
    Once,
    /// It backs along the path to the start, and sets off again.
    BackAndForth,
}

/// What a scene that is saved in play keeps of a journey.
#[derive(Clone, Copy, Debug, Default, Visit, Serialize, Deserialize)]
#[serde(default)]
#[visit(optional)]
pub(super) struct Log {
    pub passed: u32,
    pub is_finished: bool,
    pub is_backing: bool,
    /// The place in the route of the next waypoint, once the vehicle is on it.
    next: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Journey {
    pub route: Option<Arc<Route>>,
    pub driver: Driver,
    path: Handle<Node>,
    /// In the order of driving.
    waypoints: Vec<Handle<Node>>,
    /// From a save, until the route has been laid again: the driver, and the length of its route.
    resumed: Option<(Driver, f32)>,
}

impl Journey {
    pub fn keep(&mut self, state: &mut State) {
        let on_route = self.route.as_ref().filter(|_| self.path.is_some());
        let mut saved = self.resumed.or(on_route.map(|route| (self.driver, route.length)));
        state.field("path", &mut self.path);
        state.field("driver", &mut saved);
        if state.is_restoring() {
            *self = Self { path: self.path, resumed: saved, ..Self::default() };
            self.driver = saved.unwrap_or_default().0;
        }
    }

    /// Keeps the route in step with `path`. A new path is joined at its nearest point if `joins`.
    pub fn plan(
        &mut self,
        graph: &mut Graph,
        path: Handle<Node>,
        log: &mut Log,
        tuning: &DriverTuning,
        place: Vector2<f32>,
        joins: bool,
    ) {
        let children = graph.try_get_node(path).map_or(&[][..], |path| path.children());
        if path == self.path && children.len() == self.waypoints.len() {
            return;
        }
        let is_switch = self.path.is_some() && self.path != path;
        if is_switch {
            *log = Log { passed: log.passed, ..Log::default() };
        } else if let Some(next) =
            log.next.as_mut().filter(|_| self.path.is_some() && self.resumed.is_none())
        {
            *next = self
                .waypoints
                .iter()
                .take(*next)
                .filter(|&&waypoint| graph.is_valid_handle(waypoint))
                .count();
        }
        (self.path, self.waypoints) = (path, children.to_vec());
        self.lay_route(graph, log, tuning);
        let resumed = self.resumed.take().filter(|_| !is_switch);
        self.driver = match (&self.route, log.next) {
            // On a path that has been edited since the save, it joins at the nearest point instead.
            (Some(route), _)
                if resumed.is_some_and(|it| it.1 == route.length && it.0.fits(route)) =>
            {
                self.driver
            }
            (Some(route), Some(next)) => {
                let next = next.min(route.marks.len());
                Driver::joining(route, place, Some([next.saturating_sub(1), next]))
            }
            (Some(route), None) if joins || is_switch => Driver::joining(route, place, None),
            _ => Driver::default(),
        };
    }

    /// Lays the route through `waypoints`, which are in the path's own order.
    fn lay_route(&mut self, graph: &mut Graph, log: &Log, tuning: &DriverTuning) {
        let is_closed = graph.try_get_script_of::<Path>(self.path).is_ok_and(|path| *path.closed);
        let mut points: Vec<_> =
            self.waypoints.iter().map(|&waypoint| Waypoint::point(&graph[waypoint])).collect();
        if log.is_backing {
            // A limit stays with its stretch of road, and a loop still starts at its first waypoint.
            let limits: Vec<_> = points.iter().map(|point| point.speed_limit).collect();
            points
                .iter_mut()
                .zip(limits.iter().cycle().skip(limits.len().saturating_sub(1)))
                .for_each(|(point, limit)| point.speed_limit = *limit);
            let first = usize::from(is_closed).min(points.len());
            points[first..].reverse();
            self.waypoints[first..].reverse();
        }
        let DriverTuning { arrival_radius, cornering, braking, .. } = *tuning;
        self.route = Path::route(
            graph,
            self.path,
            Plan { points, is_closed, arrival_radius, cornering, braking },
        );
    }

    /// `now` and the result are for the end of the vehicle that leads.
    pub fn drive(
        &mut self,
        step: &mut Step,
        mode: Mode,
        log: &mut Log,
        tuning: &DriverTuning,
        now: &Situation,
    ) -> Controls {
        let Some(route) = self.route.as_ref().filter(|_| !log.is_finished) else {
            return Controls::PARKED;
        };
        let (controls, reached) =
            self.driver.step(route, tuning, now, mode == Mode::Round, step.seconds);
        log.next = self.driver.next_waypoint();
        if let Some(index) = reached {
            log.passed += 1;
            Waypoint::arrive(step, self.waypoints[index]);
            // A last waypoint that closes the loop is reached with the first, after each lap.
            if let Some(&closing) =
                self.waypoints.get(route.marks.len()).filter(|_| index == 0 && log.passed > 1)
            {
                Waypoint::arrive(step, closing);
            }
        }
        if log.next >= Some(route.marks.len() + usize::from(route.is_closed))
            && !self.driver.is_waiting()
        {
            if mode == Mode::BackAndForth {
                // The end that it stands at has been counted, and is the start of the way back.
                (log.is_backing, log.next, self.path) = (!log.is_backing, Some(1), Handle::NONE);
            } else {
                log.is_finished = true;
            }
        }
        controls
    }
}
