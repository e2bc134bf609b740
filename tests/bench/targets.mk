.PHONY: bench planted bisect-trial check-trial

# BENCH=readers runs tests/bench/speed_readers.py alone.
bench:
	@scripts/deps build run bench
	@$(MAKE) $(JOBS) all $(patsubst %.c,$(BUILD)/%,$(wildcard tests/bench/*.c))
	@for script in tests/bench/speed_$(or $(BENCH),*).py; do \
		BENCHGATE_UNDER_TEST=$(abspath $(BUILD))/benchgate PYTHONPATH=tests \
			/usr/bin/python3 -B $$script || exit; \
	done

# Needs perf, a C++ compiler, Rust, Go, Node and py-spy. Recordings are kept for the next run.
planted: all
	@BENCHGATE_UNDER_TEST=$(abspath $(BUILD))/benchgate tests/bench/accuracy_planted.py $(BUILD)/planted

# Needs Google Benchmark, Go, Rust, Node, Maven and pip. HARNESS=go tries one.
check-trial: all
	@BENCHGATE_UNDER_TEST=$(abspath $(BUILD))/benchgate tests/bench/accuracy_check.py $(HARNESS)

bisect-trial: all
	@BENCHGATE_UNDER_TEST=$(abspath $(BUILD))/benchgate tests/bench/accuracy_bisect.py

$(BUILD)/tests/bench/%: $(BUILD)/tests/bench/%.o $(LIBRARY)
	$(Q)$(LINK) -o $@ $^ $(LIBRARY_LINKS)
