//! Requests that arrive while the detector is busy become its next batch, so none waits for company.

use std::mem::discriminant;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use axum::http::StatusCode;
use tokio::sync::{OwnedSemaphorePermit, mpsc, oneshot};
use traitlens_read::Document;
use traitlens_web::Refusal;

use crate::engine::{Answer, Engine, Task};

/// A batch takes no further request once it has this much text.
const BATCH_BYTES: usize = 1 << 18;

/// One runs while the next is ready, so that no thread waits for clients to send again.
const BATCHES_A_THREAD: usize = 2;

struct Job {
    task: Task,
    documents: Vec<Document>,
    reply: oneshot::Sender<Result<Answer, String>>,
    /// Held by the job and not by its request, so that clients who hang up cannot fill the queue.
    admission: OwnedSemaphorePermit,
}

pub struct Queue(mpsc::UnboundedSender<Job>);

impl Queue {
    pub fn start(engine: Arc<Engine>) -> Self {
        let (sender, jobs) = mpsc::unbounded_channel();
        let jobs = Arc::new(Mutex::new(jobs));
        for _ in 0..BATCHES_A_THREAD * rayon::current_num_threads() {
            let (engine, jobs) = (engine.clone(), jobs.clone());
            std::thread::spawn(move || {
                while let Some(mut batch) = next_batch(&jobs) {
                    batch.retain(|job| !job.reply.is_closed());
                    while let Some(kind) = batch.first().map(|job| discriminant(&job.task)) {
                        let jobs = batch.extract_if(.., |job| discriminant(&job.task) == kind);
                        // From outside the pool, each parallel step would wait for a thread of it.
                        rayon::scope(|_| run(&engine, jobs));
                    }
                }
            });
        }
        Self(sender)
    }

    pub async fn ask(
        &self,
        task: Task,
        documents: Vec<Document>,
        admission: OwnedSemaphorePermit,
    ) -> Result<Answer, Refusal> {
        let (reply, answer) = oneshot::channel();
        // A job that cannot be sent is dropped, and its receiver says so.
        _ = self.0.send(Job { task, documents, reply, admission });
        let answer = answer.await.unwrap_or_else(|_| Err("the detector failed".into()));
        answer.map_err(|reason| Refusal(StatusCode::INTERNAL_SERVER_ERROR, reason))
    }
}

fn next_batch(jobs: &Mutex<mpsc::UnboundedReceiver<Job>>) -> Option<Vec<Job>> {
    let mut jobs = jobs.lock().ok()?;
    let first = jobs.blocking_recv()?;
    let size = |job: &Job| job.documents.iter().map(|own| own.text.len()).sum::<usize>();
    let (mut bytes, mut batch) = (size(&first), vec![first]);
    while bytes < BATCH_BYTES
        && let Ok(job) = jobs.try_recv()
    {
        bytes += size(&job);
        batch.push(job);
    }
    Some(batch)
}

fn run(engine: &Engine, jobs: impl Iterator<Item = Job>) {
    let (tasks, requests, replies, admissions): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) =
        jobs.map(|job| (job.task, job.documents, job.reply, job.admission)).collect();
    // A fault in one batch must not end the service.
    let Ok(answers) = catch_unwind(AssertUnwindSafe(|| engine.answer(&tasks, requests))) else {
        return;
    };
    drop(admissions);
    let answers = match answers {
        Ok(answers) => answers.into_iter().map(Ok).collect(),
        Err(error) => vec![Err(format!("{error:#}")); replies.len()],
    };
    replies.into_iter().zip(answers).for_each(|(reply, answer)| _ = reply.send(answer));
}
