/// Property tests draw the same cases on every run. `PROPTEST_CASES` asks for more.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let cases = std::env::var("PROPTEST_CASES").ok().and_then(|cases| cases.parse().ok()).unwrap_or(cases);
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    proptest::test_runner::Config {
        cases,
        max_global_rejects: cases.max(1024),
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
