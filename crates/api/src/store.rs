//! The handle that commands run on. Each command adds its method in its own module.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use onfloor_core::{Diagnostic, LeagueId, Message, Severity, calendar::GameTimeKey};
use onfloor_store::StoreReader;

use crate::{
    error::{RequestError, Result},
    observer::{NullObserver, Observer},
    settings::Settings,
};

/// A handle to a store directory, with the settings and the observer for its commands.
///
/// The directory is created by the first command that writes to it.
#[derive(Clone)]
pub struct Store {
    pub(crate) root: PathBuf,
    /// The settings of every league. [`Store::settings`] selects those of this store's league.
    pub(crate) settings: Settings,
    pub(crate) observer: Arc<dyn Observer>,
    pub(crate) uses_cache: bool,
    /// The exclusive end of the visible games. A handle with a cutoff is read-only.
    pub(crate) cutoff: Option<GameTimeKey>,
    /// The commit that every command reads, or `None` if each opens the latest.
    pub(crate) snapshot: Option<StoreReader>,
}

impl Store {
    /// Creates a handle to the store in the directory `root`, with the default settings.
    ///
    /// # Errors
    /// Fails if the built-in settings are invalid. The directory is not accessed.
    pub fn new(root: impl Into<PathBuf>) -> Result<Self> {
        Ok(Self::with_settings(root, Settings::load(&[], &[])?))
    }

    /// Creates a handle to the store in the directory `root`, with `settings`.
    pub fn with_settings(root: impl Into<PathBuf>, settings: Settings) -> Self {
        Self {
            root: root.into(),
            settings,
            observer: Arc::new(NullObserver),
            uses_cache: true,
            cutoff: None,
            snapshot: None,
        }
    }

    /// Returns a handle that sends progress and diagnostics to `observer`.
    pub fn with_observer(self, observer: Arc<dyn Observer>) -> Self {
        Self { observer, ..self }
    }

    /// Returns a handle that neither reads nor writes the fit cache.
    pub fn without_cache(self) -> Self {
        Self {
            uses_cache: false,
            ..self
        }
    }

    /// Returns the store's directory.
    ///
    /// # Errors
    /// Fails if this handle has a cutoff, because the directory contains later games.
    pub fn root(&self) -> Result<&Path> {
        self.ensure_no_cutoff()?;
        Ok(&self.root)
    }

    /// Returns the settings for the store's league.
    pub fn settings(&self) -> &Settings {
        self.settings.get_for_league(self.league())
    }

    /// Returns the league of the stored games, or the NBA if there are none.
    pub fn league(&self) -> LeagueId {
        self.detect_league().unwrap_or_default()
    }

    /// Returns the default output directory of the published tables.
    pub fn publish_directory(&self) -> &Path {
        &self.settings().publish.output_directory
    }

    /// Returns `None` if the store is empty or unreadable. The next read reports the cause.
    pub(crate) fn detect_league(&self) -> Option<LeagueId> {
        StoreReader::detect_league(&self.root)
    }

    /// Returns the directory of downloaded responses and saved data frames.
    pub(crate) fn raw_directory(&self) -> PathBuf {
        self.root.join("raw")
    }

    /// Fails if this handle has a cutoff. Code that writes, or reads without a
    /// [`CutoffReader`](crate::cutoff_reader::CutoffReader), must call it.
    pub(crate) fn ensure_no_cutoff(&self) -> Result<()> {
        match self.cutoff {
            Some(_) => Err(RequestError::ReadOnlyStore.into()),
            None => Ok(()),
        }
    }

    /// Sends one diagnostic to the observer.
    pub(crate) fn log(&self, severity: Severity, message: impl Into<Message>) {
        self.observer.log(&Diagnostic::new(severity, message));
    }

    /// Sends one diagnostic for each of `messages` to [`Observer::log_batch`].
    pub(crate) fn log_batch(
        &self,
        severity: Severity,
        messages: impl IntoIterator<Item: Into<Message>>,
        truncation_suffix: impl Into<Message>,
    ) {
        let diagnostics: Vec<Diagnostic> = messages
            .into_iter()
            .map(|message| Diagnostic::new(severity, message))
            .collect();
        self.observer
            .log_batch(&diagnostics, &truncation_suffix.into());
    }
}
