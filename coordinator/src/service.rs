//! The gRPC service: it converts each message and passes it to the desk.

use std::io::Read;

use leapcount_proto::wire;
use leapcount_proto::wire::coordinator_server::{Coordinator, CoordinatorServer};
use tokio_stream::wrappers::ReceiverStream;
use tonic::service::Routes;
use tonic::{Request, Response, Status};

use crate::{Handle, Refusal, TransferError};

const EXPORT_PIECE_BYTES: u64 = 1 << 18;
const SAMPLES_PER_PAGE: u32 = 1000;

type Reply<T> = Result<Response<T>, Status>;

pub fn grpc_service(handle: Handle) -> Routes {
    Routes::new(CoordinatorServer::new(Service(handle)))
}

struct Service(Handle);

fn heard<T>(answer: Option<T>) -> Result<T, Status> {
    answer.ok_or_else(|| Status::unavailable("the coordinator is stopping"))
}

fn granted<T>(answer: Option<Result<T, Refusal>>) -> Result<T, Status> {
    heard(answer)?.map_err(|Refusal(reason)| Status::invalid_argument(reason))
}

#[tonic::async_trait]
impl Coordinator for Service {
    async fn lease(&self, request: Request<wire::LeaseRequest>) -> Reply<wire::LeaseReply> {
        let orders = heard(self.0.lease(request.into_inner().try_into()?).await)?;
        Ok(Response::new(orders.map_err(|Refusal(reason)| Status::resource_exhausted(reason))?.into()))
    }

    async fn report(&self, request: Request<wire::ReportRequest>) -> Reply<wire::ReportReply> {
        Ok(Response::new(heard(self.0.report(request.into_inner().try_into()?).await)?.into()))
    }

    async fn get_job(&self, request: Request<wire::GetJobRequest>) -> Reply<wire::GetJobReply> {
        let unknown = || Status::not_found("there is no job with that hash");
        let hash = request.into_inner().job_hash.try_into().map_err(|_| unknown())?;
        Ok(Response::new(wire::GetJobReply { job: heard(self.0.job_text(hash).await)?.ok_or_else(unknown)? }))
    }

    async fn submit(&self, request: Request<wire::SubmitRequest>) -> Reply<wire::SubmitReply> {
        let (id, is_new) = granted(self.0.submit(request.into_inner().try_into()?).await)?;
        Ok(Response::new(wire::SubmitReply { id, is_new }))
    }

    async fn control(&self, request: Request<wire::ControlRequest>) -> Reply<wire::ControlReply> {
        let request = request.into_inner();
        granted(self.0.control(request.id, request.state().try_into()?).await)?;
        Ok(Response::new(wire::ControlReply {}))
    }

    async fn status(&self, _: Request<wire::StatusRequest>) -> Reply<wire::StatusReply> {
        Ok(Response::new(heard(self.0.status().await)?.into()))
    }

    type ExportStream = ReceiverStream<Result<wire::ExportPiece, Status>>;

    async fn export(&self, request: Request<wire::ExportRequest>) -> Reply<Self::ExportStream> {
        let failed = |error| match error {
            TransferError::Refused(Refusal(reason)) => Status::invalid_argument(reason),
            error => Status::resource_exhausted(error.to_string()),
        };
        let file = heard(self.0.export(request.into_inner().id).await)?.map_err(failed)?;
        let (pieces, stream) = tokio::sync::mpsc::channel(4);
        let read = move || {
            let mut text = Vec::new();
            match (&file).take(EXPORT_PIECE_BYTES).read_to_end(&mut text) {
                Ok(0) => None,
                read => Some(read.map(|_| wire::ExportPiece { text }).map_err(Status::from)),
            }
        };
        tokio::task::spawn_blocking(move || {
            std::iter::from_fn(read).all(|piece| pieces.blocking_send(piece).is_ok())
        });
        Ok(Response::new(ReceiverStream::new(stream)))
    }

    async fn samples(&self, request: Request<wire::SamplesRequest>) -> Reply<wire::SamplesReply> {
        let wire::SamplesRequest { id, offset, limit } = request.into_inner();
        let samples =
            granted(self.0.samples(id, offset as usize, limit.min(SAMPLES_PER_PAGE) as usize).await)?;
        Ok(Response::new(wire::SamplesReply { samples: samples.into_iter().map(Into::into).collect() }))
    }
}
