FUZZ_SECONDS ?= 300
FUZZ_TARGETS ?= json text csv config pprof stacks
FUZZ_BUILD ?= build/fuzz

.PHONY: fuzz fuzz-programs

$(BUILD)/tests/fuzz/%: $(BUILD)/tests/fuzz/%.o $(LIBRARY)
	$(Q)$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBRARY_LINKS)

fuzz-programs: $(patsubst %.c,$(BUILD)/%,$(wildcard tests/fuzz/*.c))

# gcc defines that macro itself. With it, an arena gives each allocation a block of its own.
fuzz:
	@scripts/deps build fuzz
	@$(MAKE) $(JOBS) BUILD=$(FUZZ_BUILD) CC=clang SANITIZE=address,undefined \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link' fuzz-programs
	@tests/fuzz/run $(FUZZ_BUILD) $(FUZZ_SECONDS) $(FUZZ_TARGETS)
