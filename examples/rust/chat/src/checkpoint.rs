//! A model on disk, in either form.

use std::path::{Path, PathBuf};

use hub::{generation_settings, Result, Settings};
use tenon::{Device, Store};

pub enum Checkpoint {
    /// As Transformers saves it. The weights are read once its settings are accepted.
    Folder {
        path: PathBuf,
        config: Settings,
        generation: Settings,
    },
    Gguf {
        store: Store,
        metadata: Settings,
    },
}

impl Checkpoint {
    pub fn open(device: &Device, path: &Path) -> Result<Self> {
        if path.is_dir() {
            let config = Settings::load(path, "config.json")?;
            return Ok(Self::Folder {
                path: path.into(),
                config,
                generation: generation_settings(path)?,
            });
        }
        let store = Store::load(device, path)?;
        Ok(Self::Gguf { metadata: Settings::from_metadata(&store, path)?, store })
    }
}
