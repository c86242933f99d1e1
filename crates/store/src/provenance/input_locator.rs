//! Finds a manifest's inputs by path, name or content, in time that does not grow with their
//! number.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use super::{
    input_file::InputFile,
    input_path::{InputPath, to_slash_path},
};

/// The minimum length of a SHA-256 prefix that selects an input. A shorter one could be a word.
const MIN_HASH_PREFIX_LENGTH: usize = 8;

/// The indices of inputs by a string, such as a path or a hash.
type IndexMap = BTreeMap<String, Vec<usize>>;

/// Iterates over the indices in `map` whose keys start with `prefix`.
fn find_prefix(map: &IndexMap, prefix: String) -> impl Iterator<Item = usize> {
    let entries = map.range(prefix.clone()..);
    entries
        .take_while(move |(key, _)| key.starts_with(&prefix))
        .flat_map(|(_, indices)| indices.clone())
}

fn find_exact(map: &IndexMap, key: &str) -> Vec<usize> {
    map.get(key).cloned().unwrap_or_default()
}

/// Iterates over the indices in `map` whose keys are `path` or are under the directory `path`.
fn find_path(map: &IndexMap, path: &str) -> impl Iterator<Item = usize> {
    find_prefix(map, format!("{}/", path.trim_end_matches('/'))).chain(find_exact(map, path))
}

/// The indices of a manifest's inputs.
#[derive(Default)]
pub(crate) struct InputLocator {
    by_path: IndexMap,
    by_name: IndexMap,
    by_sha256: IndexMap,
}

impl InputLocator {
    pub fn new(inputs: &[InputFile]) -> Self {
        let mut locator = Self::default();
        for (index, input) in inputs.iter().enumerate() {
            let insert = |map: &mut IndexMap, key: &str| {
                if !key.is_empty() {
                    map.entry(key.into()).or_default().push(index);
                }
            };
            for path in [&input.path, &input.relative_path, input.latest_path()] {
                insert(&mut locator.by_path, path);
            }
            insert(&mut locator.by_name, &input.file);
            insert(&mut locator.by_sha256, &input.sha256);
        }
        locator
    }

    /// Finds the earlier versions of `input` among `inputs`: those at its path or at any of
    /// `earlier_paths`, and those with its content whose own file is gone, as after a rename.
    pub fn find_versions(
        &self,
        input: &InputFile,
        earlier_paths: &[String],
        inputs: &[InputFile],
        root: &Path,
    ) -> BTreeSet<usize> {
        let paths = earlier_paths
            .iter()
            .chain([&input.path, &input.relative_path]);
        let mut same_content = find_exact(&self.by_sha256, &input.sha256);
        same_content.retain(|&index| inputs[index].is_orphaned(root));
        paths
            .flat_map(|path| find_exact(&self.by_path, path))
            .chain(same_content)
            .collect()
    }

    /// Finds the `inputs` that a user selects with `path`, by the first criterion that matches any:
    /// location, content, name, or SHA-256 prefix.
    pub fn find_selected(&self, path: &Path, inputs: &[InputFile], root: &Path) -> BTreeSet<usize> {
        let argument = to_slash_path(path);
        let location = InputPath::new(path, root);
        if argument.is_empty() || location.path.is_empty() {
            return BTreeSet::new();
        }
        let mut indices = BTreeSet::from_iter(find_path(&self.by_path, &location.path));
        // The relative path of a directory that contains the store is a prefix of unrelated ones.
        if !location.relative_path.is_empty() && !location.relative_path.ends_with("..") {
            indices.extend(find_path(&self.by_path, &location.relative_path));
        }
        let sha256 = path
            .is_file()
            .then(|| onfloor_io::compute_file_sha256(path).ok());
        let same_content = find_exact(&self.by_sha256, &sha256.flatten().unwrap_or_default());
        // An earlier format has no valid relative path for a project that moved before its
        // migration.
        let same_name = find_path(&self.by_name, &argument)
            .filter(|&index| inputs[index].has_outdated_parser());
        let similar = same_name.chain(same_content.clone());
        indices.extend(similar.filter(|&index| inputs[index].is_orphaned(root)));
        if indices.is_empty() {
            indices.extend(same_content);
        }
        if indices.is_empty() && !path.exists() {
            indices.extend(find_exact(&self.by_name, &argument));
        }
        if indices.is_empty() && argument.len() >= MIN_HASH_PREFIX_LENGTH {
            indices.extend(find_prefix(&self.by_sha256, argument));
        }
        indices
    }
}
