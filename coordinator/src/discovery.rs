//! The standard gRPC services by which tools find out about a server. They need no token.

use leapcount_proto::wire;
use tonic::service::Routes;
use tonic_health::ServingStatus;
use tonic_reflection::server::Builder;

/// It always says "serving": a coordinator listens only once it is ready, and exits when it fails.
pub async fn health_service() -> Routes {
    let (reporter, service) = tonic_health::server::health_reporter();
    reporter.set_service_status(wire::coordinator_server::SERVICE_NAME, ServingStatus::Serving).await;
    Routes::new(service)
}

/// Adds both versions of gRPC reflection, so that tools can list the coordinator's calls.
pub fn with_reflection(routes: Routes) -> Routes {
    let builder = || {
        Builder::configure()
            .register_encoded_file_descriptor_set(wire::DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let valid = "the descriptors were made by the build";
    routes
        .add_service(builder().build_v1().expect(valid))
        .add_service(builder().build_v1alpha().expect(valid))
}
