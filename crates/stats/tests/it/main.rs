//! Tests of lineup and on/off statistics on a simulated league.

mod on_off;
mod shrinkage;
