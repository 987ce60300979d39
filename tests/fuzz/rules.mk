# The long runs of docs/guarantees.md.
SEEDS ?= 0-4999
VEAL_SEEDS ?= 0-999
FLOAT_SEEDS ?= 0-999
SCRATCHPAD_SEEDS ?= 0-499
NETLIST_SEEDS ?= 0-9
FUZZ_PROGRAMS := tests/fuzz/programs/fuzz.py --resume

.PHONY: fuzz fuzz-programs fuzz-instructions

fuzz:
	@scripts/setup
	@$(MAKE) $(IN_PARALLEL) all
	@$(MAKE) -s fuzz-instructions fuzz-fpu fuzz-programs fuzz-readers

fuzz-instructions: $(BUILD)/tests/unit/lift_random_test
	BINHLS_LIFT_STATES=1000000 $<

fuzz-programs: all
	$(FUZZ_PROGRAMS) $(SEEDS) --min-offloaded 90
	$(FUZZ_PROGRAMS) $(VEAL_SEEDS) --target veal --min-offloaded 40
	$(FUZZ_PROGRAMS) $(FLOAT_SEEDS) --floats --min-offloaded 90
	$(FUZZ_PROGRAMS) $(FLOAT_SEEDS) --floats --target veal
	$(FUZZ_PROGRAMS) $(NETLIST_SEEDS) --engine netlist --min-offloaded 50
	tests/fuzz/programs/scratchpad.py $(SCRATCHPAD_SEEDS)
