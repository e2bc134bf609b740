use iai_callgrind::{library_benchmark, library_benchmark_group, main};
use std::hint::black_box;

#[library_benchmark]
fn sum() -> u64 {
    black_box(shop::sum(100))
}

#[library_benchmark]
#[bench::short(8)]
#[benches::long(64, 128)]
fn join(count: u64) -> String {
    black_box(shop::join(count))
}

library_benchmark_group!(name = text; benchmarks = sum, join);
main!(library_benchmark_groups = text);
