//! `--edit`: an HTTP server for the page, on the loopback interface. The page's address holds a random token, and
//! requests without it are refused.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex, PoisonError};

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use constant_time_eq::constant_time_eq;
use miette::{IntoDiagnostic, Result, miette};
use serde::Serialize;

use super::args::LevelViewArgs;
use super::session::EditSession;
use crate::{console, summary};

/// Far above any one edit.
const MAX_BODY_BYTES: usize = 64 << 10;

type SharedSession = Arc<Mutex<EditSession>>;

/// What a request must match in order to be answered.
#[derive(Clone)]
struct AccessRule {
    port: u16,
    token: String,
}

/// Serves until the process is stopped.
pub fn serve(args: LevelViewArgs) -> Result<()> {
    let requested = args.port.unwrap_or(0);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, requested)).map_err(|error| {
        miette!(help = "choose another, or leave out --port", "port {requested}: {error}")
    })?;
    let session = EditSession::open(args)?;
    let mut secret = [0; 16];
    getrandom::fill(&mut secret).map_err(|error| miette!("no token can be generated: {error}"))?;
    let token = format!("{:032x}", u128::from_le_bytes(secret));
    let port = listener.local_addr().into_diagnostic()?.port();
    console::say(&summary::overview(session.level()));
    console::say("open this address in a browser; Ctrl+C stops the server");
    console::answer(&[format!("http://127.0.0.1:{port}/{token}/")])?;

    let routes = Router::new()
        .route(&format!("/{token}/"), get(page))
        .route(&format!("/{token}/revisions/{{known}}"), get(poll).post(change))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(middleware::from_fn_with_state(AccessRule { port, token }, guard))
        .with_state(Arc::new(Mutex::new(session)));
    let served = tokio::runtime::Builder::new_current_thread().enable_all().build().and_then(|runtime| {
        listener.set_nonblocking(true)?;
        runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).await })
    });
    served.into_diagnostic()
}

impl AccessRule {
    /// Checking the host stops DNS rebinding, and checking the origin stops other pages in the same browser.
    fn admits(&self, request: &Request) -> bool {
        let text = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
        let host = text(header::HOST).unwrap_or_default();
        let token = request.uri().path().split('/').nth(1).unwrap_or_default();
        let is_own_origin = |origin: &str| origin.strip_prefix("http://") == Some(host);
        ["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{}", self.port))
            && text(header::ORIGIN).map_or(request.method() == Method::GET, is_own_origin)
            && constant_time_eq(token.as_bytes(), self.token.as_bytes())
    }
}

async fn guard(State(rule): State<AccessRule>, request: Request, next: Next) -> Response {
    if !rule.admits(&request) {
        return (StatusCode::FORBIDDEN, "Open the whole address that level-view printed.\n").into_response();
    }
    let mut response = next.run(request).await;
    let headers = [
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "DENY"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

/// Runs a job on a blocking thread, since generating takes a while and the server must go on accepting.
async fn with_session(
    session: SharedSession,
    job: impl FnOnce(&mut EditSession) -> Response + Send + 'static,
) -> Response {
    let done =
        tokio::task::spawn_blocking(move || job(&mut session.lock().unwrap_or_else(PoisonError::into_inner)));
    done.await.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

fn json(value: &impl Serialize) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], serde_json::to_vec(value).unwrap_or_default())
        .into_response()
}

async fn page(State(session): State<SharedSession>) -> Response {
    with_session(session, |session| {
        session.refresh();
        Html(waysmith_view::html(&session.page())).into_response()
    })
    .await
}

/// Returns the page's data, unless the `known` revision is still the latest.
async fn poll(State(session): State<SharedSession>, Path(known): Path<u64>) -> Response {
    with_session(session, move |session| {
        session.refresh();
        if known == session.revision() {
            StatusCode::NO_CONTENT.into_response()
        } else {
            json(&session.page())
        }
    })
    .await
}

async fn change(State(session): State<SharedSession>, Path(known): Path<u64>, body: Bytes) -> Response {
    match serde_json::from_slice(&body) {
        Ok(request) => with_session(session, move |session| json(&session.handle(request, known))).await,
        Err(error) => (StatusCode::BAD_REQUEST, error.to_string()).into_response(),
    }
}
