#![feature(test)]
extern crate test;

#[bench]
fn repeat(b: &mut test::Bencher) {
    b.iter(|| "a".repeat(64));
}
