#include <benchmark/benchmark.h>
#include <string>

static void Repeat(benchmark::State &state)
{
    for (auto _ : state)
        benchmark::DoNotOptimize(std::string(64, 'a'));
}
BENCHMARK(Repeat)->MinTime(0.01);
BENCHMARK_MAIN();
