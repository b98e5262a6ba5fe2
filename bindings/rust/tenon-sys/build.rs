//! Links the libtenon that pkg-config finds, or else builds the one in this repository.
//!
//! It links statically where it can: Cargo cannot hand a run-time search path on to the programs
//! that depend on a crate, so they would not find a shared library outside the system's folders.

use std::error::Error;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// What Meson reads to build the library, besides `subprojects`.
const SOURCES: [&str; 7] = [
    "meson.build",
    "meson_options.txt",
    "bindings/tenon.json",
    "include",
    "kernels",
    "lib",
    "tools/seal.sh",
];

fn main() {
    for name in ["PKG_CONFIG", "PKG_CONFIG_PATH", "PKG_CONFIG_LIBDIR"] {
        println!("cargo:rerun-if-env-changed={name}");
    }
    match installed().map_or_else(build, Ok) {
        Ok(folder) => link(&folder),
        Err(error) => {
            eprintln!("pkg-config finds no tenon, and building it failed: {error}");
            eprintln!("Install a C++20 compiler, Meson and Ninja. Or run `./dev install PREFIX`");
            eprintln!("in Tenon's repository, and add PREFIX/lib/pkgconfig to PKG_CONFIG_PATH.");
            process::exit(1);
        }
    }
}

fn link(folder: &Path) {
    println!("cargo:rustc-link-search=native={}", folder.display());
    let archive = folder.join("libtenon.a");
    if archive.exists() {
        println!("cargo:rerun-if-changed={}", archive.display());
        println!("cargo:rustc-link-lib=static=tenon");
        println!("cargo:rustc-link-lib=stdc++");
    } else {
        println!("cargo:rustc-link-lib=tenon");
    }
}

/// The folder of an installed library that is no older than this crate.
fn installed() -> Option<PathBuf> {
    let output = Command::new(env::var_os("PKG_CONFIG").unwrap_or_else(|| "pkg-config".into()))
        .args(["--libs-only-L", concat!("tenon >= ", env!("CARGO_PKG_VERSION"))])
        .env("PKG_CONFIG_ALLOW_SYSTEM_LIBS", "1")
        .output()
        .ok()?;
    let flags = format!(" {}", String::from_utf8(output.stdout).ok()?.trim());
    let folder = flags.split(" -L").nth(1)?;
    Some(folder.replace('\\', "").into())
}

/// Builds the static library, and returns its folder.
fn build() -> Result<PathBuf> {
    let repository = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("../../..");
    let mirror = PathBuf::from(env::var("OUT_DIR")?).join("tenon");
    mirror_sources(&repository.canonicalize()?, &mirror)?;
    let folder = mirror.join("build");
    if !folder.join("build.ninja").exists() {
        run(&mirror, "meson", &["setup", "build", "-Dexamples=false", "-Dtests=false"])?;
    }
    run(&folder, "ninja", &["-j", &env::var("NUM_JOBS")?, "libtenon.a"])?;
    Ok(folder)
}

/// Meson unpacks a missing dependency beside the sources, where a build script must not write. So
/// it is given a folder of links to them.
fn mirror_sources(repository: &Path, mirror: &Path) -> Result<()> {
    let mut sources = SOURCES.map(PathBuf::from).to_vec();
    let subprojects = fs::read_dir(repository.join("subprojects"))
        .map_err(|error| format!("{} is not Tenon's repository: {error}", repository.display()))?;
    for entry in subprojects {
        sources.push(Path::new("subprojects").join(entry?.file_name()));
    }
    for source in sources {
        let (original, link) = (repository.join(&source), mirror.join(&source));
        println!("cargo:rerun-if-changed={}", original.display());
        fs::create_dir_all(link.parent().unwrap_or(mirror))?;
        if link.is_symlink() {
            fs::remove_file(&link)?;
        }
        if !link.exists() {
            symlink(original, link)?;
        }
    }
    Ok(())
}

fn run(folder: &Path, program: &str, arguments: &[&str]) -> Result<()> {
    let status = Command::new(program).args(arguments).current_dir(folder).status();
    match status.map_err(|error| format!("cannot run {program}: {error}"))? {
        status if status.success() => Ok(()),
        status => Err(format!("{program} ended with {status}").into()),
    }
}
