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

/// What Meson reads to build the libraries, besides `subprojects`.
const SOURCES: [&str; 9] = [
    "meson.build",
    "meson_options.txt",
    "bindings/tenon.json",
    "bindings/tenon_mpi.json",
    "include",
    "kernels",
    "lib",
    "mpi",
    "tools",
];

const HAS_MPI: bool = cfg!(feature = "mpi");
/// Each needs only those after it.
const LIBRARIES: &[&str] = if HAS_MPI { &["tenon-mpi", "tenon"] } else { &["tenon"] };

fn main() {
    for name in ["PKG_CONFIG", "PKG_CONFIG_PATH", "PKG_CONFIG_LIBDIR"] {
        println!("cargo:rerun-if-env-changed={name}");
    }
    match installed().map_or_else(build, Ok) {
        Ok(folders) => link(&folders),
        Err(error) => {
            eprintln!("pkg-config finds no {}, and building it failed: {error}", LIBRARIES[0]);
            eprintln!("Install a C++20 compiler, Meson and Ninja. Or run `./dev install PREFIX`");
            eprintln!("in Tenon's repository, and add PREFIX/lib/pkgconfig to PKG_CONFIG_PATH.");
            process::exit(1);
        }
    }
}

fn link(folders: &[PathBuf]) {
    for (name, folder) in LIBRARIES.iter().zip(folders) {
        println!("cargo:rustc-link-search=native={}", folder.display());
        let archive = folder.join(format!("lib{name}.a"));
        if archive.exists() {
            println!("cargo:rerun-if-changed={}", archive.display());
            println!("cargo:rustc-link-lib=static={name}");
            println!("cargo:rustc-link-lib=stdc++");
        } else {
            println!("cargo:rustc-link-lib={name}");
        }
    }
    if HAS_MPI {
        let mpi = ["mpi-c", "ompi-c", "mpich"].into_iter().find_map(|name| flags("--libs", name));
        let mpi = mpi.unwrap_or_default();
        for flag in mpi.split_whitespace().filter(|x| x.starts_with("-l") || x.starts_with("-L")) {
            println!("cargo:rustc-flags={flag}");
        }
    }
}

fn flags(which: &str, package: &str) -> Option<String> {
    let output = Command::new(env::var_os("PKG_CONFIG").unwrap_or_else(|| "pkg-config".into()))
        .args([which, package])
        .env("PKG_CONFIG_ALLOW_SYSTEM_LIBS", "1")
        .output()
        .ok()?;
    String::from_utf8(output.stdout).ok().filter(|_| output.status.success())
}

/// The folders of installed libraries that are no older than this crate.
fn installed() -> Option<Vec<PathBuf>> {
    let folder_of = |name| {
        let found = flags("--libs-only-L", &format!("{name} >= {}", env!("CARGO_PKG_VERSION")))?;
        Some(format!(" {}", found.trim()).split(" -L").nth(1)?.replace('\\', "").into())
    };
    LIBRARIES.iter().map(folder_of).collect()
}

/// Builds the static libraries, and returns their folders.
fn build() -> Result<Vec<PathBuf>> {
    let repository = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("../../..");
    let mirror = PathBuf::from(env::var("OUT_DIR")?).join("tenon");
    mirror_sources(&repository.canonicalize()?, &mirror)?;
    let folder = mirror.join("build");
    if !folder.join("build.ninja").exists() {
        let mpi = if HAS_MPI { "-Dmpi=enabled" } else { "-Dmpi=disabled" };
        run(&mirror, "meson", &["setup", "build", "-Dexamples=false", "-Dtests=false", mpi])?;
    }
    let jobs = env::var("NUM_JOBS")?;
    run(&folder, "ninja", &["-j", &jobs, "libtenon.a"])?;
    if !HAS_MPI {
        return Ok(vec![folder]);
    }
    run(&folder, "ninja", &["-j", &jobs, "mpi/libtenon-mpi.a"])?;
    Ok(vec![folder.join("mpi"), folder])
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
