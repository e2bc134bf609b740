.PHONY: harnesses

# Runs the commands of docs/harnesses.md on the newest harnesses. HARNESSES="deno go" picks some.
harnesses: all
	@tests/harnesses/run.py $(BUILD)/benchgate $(BUILD)/newest $(HARNESSES)
