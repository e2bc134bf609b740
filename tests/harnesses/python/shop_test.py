def test_sum(benchmark):
    benchmark.pedantic(sum, [range(100)], rounds=5)
