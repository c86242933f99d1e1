//! The arguments of `Store.fit`, in a form that can be pickled.

use std::path::PathBuf;

use onfloor_api::{FitRequest, Fitting, UserTable};
use pyo3::{prelude::*, types::PyDict};

use crate::{
    arguments::{parse_choice, parse_fitting},
    filters::pop_breakdown,
};

/// A copy of the argument `prior`.
#[derive(FromPyObject, IntoPyObjectRef)]
pub enum PriorArgument {
    File(PathBuf),
    /// The name and the text of a frame.
    Csv(String, Vec<u8>),
}

impl From<UserTable> for PriorArgument {
    fn from(table: UserTable) -> Self {
        match table {
            UserTable::File(path) => Self::File(path),
            UserTable::Csv { name, text } => Self::Csv(name, text.to_vec()),
        }
    }
}

/// The arguments that determine a fit. It converts to and from a `dict`.
#[derive(FromPyObject, IntoPyObjectRef)]
#[pyo3(from_item_all)]
pub struct FitArguments {
    pub model: String,
    pub prior: Option<PriorArgument>,
    pub target: String,
    pub seed: u64,
    /// The keywords of the selection, the filters and the groups.
    pub selection: Py<PyDict>,
}

impl FitArguments {
    pub fn to_request(&self, py: Python<'_>) -> PyResult<FitRequest> {
        // Parsing removes keywords.
        let selection = self.selection.bind(py).copy()?;
        let prior = self.prior.as_ref().map(|prior| match prior {
            PriorArgument::File(path) => UserTable::File(path.clone()),
            PriorArgument::Csv(name, text) => UserTable::Csv {
                name: name.clone(),
                text: text.as_slice().into(),
            },
        });
        Ok(FitRequest {
            target: parse_choice("target", &self.target)?,
            breakdown: pop_breakdown(Some(&selection))?,
            ..Fitting {
                prior,
                ..parse_fitting(&self.model, None, self.seed, Some(&selection))?
            }
            .into()
        })
    }
}
