//! Generating code in the background.

use std::cell::RefCell;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use truby_codegen::Compiled;
use truby_runtime::safepoint;

const MOST_THREADS: usize = 4;

pub struct Finished {
    pub id: u32,
    pub result: Result<Compiled, String>,
    pub time: Duration,
}

#[derive(Default)]
pub struct Queue {
    /// Started by the first job.
    pool: RefCell<Option<rayon::ThreadPool>>,
    finished: Arc<Mutex<Vec<Finished>>>,
}

impl Queue {
    /// Has `job` done, and asks for a poll when it is. Without threads it is done at once.
    pub fn submit(&self, job: impl FnOnce() -> Finished + Send + 'static) {
        let finished = self.finished.clone();
        let work = move || {
            let result = job();
            finished.lock().expect("no holder of the lock panics").push(result);
            safepoint::request();
        };
        let mut pool = self.pool.borrow_mut();
        if pool.is_none() {
            let spare = std::thread::available_parallelism().map_or(1, |count| count.get() - 1).clamp(1, MOST_THREADS);
            *pool = rayon::ThreadPoolBuilder::new()
                .num_threads(spare)
                .thread_name(|_| "truby-compiler".into())
                .build()
                .ok();
        }
        match &*pool {
            Some(pool) => pool.spawn_fifo(work),
            None => work(),
        }
    }

    pub fn take_finished(&self) -> Vec<Finished> {
        std::mem::take(&mut self.finished.lock().expect("no holder of the lock panics"))
    }

    /// Waits for all jobs and lets the threads go, as they would not survive a `fork`.
    pub fn quiesce(&self) {
        if let Some(pool) = self.pool.take() {
            while Arc::strong_count(&self.finished) > 1 {
                std::thread::sleep(Duration::from_micros(200));
            }
            drop(pool);
        }
    }
}
