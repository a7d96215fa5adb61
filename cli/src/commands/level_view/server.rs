//! `--edit`: the page on loopback. Its address holds a token, and nothing else is answered.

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

use super::Arguments;
use super::studio::Studio;
use crate::console;

/// Far above any one edit.
const MOST_BODY_BYTES: usize = 64 << 10;

type OpenStudio = Arc<Mutex<Studio>>;

/// What a request must show.
#[derive(Clone)]
struct Pass {
    port: u16,
    token: String,
}

/// Returns only if it fails.
pub fn serve(arguments: Arguments) -> Result<()> {
    let wanted = arguments.port.unwrap_or(0);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, wanted))
        .map_err(|error| miette!(help = "choose another, or leave out --port", "port {wanted}: {error}"))?;
    let studio = Studio::open(arguments)?;
    let mut secret = [0; 16];
    getrandom::fill(&mut secret).map_err(|error| miette!("no token can be drawn: {error}"))?;
    let token = format!("{:032x}", u128::from_le_bytes(secret));
    let port = listener.local_addr().into_diagnostic()?.port();
    console::say(
        &(super::report(&studio.bench.level) + "\nopen this address in a browser; Ctrl+C stops the server"),
    );
    console::answer(&[format!("http://127.0.0.1:{port}/{token}/")])?;

    let routes = Router::new()
        .route(&format!("/{token}/"), get(page))
        .route(&format!("/{token}/revisions/{{known}}"), get(news).post(change))
        .layer(DefaultBodyLimit::max(MOST_BODY_BYTES))
        .layer(middleware::from_fn_with_state(Pass { port, token }, guard))
        .with_state(Arc::new(Mutex::new(studio)));
    let served = tokio::runtime::Builder::new_current_thread().enable_all().build().and_then(|runtime| {
        listener.set_nonblocking(true)?;
        runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).await })
    });
    served.into_diagnostic()
}

impl Pass {
    /// The host stops names that were pointed at loopback, and the origin stops other pages in the same browser.
    fn is_shown_by(&self, request: &Request) -> bool {
        let text = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
        let host = text(header::HOST).unwrap_or_default();
        let token = request.uri().path().split('/').nth(1).unwrap_or_default();
        let is_own_origin = |origin: &str| origin.strip_prefix("http://") == Some(host);
        ["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{}", self.port))
            && text(header::ORIGIN).map_or(request.method() == Method::GET, is_own_origin)
            && constant_time_eq(token.as_bytes(), self.token.as_bytes())
    }
}

async fn guard(State(pass): State<Pass>, request: Request, next: Next) -> Response {
    if !pass.is_shown_by(&request) {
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

/// Generating takes a while, and meanwhile the server must go on accepting.
async fn at_work(studio: OpenStudio, job: impl FnOnce(&mut Studio) -> Response + Send + 'static) -> Response {
    let done =
        tokio::task::spawn_blocking(move || job(&mut studio.lock().unwrap_or_else(PoisonError::into_inner)));
    done.await.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

fn json(value: &impl Serialize) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], serde_json::to_vec(value).unwrap_or_default())
        .into_response()
}

async fn page(State(studio): State<OpenStudio>) -> Response {
    at_work(studio, |studio| {
        studio.refresh();
        Html(waysmith_view::html(&studio.contents())).into_response()
    })
    .await
}

async fn news(State(studio): State<OpenStudio>, Path(known): Path<u64>) -> Response {
    at_work(studio, move |studio| {
        studio.refresh();
        if known == studio.revision {
            StatusCode::NO_CONTENT.into_response()
        } else {
            json(&studio.contents())
        }
    })
    .await
}

async fn change(State(studio): State<OpenStudio>, Path(known): Path<u64>, body: Bytes) -> Response {
    match serde_json::from_slice(&body) {
        Ok(wish) => at_work(studio, move |studio| json(&studio.grant(wish, known))).await,
        Err(error) => (StatusCode::BAD_REQUEST, error.to_string()).into_response(),
    }
}
