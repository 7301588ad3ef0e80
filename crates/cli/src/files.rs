use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, anyhow, ensure};

/// A file of at most `limit` bytes, as its editor saved it.
pub fn text(path: &Path, limit: usize) -> anyhow::Result<String> {
    let read = || {
        let mut bytes = Vec::new();
        File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() <= limit, "it may have at most {limit} bytes");
        Ok(wire::file_text(&bytes).map_err(|_| anyhow!("it is not UTF-8 text"))?.into_owned())
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// Leaves the old content or the new, whenever the process is killed.
pub fn replace(path: &Path, text: &str) -> anyhow::Result<()> {
    let draft = path.with_extension("part");
    let write = || {
        let mut file = File::create(&draft)?;
        file.write_all(text.as_bytes())?;
        file.sync_all()?;
        fs::rename(&draft, path)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
