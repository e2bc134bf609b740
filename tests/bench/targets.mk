.PHONY: bench

# BENCH=readers runs tests/bench/speed_readers.py alone.
bench:
	@scripts/deps build run bench
	@$(MAKE) $(JOBS) all $(patsubst %.c,$(BUILD)/%,$(wildcard tests/bench/*.c))
	@for script in tests/bench/speed_$(or $(BENCH),*).py; do \
		BENCHGATE_UNDER_TEST=$(abspath $(BUILD))/benchgate PYTHONPATH=tests \
			/usr/bin/python3 -B $$script || exit; \
	done

$(BUILD)/tests/bench/%: $(BUILD)/tests/bench/%.o $(LIBRARY)
	$(Q)$(LINK) -o $@ $^ $(LIBRARY_LINKS)
