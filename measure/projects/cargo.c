#include "measure/projects/proposal.h"
#include "measure/projects/survey.h"

/* Without --bench, cargo also runs the library's own harness, which refuses criterion's options. */
#define CARGO_BENCH "cargo bench --workspace --bench '*'"
#define CRITERION                                                                                  \
    "CRITERION_HOME=\"$PWD/target/criterion\" " CARGO_BENCH                                        \
    " -- --noplot --warm-up-time 0.5 --measurement-time 1 --nresamples 2000"
/* The variable lets a stable compiler build #[bench] functions. */
#define LIBTEST "RUSTC_BOOTSTRAP=1 cargo bench --workspace"

void propose_cargo(struct arena *arena, struct proposals *out)
{
    if (!path_is_file("Cargo.toml"))
        return;

    struct proposal *suite = ARENA_PUSH(arena, out->items, out->count);
    bool has_criterion = survey_files(arena, "Cargo.toml", "criterion").count > 0;

    *suite = (struct proposal){
        .name = "cargo",
        .description = "Cargo, with criterion",
        .recipe = { .build = CARGO_BENCH " --no-run",
                    .run = CRITERION,
                    .only = CRITERION " {regex}",
                    .output = "target/criterion" },
        .benchmark_files = text_split(arena, "benches */benches", ' '),
        .image = "rust:1",
    };
    if (has_criterion)
        return;
    if (survey_files(arena, "*.rs", "#\\[bench\\]|benchmark_main!").count == 0) {
        suite->lacking = "add criterion to [dev-dependencies], and a benchmark under benches/";
        return;
    }
    suite->description = "Cargo, with #[bench]";
    suite->recipe = (struct recipe){ .build = LIBTEST " --no-run",
                                     .run = LIBTEST,
                                     .only = "echo {names} | xargs env " LIBTEST " --" };
}
