# libFuzzer targets for our own readers. `make fuzz-readers` gives each READER_SECONDS of fuzzing.
READERS := elf decode regions platform manifest
READER_SECONDS ?= 600
FOR_FUZZING := BUILD=build/fuzz CC=clang \
	CFLAGS='-O1 -gline-tables-only -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all'
.PHONY: reader-targets fuzz-readers

$(BUILD)/readers/%: $(BUILD)/tests/fuzz/readers/%.o $(BUILD)/assets.o $(BUILD)/libbinhls.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBS)

reader-targets:
	@$(MAKE) $(IN_PARALLEL) $(FOR_FUZZING) $(READERS:%=build/fuzz/readers/%)

fuzz-readers: all reader-targets
	@tests/fuzz/readers/fuzz --seconds $(READER_SECONDS) $(READERS)
