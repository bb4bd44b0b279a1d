//! Compiles the protocol with protox, so that no `protoc` is needed.

const FILES: [&str; 2] = ["leapcount.proto", "extensions.proto"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    FILES.iter().for_each(|file| println!("cargo::rerun-if-changed={file}"));
    let descriptors = protox::compile(FILES, ["."])?;
    let out = std::path::PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(out.join("descriptors.bin"), prost::Message::encode_to_vec(&descriptors))?;
    Ok(tonic_prost_build::configure().compile_fds(descriptors)?)
}
