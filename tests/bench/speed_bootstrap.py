"""The bootstrap against SciPy's, and how the verdict's arithmetic grows; CPU time, in process."""
import subprocess
import time
from pathlib import Path

import numpy as np
from scipy import stats

from support.program import BINARY
from support.speed import report


def ours(*arguments):
    program = Path(BINARY).parent / "tests" / "bench" / "verdict"
    return 1000 * float(subprocess.check_output([program, *map(str, arguments)]))


def ratio_of_medians(base, head, axis):
    return np.median(head, axis=axis) / np.median(base, axis=axis)


def scipy_round(seed):
    sides = tuple(np.random.default_rng(seed).lognormal(0, 0.05, (2, 100)))
    start = time.process_time()
    stats.bootstrap(sides, ratio_of_medians, n_resamples=10000, method="percentile",
                    vectorized=True, random_state=np.random.default_rng(seed))
    return 1000 * (time.process_time() - start)


def main():
    report("10,000 resamples, 100 against 100, against SciPy", ours("bootstrap"),
           min(map(scipy_round, range(5))), "ms", 1 / 3)
    report("judging 10,000 series of 100 runs, against 1,000", ours("judge", 10000, 100, 0),
           ours("judge", 1000, 100, 0), "ms", 12)
    report("judging 100 pairs of 10,000 samples, against 1,000", ours("judge", 100, 1, 10000),
           ours("judge", 100, 1, 1000), "ms", 12)


if __name__ == "__main__":
    main()
