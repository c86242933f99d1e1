//! Integration tests of the published tables, the site and the demo.

mod atomicity;
mod demo;
mod less_data;
mod site;
mod snapshot;
mod support;
mod tables;
