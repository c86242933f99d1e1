use onfloor_model::BatchModelSettings;

use crate::support::load_default_settings;

#[track_caller]
fn assert_rejected(key: &str, value: &str, modify: impl FnOnce(&mut BatchModelSettings)) {
    let mut settings = load_default_settings();
    modify(&mut settings);
    let error = settings.validate().unwrap_err();
    assert_eq!(error.key, key);
    assert_eq!(error.value, value);
}

#[test]
fn accepts_default_settings() {
    assert_eq!(load_default_settings().validate(), Ok(()));
}

#[test]
fn validation_error_names_key_and_value() {
    assert_rejected("sampling.chains", "1", |settings| {
        settings.sampling.chains = 1
    });
    assert_rejected("sampling.draws", "7", |settings| {
        settings.sampling.draws = 7
    });
    assert_rejected("sampling.r_hat", "NaN", |settings| {
        settings.sampling.r_hat = f64::NAN
    });
    assert_rejected("ridge.penalties", "[]", |settings| {
        settings.ridge.penalties.clear()
    });
    assert_rejected("hier.most_player_sd", "0.0", |settings| {
        settings.hier.max_player_sd = 0.0
    });
    assert_rejected("hier.noise_sd", "[2.0, 1.0]", |settings| {
        settings.hier.noise_sd = [2.0, 1.0].into()
    });
    assert_rejected("poisson.rates", "[2.0]", |settings| {
        settings.poisson.rates = vec![2.0]
    });
}
