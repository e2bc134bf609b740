PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
MAKEFLAGS += --no-print-directory
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell getconf _NPROCESSORS_ONLN))

LIBRARIES := libpq libcurl libcjson gsl inih zlib expat libcrypto
LAYERS := base stats ingester store ci measure gate trends explain report cli

# Asked on first use, because `make deps` runs before pkg-config is there to ask.
LIBRARY_FLAGS = $(eval LIBRARY_FLAGS := \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES))))$(LIBRARY_FLAGS)
LIBRARY_LINKS = $(shell pkg-config --libs $(LIBRARIES)) -lm -pthread

# Fused multiply-add would make a verdict's last digits depend on the processor.
LANGUAGE = -std=c11 -D_XOPEN_SOURCE=700 -ffp-contract=off -pthread -I. $(LIBRARY_FLAGS)
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wformat=2 -Wvla $(if $(WERROR),-Werror)
SANITIZERS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all)
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(SANITIZERS) $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) $(SANITIZERS) $(CFLAGS) -Wl,--as-needed $(LDFLAGS)
Q := $(if $(V),,@)

find = $(if $(wildcard $(1)),$(sort $(shell find $(wildcard $(1)) -name '$(2)')))
SOURCES := $(filter-out cli/main.c,$(call find,$(LAYERS),*.c))
EMBEDDED := $(call find,schema sql,*.sql) $(call find,$(LAYERS),*.css) $(call find,$(LAYERS),*.js) \
	$(call find,measure,*.mjs) $(wildcard ci/examples/*check.yml)
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/embedded_files.o
LIBRARY := $(BUILD)/libbenchgate.a

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
UNIT_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/unit/support/*.c))

.PHONY: all deps test test-programs demo lint format clean FORCE
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/benchgate

$(BUILD)/benchgate: $(BUILD)/cli/main.o $(LIBRARY)
	$(Q)$(LINK) -o $@ $^ $(LIBRARY_LINKS)
	@echo "built $@"

$(LIBRARY): $(OBJECTS) $(BUILD)/file-list
	$(Q)rm -f $@ && $(AR) qcs $@ $(OBJECTS)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(Q)$(COMPILE) -c -o $@ $<

$(BUILD)/%.o: $(BUILD)/%.c
	$(Q)$(COMPILE) -c -o $@ $<

# Changes when a file is added or removed, which the files' own times would not show.
$(BUILD)/file-list: FORCE
	@mkdir -p $(@D)
	@echo $(SOURCES) $(EMBEDDED) | cmp -s - $@ || echo $(SOURCES) $(EMBEDDED) >$@

$(BUILD)/embedded_files.c: scripts/embed $(EMBEDDED) $(BUILD)/file-list
	$(Q)scripts/embed $(sort $(EMBEDDED)) >$@

$(BUILD)/tests/unit/test_%: $(BUILD)/tests/unit/test_%.o $(UNIT_SUPPORT) $(LIBRARY)
	$(Q)$(LINK) -o $@ $^ $(LIBRARY_LINKS) -lcmocka

test-programs: all $(UNIT_TESTS)

deps:
	@scripts/deps build run

test:
	@scripts/deps build run test
	@$(MAKE) $(JOBS) test-programs
	@BUILD=$(BUILD) tests/run $(UNIT_TESTS)

demo: deps
	@$(MAKE) $(JOBS) all
	@BUILD=$(BUILD) demo/run

lint:
	@scripts/deps build test lint
	@scripts/lint $(LANGUAGE)

format:
	git ls-files -co --exclude-standard '*.c' '*.h' | xargs clang-format -i

clean:
	rm -rf $(BUILD)

include $(wildcard tests/*/targets.mk packaging/targets.mk)
-include $(OBJECTS:.o=.d) $(call find,$(BUILD)/cli/main.d $(BUILD)/tests,*.d)
