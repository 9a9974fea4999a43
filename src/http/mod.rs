//! Routes, the WebSocket, errors and the OpenAPI description. Knows no SQL and no algebra.

mod access;
mod events;
mod export;
mod models;
mod monitoring;
mod openapi;
mod paging;
mod problem;
mod real;
mod relay;
mod revision;
mod server;
mod sessions;
mod socket;
mod teaching;

use std::ops::Deref;
use std::sync::Arc;

pub use access::{Access, is_loopback, read_origin};
use axum::extract::{DefaultBodyLimit, Request};
use axum::response::IntoResponse;
use axum::{Router, middleware};
pub use openapi::openapi_yaml;
pub use server::Connections;
use tower::ServiceBuilder;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::trace::TraceLayer;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::formats::excerpt;
use crate::session::{Models, Residence, Sessions};
use crate::store::Store;

pub const DEFAULT_MAX_BODY_MIB: usize = 64;
pub const DEFAULT_IDLE_SECONDS: u64 = 300;

/// What the routes work with. Each layer clones it for each request, so it is one pointer.
#[derive(Clone)]
pub struct Service(Arc<Parts>);

impl Deref for Service {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}

pub struct Parts {
    pub sessions: Sessions,
    pub models: Models,
    /// The most bytes in a request body or a WebSocket message.
    pub max_body: usize,
    requests: Arc<monitoring::Requests>,
    relay: Option<Arc<relay::Relay>>,
}

impl Service {
    pub fn new(store: Store, residence: Residence, max_body_mib: usize) -> Self {
        let models = Models::new(store.clone());
        let sessions = Sessions::new(store.clone(), models.clone(), residence);
        let service = Self(Arc::new(Parts {
            relay: store.replica.map(|replica| relay::Relay::new(replica, sessions.clone()).into()),
            sessions,
            models,
            max_body: max_body_mib.saturating_mul(1 << 20),
            requests: Arc::default(),
        }));
        if let Some(relay) = &service.relay {
            // The replica that a client has reached checks its access and the size of its request.
            let routes = routes()
                .split_for_parts()
                .0
                .layer(DefaultBodyLimit::disable())
                .layer(CatchPanicLayer::new());
            tokio::spawn(Arc::clone(relay).attend(routes.with_state(service.clone())));
        }
        service
    }

    pub fn router(self, access: Access) -> Router {
        let mut api = routes().split_for_parts().0;
        if let Some(relay) = &self.relay {
            api = api.route_layer(middleware::from_fn_with_state(
                Arc::clone(relay),
                relay::reach_session,
            ));
        }
        let layers = ServiceBuilder::new()
            .layer(middleware::from_fn_with_state(Arc::clone(&self.requests), monitoring::measure))
            .layer(TraceLayer::new_for_http().make_span_with(span))
            .layer(access.cors())
            .layer(middleware::map_response_with_state(self.max_body, problem::from_plain_error))
            .map_response(IntoResponse::into_response)
            .layer(CatchPanicLayer::new())
            .layer(middleware::from_fn_with_state(Arc::new(access), access::check))
            .layer(DefaultBodyLimit::max(self.max_body));
        api.merge(openapi::pages()).merge(crate::web::page()).layer(layers).with_state(self)
    }
}

/// A route and its OpenAPI entry are added in one step.
fn routes() -> OpenApiRouter<Service> {
    OpenApiRouter::with_openapi(openapi::base())
        .routes(routes!(monitoring::health))
        .routes(routes!(monitoring::readiness))
        .routes(routes!(monitoring::metrics))
        .routes(routes!(sessions::create_session, sessions::list_sessions))
        .routes(routes!(sessions::get_session, sessions::delete_session))
        .routes(routes!(sessions::exchange))
        .routes(routes!(socket::open_socket))
        .routes(routes!(sessions::cancel_session))
        .routes(routes!(revision::continue_session))
        .routes(routes!(revision::fork_session))
        .routes(routes!(revision::export_facts))
        .routes(routes!(revision::list_disputes))
        .routes(routes!(sessions::list_answers))
        .routes(routes!(sessions::get_hypothesis))
        .routes(routes!(sessions::get_past_hypothesis))
        .routes(routes!(export::export_hypothesis))
        .routes(routes!(sessions::get_comparison))
        .routes(routes!(events::get_state))
        .routes(routes!(events::watch_session))
        .routes(routes!(sessions::read_data))
        .routes(routes!(sessions::get_table))
        .routes(routes!(sessions::get_guards))
        .routes(routes!(models::create_model, models::list_models))
        .routes(routes!(models::get_model, models::delete_model))
        .routes(routes!(models::minimize))
        .routes(routes!(models::combine))
        .routes(routes!(export::export))
        .routes(routes!(teaching::evaluate))
        .routes(routes!(teaching::equivalence))
        .routes(routes!(real::simulate))
        .routes(routes!(real::sample))
        .routes(routes!(real::next_symbol))
}

/// The path names the session or the model. The query and the headers stay out of the log.
fn span(request: &Request) -> tracing::Span {
    tracing::info_span!("request", method = %request.method(), path = excerpt(request.uri().path()))
}
