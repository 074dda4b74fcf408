//! What every server of traitlens shares: listening, stopping, refusals and the loopback guard.

mod guard;

use std::net::{SocketAddr, TcpListener};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use axum::{Json, Router};
use tokio::sync::oneshot;

pub use guard::only_local;

/// How long open requests have to finish once the server is told to stop.
const GRACE: Duration = Duration::from_secs(60);
/// HTTP is a twentieth of a request's work, and spare workers cost time by waking each other.
const CORES_A_WORKER: usize = 8;

/// A status and its reason, sent as `{"error": reason}`.
#[derive(Debug)]
pub struct Refusal(pub StatusCode, pub String);

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, Json(serde_json::json!({ "error": self.1 }))).into_response()
    }
}

pub fn listen(address: SocketAddr) -> Result<TcpListener> {
    TcpListener::bind(address)
        .with_context(|| format!("cannot listen on {address}; choose another port with --port"))
}

/// Serves until Ctrl-C or SIGTERM, then finishes the open requests. Calls `ready` once a signal
/// would be handled in that way.
pub fn serve(listener: TcpListener, router: Router, ready: impl FnOnce(SocketAddr)) -> Result<()> {
    listener.set_nonblocking(true)?;
    let address = listener.local_addr()?;
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    let runtime = runtime.worker_threads(cores.div_ceil(CORES_A_WORKER)).enable_all().build()?;
    runtime.block_on(async {
        let mut signals = Signals::watch()?;
        let listener = tokio::net::TcpListener::from_std(listener)?
            .tap_io(|stream| _ = stream.set_nodelay(true));
        let (stop, stopped) = oneshot::channel();
        let server =
            axum::serve(listener, router).with_graceful_shutdown(async { _ = stopped.await });
        let out_of_patience = async {
            signals.next().await;
            _ = stop.send(());
            _ = tokio::time::timeout(GRACE, signals.next()).await;
        };
        ready(address);
        tokio::select! {
            outcome = server.into_future() => Ok(outcome?),
            () = out_of_patience => bail!("stopped with requests still open"),
        }
    })
}

#[cfg(unix)]
struct Signals([tokio::signal::unix::Signal; 2]);

#[cfg(unix)]
impl Signals {
    fn watch() -> Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self([signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]))
    }

    async fn next(&mut self) {
        let [interrupt, terminate] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    }
}

#[cfg(windows)]
struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Signals {
    fn watch() -> Result<Self> {
        Ok(Self(tokio::signal::windows::ctrl_c()?))
    }

    async fn next(&mut self) {
        self.0.recv().await;
    }
}
