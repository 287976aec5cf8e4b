//! A job on another thread, so that the dialog stays alive while it runs.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::Duration;

use eframe::egui;

use crate::bake::Progress;
use crate::base::error::{Error, Result};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

/// Dropping it cancels the job.
pub struct Worker<T> {
    pub progress: Arc<Progress>,
    outcome: Receiver<Result<T>>,
}

impl<T: Send + 'static> Worker<T> {
    pub fn start(ctx: &egui::Context, job: impl FnOnce(&Progress) -> Result<T> + Send + 'static) -> Self {
        let ((sender, outcome), progress) = (channel(), Arc::new(Progress::default()));
        let (ctx, shared) = (ctx.clone(), progress.clone());
        std::thread::spawn(move || {
            // Nobody waits for a job whose dialog has closed.
            _ = sender.send(job(&shared));
            ctx.request_repaint();
        });
        Self { progress, outcome }
    }

    /// `None` while it runs, which keeps the window redrawing.
    pub fn result(&self, ctx: &egui::Context) -> Option<Result<T>> {
        ctx.request_repaint_after(PROGRESS_INTERVAL);
        match self.outcome.try_recv() {
            Ok(outcome) => Some(outcome),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err(Error::new("the job stopped unexpectedly"))),
        }
    }
}

impl<T> Drop for Worker<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
