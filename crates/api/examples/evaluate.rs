//! Ingests the files given as arguments, rates the latest season's players, and evaluates two
//! models on that season.

use onfloor_api::{EvalRequest, Fitting, Format, Listing, Protocol, Store, render};

fn main() -> onfloor_api::Result<()> {
    let store = Store::new("onfloor-store")?;
    let files = std::env::args_os().skip(1);
    store.ingest(&files.into())?.into_result()?;

    let fit = store.fit(&Fitting::new("hier").into())?;
    println!(
        "{}",
        render(
            &fit.ratings(Listing {
                min_possessions: 5000,
                ..Listing::default()
            }),
            Format::Table
        )
    );

    let mut request = EvalRequest::new(&["hier", "forecast"]);
    request.protocol = Protocol::All;
    let scores = store.evaluate(&request)?.scores();
    println!("{}", render(&scores, Format::Table));
    Ok(())
}
