# The floating-point units against Unicorn; see docs/fpu.md.
.PHONY: fuzz-fpu

$(BUILD)/tests/fpu/list_units: $(BUILD)/tests/fpu/list_units.o $(BUILD)/hls/float_units.o
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^

fuzz-fpu:
	tests/fpu/units.py check
