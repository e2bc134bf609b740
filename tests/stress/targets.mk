.PHONY: stress

# The private server's faults are the same at any size. STRESS_SEED=7 picks other random moments.
stress:
	@scripts/deps build run test
	@$(MAKE) $(JOBS) all
	@BENCHGATE_UNDER_TEST=$(abspath $(BUILD))/benchgate /usr/bin/python3 -B -m pytest -vv -rs \
		tests/stress tests/e2e/test_private_server.py
