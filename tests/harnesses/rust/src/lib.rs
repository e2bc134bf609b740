pub fn sum(count: u64) -> u64 {
    (0..count).map(std::hint::black_box).sum()
}

pub fn join(count: u64) -> String {
    assert!(std::env::var_os("BREAK").is_none(), "out of stock");
    (0..count).map(|i| i.to_string()).collect()
}
