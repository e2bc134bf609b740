use divan::{counter::BytesCount, counter::ItemsCount, AllocProfiler, Bencher};

#[global_allocator]
static ALLOCATOR: AllocProfiler = AllocProfiler::system();

fn main() {
    divan::main();
}

#[divan::bench]
fn add() -> u64 {
    shop::sum(100)
}

#[divan::bench(ignore)]
fn ignored() {}

#[divan::bench(threads = [1, 2])]
fn shared() -> u64 {
    shop::sum(100)
}

mod text {
    use super::*;

    #[divan::bench(args = [8, 64])]
    fn join(bencher: Bencher, count: u64) {
        bencher
            .counter(BytesCount::new(count))
            .counter(ItemsCount::new(count))
            .bench(|| shop::join(count));
    }

    #[divan::bench(types = [String, Vec<u8>], args = ["two  words"])]
    fn make<T: From<&'static str>>(text: &'static str) -> T {
        text.into()
    }
}
