# `make` runs the test bench, with Verilator 5.
.PHONY: test
test: test/bench
	test/bench

# Verilator cannot build in a folder with a space in its path.
test/bench: files.f $(shell cat files.f) test/bench.sv
	scratch=$$(mktemp -d) && trap 'rm -rf "$$scratch"' EXIT && \
	verilator --binary --assert -CFLAGS -fwrapv -Wno-fatal --top-module bench --Mdir "$$scratch" \
		-f files.f test/bench.sv && \
	cp "$$scratch/Vbench" $@
