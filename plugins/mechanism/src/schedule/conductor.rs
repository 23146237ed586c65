//! The one script in each scene that calls the others, in the order that `stage` sets out.
//!
//! Fyrox gives scripts no priority. It updates them all, and then delivers messages first in, first
//! out. So the conductor sends a batch of scripts their turns, and a beat to itself behind those.
//! Once a beat comes back with nothing having happened since the last, that batch is over.

use super::{
    arbiter::Priority,
    board::{Board, Booking, SharedBoard},
    messages::{Run, Turn},
    order::{Link, Order, Position, Profile},
    stage::Stage,
};
use crate::{
    description::outline::Outlined,
    prelude::*,
    saving::{census::Census, restoring::Restoring},
    step::Step,
    wires::signal::{Connect, Disconnect, Wire},
};
use fulcrum_bodies::BodiesPlugin;
use fyrox::{core::log::Log, fxhash::FxHashSet, script::ScriptMessageSender};
use std::collections::BTreeMap;

#[derive(Debug, ScriptMessagePayload)]
struct Beat;

/// It is put on a scene's root by the first script that needs it. No plugin registers it, so a scene
/// that is saved in play opens without it.
#[derive(Clone, Debug, Default, Visit, Reflect, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "3f0d7c59-5a0e-4b7d-8f55-1c2e9b6a7d41")]
#[reflect(hide_all)]
pub struct Conductor {
    #[component(include)]
    #[visit(skip)]
    board: SharedBoard,
    #[visit(skip)]
    pub(crate) score: Score,
}

/// A copy of a scene gets a new one.
#[derive(Debug, Default)]
pub(crate) struct Score {
    due: BTreeMap<Position, Vec<Booking>>,
    /// Emptied batches, to save allocating.
    spare: Vec<Vec<Booking>>,
    /// Beats in a row at which nothing had happened.
    quiet_beats: u32,
    has_awarded: bool,
    /// The level as it began.
    pub census: Option<Census>,
    pub restoring: Option<Restoring>,
    /// What the save that was restored last had, and the level has not.
    pub misfits: Vec<String>,
}

impl Clone for Score {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Conductor {
    /// The board of the scene's conductor, which is added if there is none.
    pub(crate) fn join(graph: &mut Graph) -> SharedBoard {
        SharedBoard::of(graph).map(SharedBoard::share).unwrap_or_else(|| {
            let (conductor, root) = (Self::default(), graph.get_root());
            let board = conductor.board.share();
            graph[root].add_script(conductor);
            board
        })
    }

    /// Does the next thing in the step. Returns false once there is nothing left.
    fn beat(&mut self, ctx: &mut ScriptMessageContext) -> bool {
        let (score, mut board) = (&mut self.score, self.board.lock());
        if board.is_order_stale {
            board.bookings.extend(std::mem::take(&mut score.due).into_values().flatten());
            reorder(&mut board, &ctx.scene.graph);
        }
        // A plain script does not say when it has had a signal, so each in a row is given a beat.
        score.quiet_beats =
            if std::mem::take(&mut board.is_stirred) { 0 } else { score.quiet_beats + 1 };
        if score.quiet_beats <= board.order.plain_run {
            return true;
        }
        let census = score.census.get_or_insert_with(|| Census::take(&ctx.scene.graph));
        if let Some(restoring) = &mut score.restoring {
            restoring.before_scripts(census, ctx.scene, ctx.resource_manager);
        }
        let Board { bookings, order, .. } = &mut *board;
        for booking in bookings.drain(..) {
            let batch = score.due.entry(order.position(booking.node, booking.stage));
            batch.or_insert_with(|| score.spare.pop().unwrap_or_default()).push(booking);
        }
        let next = score.due.first_key_value().map(|(&(stage, _), _)| stage);
        if !score.has_awarded && next.is_none_or(|stage| stage > Stage::Movement) {
            score.has_awarded = true;
            board.arbiter.award(&mut ctx.scene.graph, ctx.message_sender);
        } else if let Some((_, mut batch)) = score.due.pop_first() {
            let is_put_off = score.restoring.is_some();
            batch.drain(..).for_each(|booking| call(booking, ctx.message_sender, is_put_off));
            score.spare.push(batch);
        } else {
            return false;
        }
        board.is_stirred = true;
        true
    }
}

fn call(Booking { node, script, stage }: Booking, sender: &ScriptMessageSender, is_put_off: bool) {
    match script {
        Some(script) => sender.send_to_target(node, Run { script, is_put_off }),
        None => sender.send_to_target(node, Turn(stage)),
    }
}

fn reorder(board: &mut Board, graph: &Graph) {
    let profile = |node| {
        let node = graph.try_get_node(node).ok();
        let outlined = || {
            let scripts = node.into_iter().flat_map(|node| node.scripts());
            scripts.filter_map(|script| script.query_component_ref::<Outlined>())
        };
        Profile {
            name: node.map_or("", |node| node.name()),
            stage: outlined().filter_map(|it| it.stage).max(),
            remembers: outlined().any(|it| it.remembers),
        }
    };
    // A plain script announces no wires, so those that it passes signals on by are read from its fields.
    let mut links: Vec<Link> = board.links().collect();
    let (mut seen, mut index) = (FxHashSet::default(), 0);
    while let Some(&(_, node)) = links.get(index) {
        if profile(node).stage.is_none() && seen.insert(node) {
            links.extend(wire_targets(graph, node).into_iter().map(|target| (node, target)));
        }
        index += 1;
    }
    (board.order, board.is_order_stale) = (Order::new(&links, profile), false);
}

fn wire_targets(graph: &Graph, node: Handle<Node>) -> Vec<Handle<Node>> {
    let mut targets = Vec::new();
    for script in graph.try_get_node(node).into_iter().flat_map(|node| node.scripts()) {
        script.fields_ref(&mut |fields| {
            for field in fields {
                field.value.field_value_as_reflect().as_any(&mut |value| {
                    let wires = value.downcast_ref::<Vec<Wire>>().into_iter().flatten();
                    targets.extend(wires.chain(value.downcast_ref()).map(|wire| wire.target));
                });
            }
        });
    }
    targets
}

impl ScriptTrait for Conductor {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        // The engine warns of a message that nothing at all subscribes to.
        let dispatcher = &mut *ctx.message_dispatcher;
        dispatcher.subscribe_to::<Beat>(ctx.handle);
        dispatcher.subscribe_to::<Connect>(ctx.handle);
        dispatcher.subscribe_to::<Disconnect>(ctx.handle);
        match ctx.plugins.of_type_mut::<BodiesPlugin>() {
            Some(bodies) => bodies.wait_for_schedule(ctx.scene_handle),
            None if *ctx.scene.graph.physics.enabled => Log::err(
                "The game has no BodiesPlugin, so poses will be stale and nothing will feel a blow. Add fulcrum_bodies::BodiesPlugin to the executor.",
            ),
            None => {}
        }
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let (score, graph) = (&mut self.score, &mut ctx.scene.graph);
        if let Some(restored) = score.restoring.take_if(|it| it.is_over()) {
            restored.finish(graph);
        }
        score.restoring.iter_mut().for_each(|restoring| restoring.hold_time(graph));
        score.has_awarded = false;
        let mut board = self.board.lock();
        board.catch_up(graph, ctx.message_sender);
        board.is_stirred = true;
        ctx.message_sender.send_to_target(ctx.handle, Beat);
        Ok(())
    }

    fn on_message(
        &mut self,
        message: &mut dyn ScriptMessagePayload,
        ctx: &mut ScriptMessageContext,
    ) -> GameResult {
        if message.downcast_ref::<Beat>().is_none() {
            return Ok(());
        }
        if self.beat(ctx) {
            ctx.message_sender.send_to_target(ctx.handle, Beat);
            return Ok(());
        }
        if let Some(restoring) = &mut self.score.restoring {
            self.score.misfits.extend(restoring.after_scripts(&mut ctx.scene.graph));
        }
        if let Some(bodies) = ctx.plugins.of_type_ref::<BodiesPlugin>() {
            bodies.end_schedule(ctx.scene_handle, ctx.message_sender);
        }
        Ok(())
    }
}

impl Step<'_> {
    /// Asks for a [`Turn`] later in this step. It is for a plain script, which must subscribe to that.
    pub fn book(&mut self, stage: Stage) {
        let booking = Booking { node: self.node, script: None, stage };
        Conductor::join(self.graph).lock().bookings.push(booking);
    }

    /// Bids to move a rigid body in this step. Bid in each step, no later than [`Stage::Movement`].
    /// The highest bidder gets an [`Award`](crate::Award), which a plain script must subscribe to.
    pub fn bid(&mut self, body: Handle<Node>, priority: Priority) {
        Conductor::join(self.graph).lock().arbiter.bid(body, self.node, priority);
    }
}
