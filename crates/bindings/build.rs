//! With the feature `runtime-archive`, builds the runtime as a static library for the wheel.
//!
//! Executables link against it. Cargo cannot yet depend on a static library as an artifact, and
//! maturin builds only the extension, so this runs Cargo again. `pyproject.toml` takes the result
//! from `OUT_DIR`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const ARCHIVE: &str = "libstellate_runtime.a";
const PROFILE: &str = "archive";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_RUNTIME_ARCHIVE").is_some() {
        println!("cargo::rerun-if-changed=../runtime");
        build_archive(&PathBuf::from(variable("OUT_DIR")), &variable("TARGET"));
    }
}

fn build_archive(out: &Path, target: &str) {
    // The outer Cargo holds the lock on its own target folder.
    let folder = out.join("target");
    let status = Command::new(variable("CARGO"))
        .args(["rustc", "--package", "stellate-runtime", "--crate-type", "staticlib"])
        .args(["--profile", PROFILE, "--target", target, "--target-dir"])
        .arg(&folder)
        .status()
        .expect("Cargo can be run");
    assert!(status.success(), "building the runtime's static library failed");
    fs::copy(folder.join(target).join(PROFILE).join(ARCHIVE), out.join(ARCHIVE))
        .expect("Cargo has written the static library");
}

fn variable(name: &str) -> String {
    env::var(name).expect("Cargo sets it for build scripts")
}
