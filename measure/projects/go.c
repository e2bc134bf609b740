#include "measure/projects/proposal.h"
#include "measure/projects/survey.h"

#define GO_TEST "go test -vet=off -run '^$'"
#define GO_BENCH GO_TEST " -benchmem -benchtime 300ms -bench "

void propose_go(struct arena *arena, struct proposals *out)
{
    if (!path_is_file("go.mod"))
        return;

    bool has_benchmarks = survey_files(arena, "*_test.go", "^func Benchmark").count > 0;

    *ARENA_PUSH(arena, out->items, out->count) = (struct proposal){
        .name = "go",
        .description = "Go",
        .recipe = { .build = GO_TEST " ./...",
                    .run = GO_BENCH ". ./...",
                    .only = GO_BENCH "{regex} ./..." },
        .benchmark_files = text_split(arena, "*_test.go", ' '),
        .lacking = has_benchmarks ? NULL : "add a Benchmark function to a _test.go file",
        .image = "golang:1",
    };
}
