//! Removes the output of a previous demo.

use std::fs;

use onfloor_api::{
    Result,
    extension::{ExtensionStore, StoreInventory},
};
use onfloor_core::Player;

use super::request::{DemoRequest, INPUT_FILE_PREFIXES};
use crate::{
    error::PublishError,
    manifest::{MANIFEST_FILE_NAME, Manifest, list_table_paths},
};

/// Removes the previous demo's input files, stored games and tables, and nothing else. Fails
/// without changes if the user has since put real data in that demo's store.
pub fn remove_previous_demo(parent_store: &ExtensionStore, request: &DemoRequest) -> Result<()> {
    let store_directory = request.store_directory();
    if !store_directory.exists() {
        return Ok(());
    }
    let store = parent_store
        .clone()
        .with_directory(store_directory.clone())
        .without_observer();
    let inventory = store.load_inventory()?;
    if has_real_data(&inventory) {
        return Err(PublishError::DemoStoreHasRealData { store_directory }.into());
    }
    store.remove_all_inputs()?;

    let publish_directory = request.publish_directory();
    let mut paths = Vec::new();
    for name in Manifest::load(&publish_directory)?.tables.into_keys() {
        paths.extend(list_table_paths(&name).map(|path| publish_directory.join(path)));
    }
    paths.push(publish_directory.join(MANIFEST_FILE_NAME));
    paths.extend(
        inventory
            .seasons
            .into_iter()
            .flat_map(|season| request.list_input_paths(season)),
    );
    for path in paths.iter().filter(|path| path.exists()) {
        fs::remove_file(path).map_err(|cause| PublishError::from_io(path, cause))?;
    }
    Ok(())
}

fn has_real_data(inventory: &StoreInventory) -> bool {
    let is_simulated = |player: &Player| onfloor_sim::is_simulated_id(player.id);
    !inventory.input_files.iter().all(|file| is_demo_input(file))
        || !inventory.players.iter().all(is_simulated)
}

fn is_demo_input(path: &str) -> bool {
    let path = path.replace('\\', "/");
    INPUT_FILE_PREFIXES
        .iter()
        .any(|prefix| path.contains(&format!("raw/{prefix}_")))
}
