//! Compiles the protocol with protox, so that no `protoc` is needed.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=leapcount.proto");
    let descriptors = protox::compile(["leapcount.proto"], ["."])?;
    Ok(tonic_prost_build::configure().compile_fds(descriptors)?)
}
