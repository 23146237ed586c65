//! Writes the settings and the progress off the frame's thread, since a flush to disk can outlast a frame.

use crate::store::{Progress, Store};
use fulcrum_input::Settings;
use std::{
    sync::mpsc::{Receiver, Sender, channel},
    thread::JoinHandle,
};

type Files = (Settings, Progress);

pub(crate) struct Writer {
    /// As they were last sent.
    sent: Files,
    thread: Option<(Sender<Files>, JoinHandle<()>)>,
    failures: Receiver<String>,
}

impl Writer {
    pub fn new(mut store: Store) -> Self {
        let sent = (store.settings().clone(), store.progress.clone());
        let ((sender, jobs), (report, failures)) = (channel(), channel());
        let thread = std::thread::spawn(move || {
            let mut settings = store.settings().clone();
            loop {
                let job = jobs.recv().ok().map(|job| jobs.try_iter().last().unwrap_or(job));
                let is_last = job.is_none();
                job.into_iter().for_each(|job| (settings, store.progress) = job);
                // Each writes only what has changed, so what failed before is tried again, at the end too.
                for (what, result) in [
                    ("The settings", store.save_settings(&settings)),
                    ("Progress", store.save_progress()),
                ] {
                    let _ = result
                        .map_err(|cause| report.send(format!("{what} cannot be saved: {cause}")));
                }
                if is_last {
                    return;
                }
            }
        });
        Self { sent, thread: Some((sender, thread)), failures }
    }

    /// Saves whichever has changed.
    pub fn write(&mut self, settings: &Settings, progress: &Progress) {
        if (&self.sent.0, &self.sent.1) != (settings, progress) {
            self.sent = (settings.clone(), progress.clone());
            self.thread.iter().for_each(|(sender, _)| _ = sender.send(self.sent.clone()));
        }
    }

    pub fn take_failure(&self) -> Option<String> {
        self.failures.try_recv().ok()
    }

    /// Waits until all is written.
    pub fn finish(&mut self) {
        if let Some((sender, thread)) = self.thread.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.finish();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_returns_while_the_file_is_locked_and_is_there_at_the_end() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Store::open(folder.path().into(), |warning| panic!("{warning}"));
        let file = std::fs::File::create(folder.path().join("progress.lock")).unwrap();
        let (mut writer, mut lock) = (Writer::new(open()), fd_lock::RwLock::new(file));
        let (held, mut progress) = (lock.write().unwrap(), Progress::default());
        progress.last = Some("yard".into());
        writer.write(&Settings::default(), &progress);
        assert_eq!(open().progress.last, None);
        drop(held);
        writer.finish();
        assert_eq!((open().progress.last, writer.take_failure()), (progress.last, None));
    }

    #[test]
    fn a_write_that_failed_is_tried_again_at_the_end() {
        let folder = tempfile::tempdir().unwrap();
        let (open, obstacle) =
            (|| Store::open(folder.path().into(), |_| {}), folder.path().join("progress.lock"));
        std::fs::create_dir(&obstacle).unwrap();
        let (mut writer, mut progress) = (Writer::new(open()), Progress::default());
        progress.last = Some("yard".into());
        writer.write(&Settings::default(), &progress);
        assert!(writer.failures.recv().unwrap().starts_with("Progress cannot be saved"));
        std::fs::remove_dir(obstacle).unwrap();
        drop(writer);
        assert_eq!(open().progress.last, progress.last);
    }
}
