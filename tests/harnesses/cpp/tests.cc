#include <catch2/benchmark/catch_benchmark.hpp>
#include <catch2/catch_test_macros.hpp>
#include <string>

TEST_CASE("Text")
{
    BENCHMARK("repeat") { return std::string(64, 'a'); };
}
