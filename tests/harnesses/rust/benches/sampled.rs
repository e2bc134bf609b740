use criterion::{criterion_group, criterion_main, BenchmarkId, Criterion, Throughput};
use std::time::Duration;

fn all(c: &mut Criterion) {
    c.bench_function("sum", |b| b.iter(|| shop::sum(100)));
    let mut group = c.benchmark_group("fill a Vec<u8> with zeroes");
    group.throughput(Throughput::Bytes(4096));
    group.bench_function(BenchmarkId::new("macro", 4096), |b| b.iter(|| vec![0u8; 4096]));
    group.finish();
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).nresamples(1001)
        .warm_up_time(Duration::from_millis(20)).measurement_time(Duration::from_millis(50));
    targets = all
}
criterion_main!(benches);
