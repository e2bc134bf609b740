#include "explain/insights.h"

const struct insight_type *insight_type(enum insight_kind kind)
{
    /* clang-format off */
    static const struct insight_type types[INSIGHT_KIND_COUNT] = {
        [INSIGHT_FAILED] = { "failed", "Failed",
            "Fix the failure first; there is no number to explain.", true },
        [INSIGHT_NOT_COMPARABLE] = { "not-comparable", "Not comparable",
            "Do not set this result against others until the harness vouches for it.", true },
        [INSIGHT_DEBUG_BUILD] = { "debug-build", "Debug build",
            "Measure a release build with no debugger attached.", true },
        [INSIGHT_OPTIMISED_AWAY] = { "optimised-away", "Work may be optimised away",
            "Return or consume the result, and keep the input from being a constant.", true },
        [INSIGHT_ALLOCATIONS_MOVED] = { "allocations-moved", "Allocations moved with the time",
            "Compare allocation profiles of the two sides.", false },
        [INSIGHT_COLLECTIONS_MOVED] = { "collections-moved", "Collections moved with the time",
            "Look for objects that became larger, more numerous or longer-lived.", false },
        [INSIGHT_WORK_MOVED] = { "work-moved", "The work above the floor moved",
            "Profile the operation itself; the cost of dispatching it is not the reason.", false },
        [INSIGHT_FLOOR_MOVED] = { "floor-moved", "The dispatch floor moved",
            "Look at the path that every call takes, or at the machine.", false },
        [INSIGHT_MEMORY_GREW] = { "memory-grew", "Memory use grew",
            "Look for results or buffers that are now kept for longer.", false },
        [INSIGHT_RUNTIME_CHANGED] = { "runtime-changed", "The runtime changed",
            "Measure the base on the new runtime before blaming the code.", false },
        [INSIGHT_IMAGE_CHANGED] = { "image-changed", "The runner image changed",
            "Measure the base on the new image before blaming the code.", false },
        [INSIGHT_CPU_CHANGED] = { "cpu-changed", "The processor changed",
            "Measure both sides on one machine, as benchgate ab does.", true },
        [INSIGHT_SLOWER] = { "worse", "Worse than the base",
            "Profile both sides, and give the two profiles to benchgate explain.", false },
        [INSIGHT_LAUNCHES_DISAGREE] = { "launches-disagree", "Launches disagree",
            "Use more launches or forks; more samples in each will not help.", true },
        [INSIGHT_WARM_UP_DRIFT] = { "warm-up-drift", "Warm-up drift",
            "Warm up for longer before measuring.", true },
        [INSIGHT_SLOWING_DRIFT] = { "slowing-drift", "Slows down as it runs",
            "Look for state that builds up between iterations, or a machine that throttles.",
            true },
        [INSIGHT_BIMODAL] = { "bimodal", "Bimodal samples",
            "Find what switches between the two: a collection, a cache, a compiler tier or "
            "another process.", true },
        [INSIGHT_OUTLIER] = { "outlier", "An outlier drives the mean",
            "Go by the median, and look for a pause or a one-off cost.", true },
        [INSIGHT_DISPATCH_BOUND] = { "dispatch-bound", "Dispatch-bound",
            "Batch the calls or shorten the round trip; a faster query would not show.", false },
        [INSIGHT_WORK_BOUND] = { "work-bound", "Work-bound",
            "Profile the operation itself: its statements, indexes and batch size.", false },
        [INSIGHT_MEMORY_HEAVY] = { "memory-heavy", "Memory-heavy",
            "Decode fewer rows and cells, or reuse buffers, and take an allocation profile.",
            false },
        [INSIGHT_WAL_GROWTH] = { "wal-growth", "Grows the WAL",
            "Group writes into fewer transactions, and check when checkpoints run.", false },
        [INSIGHT_TAIL_NOISY] = { "tail-noisy", "Tail-noisy",
            "Go by the median, and repeat the run before believing a change in p99 or the "
            "maximum.", true },
        [INSIGHT_NOISY] = { "noisy", "Noisy repetitions",
            "Run more repetitions, on a quieter machine.", true },
        [INSIGHT_HARNESS_BOUND] = { "harness-bound", "Harness-bound",
            "Use more rows, so that the timed phase outweighs starting the process.", false },
        [INSIGHT_SQLITE_BOUND] = { "sqlite-bound", "SQLite-bound",
            "Look at the statements and their plans rather than at the library.", false },
        [INSIGHT_FEW_SAMPLES] = { "few-samples", "Too few samples",
            "Take at least five samples, so that their spread can be seen.", true },
    };
    /* clang-format on */

    return &types[kind];
}
