//! Reads the IDX files of bytes in which MNIST and Fashion-MNIST come, gzipped or not.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::Result;

/// The items of `path` or `path.gz`, which must each have `item_bytes`. An error names the file.
pub fn read(path: &Path, item_bytes: usize) -> Result<Vec<u8>> {
    let gzipped = path.with_extension("gz");
    let (path, contents) = match gzipped.exists() {
        true => (&*gzipped, decompress(&gzipped)),
        false => (path, fs::read(path).map_err(Into::into)),
    };
    let items = contents.and_then(|contents| parse(contents, item_bytes));
    items.map_err(|error| format!("{}: {error}", path.display()).into())
}

/// The standard library has no decompressor.
fn decompress(path: &Path) -> Result<Vec<u8>> {
    let output = Command::new("gzip").arg("-d").stdin(fs::File::open(path)?).output();
    let output = output.map_err(|error| format!("cannot run gzip: {error}"))?;
    if !output.status.success() {
        Err(String::from_utf8_lossy(&output.stderr).trim())?;
    }
    Ok(output.stdout)
}

fn parse(mut contents: Vec<u8>, item_bytes: usize) -> Result<Vec<u8>> {
    const CUT_SHORT: &str = "the file is cut short";
    let header_bytes = match *contents.get(..4).ok_or(CUT_SHORT)? {
        [0, 0, 8, rank] if rank > 0 => 4 + 4 * usize::from(rank),
        _ => Err("not an IDX file of bytes")?,
    };
    let header = contents.get(4..header_bytes).ok_or(CUT_SHORT)?;
    let mut sizes = header.chunks(4).map(|n| u32::from_be_bytes([n[0], n[1], n[2], n[3]]) as usize);
    let count = sizes.next().unwrap_or(0);
    if sizes.fold(1, usize::saturating_mul) != item_bytes {
        Err("its items have the wrong size")?;
    }
    contents.drain(..header_bytes);
    match contents.len() {
        bytes if bytes < count * item_bytes => Err(CUT_SHORT)?,
        bytes if bytes > count * item_bytes => Err("the file is longer than its header says")?,
        _ => Ok(contents),
    }
}
