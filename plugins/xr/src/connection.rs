//! Joining a headset while the game runs. A runtime can take many seconds to start or to stop, so
//! both are done off the frame's thread.

use crate::{Runtime, XrError};
use std::{
    cell::RefCell,
    rc::Rc,
    sync::{Arc, Weak},
    thread::JoinHandle,
    time::{Duration, Instant},
};

/// How long the last runtime may take to go.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(crate) struct State {
    pub is_joined: bool,
    pub is_to_leave: bool,
    pub profile: Option<&'static str>,
    pub failure: Option<XrError>,
    connecting: Option<JoinHandle<Result<Runtime, XrError>>>,
    /// Alive until the last runtime has been destroyed.
    leaving: Weak<()>,
}

/// A game's handle on its [`XrPlugin`](crate::XrPlugin), for a menu. Clones share it.
#[derive(Clone, Default)]
pub struct Connection(pub(crate) Rc<RefCell<State>>);

impl Connection {
    /// Begins to look for a headset, unless there is one. The level goes on as it stands.
    pub fn join(&self) {
        let mut state = self.0.borrow_mut();
        if !state.is_joined && state.connecting.is_none() {
            // The loader has room for one instance, so the last must have gone.
            let (leaving, began) = (state.leaving.clone(), Instant::now());
            state.connecting = Some(std::thread::spawn(move || {
                while leaving.strong_count() > 0 {
                    if began.elapsed() > PATIENCE {
                        return Err(XrError::Stuck);
                    }
                    std::thread::sleep(Duration::from_millis(20));
                }
                Runtime::connect()
            }));
        }
    }

    /// Ends the session. The level goes on in the window.
    pub fn leave(&self) {
        self.0.borrow_mut().is_to_leave = true;
    }

    /// Whether there is a session. The headset need not be on a head.
    pub fn is_joined(&self) -> bool {
        self.0.borrow().is_joined
    }

    /// The interaction profile of the controllers in use, such as `valve/index_controller`.
    pub fn profile(&self) -> Option<&'static str> {
        self.0.borrow().profile
    }

    /// Why joining failed or VR ended, if either has happened since this was last asked.
    pub fn take_failure(&self) -> Option<XrError> {
        self.0.borrow_mut().failure.take()
    }

    pub(crate) fn take_runtime(&self) -> Option<Result<Runtime, XrError>> {
        let thread = self.0.borrow_mut().connecting.take_if(|thread| thread.is_finished())?;
        Some(thread.join().unwrap_or(Err(XrError::Lost)))
    }

    pub(crate) fn let_go(&self, runtime: Option<Runtime>) {
        if let Some(runtime) = runtime {
            let token = Arc::new(());
            self.0.borrow_mut().leaving = Arc::downgrade(&token);
            std::thread::spawn(|| drop((runtime, token)));
        }
    }
}
