//! The gRPC methods, messages and enums, as a coordinator describes them through reflection.

use prost::Message;
use prost_types::field_descriptor_proto::Label;
use prost_types::{DescriptorProto, EnumDescriptorProto, FileDescriptorProto};
use tonic_reflection::pb::v1::ServerReflectionRequest;
use tonic_reflection::pb::v1::server_reflection_client::ServerReflectionClient;
use tonic_reflection::pb::v1::server_reflection_request::MessageRequest;
use tonic_reflection::pb::v1::server_reflection_response::MessageResponse;

use super::listing::{Listing, place};

async fn served_protocol(url: String) -> FileDescriptorProto {
    let channel = tonic::transport::Endpoint::new(url).unwrap().connect_lazy();
    let request = ServerReflectionRequest {
        host: String::new(),
        message_request: Some(MessageRequest::FileContainingSymbol("leapcount.v1.Coordinator".into())),
    };
    let replies =
        ServerReflectionClient::new(channel).server_reflection_info(tokio_stream::once(request)).await;
    match replies.unwrap().into_inner().message().await.unwrap().unwrap().message_response {
        Some(MessageResponse::FileDescriptorResponse(files)) => {
            FileDescriptorProto::decode(&files.file_descriptor_proto[0][..]).unwrap()
        }
        other => panic!("{other:?}"),
    }
}

fn list_enum(listing: &mut Listing, scope: &str, definition: &EnumDescriptorProto) {
    for value in &definition.value {
        listing
            .add(&format!("{scope}.{}", definition.name()), format!("{} = {}", value.name(), value.number()));
    }
}

fn list_message(listing: &mut Listing, scope: &str, message: &DescriptorProto) {
    let name = format!("{scope}.{}", message.name());
    for field in &message.field {
        let label = match field.oneof_index {
            Some(_) if field.proto3_optional() => "optional ".into(),
            Some(index) => format!("oneof {}: ", message.oneof_decl[index as usize].name()),
            None if field.label() == Label::Repeated => "repeated ".into(),
            None => String::new(),
        };
        let kind = field.type_name.clone().unwrap_or_else(|| format!("{:?}", field.r#type()).to_lowercase());
        listing.add(&name, format!("{label}{kind} {} = {}", field.name(), field.number()));
    }
    message.nested_type.iter().for_each(|nested| list_message(listing, &name, nested));
    message.enum_type.iter().for_each(|nested| list_enum(listing, &name, nested));
}

#[tokio::test(flavor = "multi_thread")]
async fn every_method_field_and_number_is_kept() {
    let place = place();
    let (_coordinator, url) = place.coordinator("5x5 --db db");
    let (protocol, mut listing) = (served_protocol(url).await, Listing::default());
    let package = protocol.package();
    let stream = |is_streamed| if is_streamed { "stream " } else { "" };
    for service in &protocol.service {
        for method in &service.method {
            let name = format!("{package}.{}/{}", service.name(), method.name());
            listing.add(&name, format!("takes {}{}", stream(method.client_streaming()), method.input_type()));
            listing
                .add(&name, format!("returns {}{}", stream(method.server_streaming()), method.output_type()));
        }
    }
    protocol.message_type.iter().for_each(|message| list_message(&mut listing, package, message));
    protocol.enum_type.iter().for_each(|definition| list_enum(&mut listing, package, definition));
    listing.assert_covers_the_release("protocol");
}
