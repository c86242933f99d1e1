"""A NumPy implementation of `forecast` from the equations in docs/forecast.md. It shares no code with the Rust."""
