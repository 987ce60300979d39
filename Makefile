# make          builds build/binhls, and installs nothing
# make demo     translates, checks and synthesizes one loop
# make test     runs the linters and every test
# make test-long  routes large designs, and runs a bitstream in Verilator
# make fuzz     runs the long random tests of docs/guarantees.md
# make bench    measures the figures of docs/results.md
# make install  copies binhls and its manual to $(PREFIX)
# make deb      builds a Debian package, and make dist a source archive
BUILD ?= build
CFLAGS ?= -O2 -g

# GLib comes first: libunicorn exports its own copies of some GLib functions, and a program that
# mixes the two sets crashes.
PACKAGES := glib-2.0 gio-2.0 unicorn capstone libelf libdw jansson
LANGUAGE_FLAGS = -std=c17 -D_GNU_SOURCE -I. \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
ALL_CFLAGS = $(LANGUAGE_FLAGS) -Wall -Wextra -Werror -MMD -MP $(CFLAGS)
LIBS = $(shell pkg-config --libs $(PACKAGES)) -ldl -lm
SANITIZE := BUILD=build/sanitize \
	CFLAGS='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all'
IN_PARALLEL := -s -j$(shell nproc)

files = $(sort $(shell find $(wildcard $(1)) /dev/null -type f -name '$(2)'))
LIBRARY_FOLDERS := common runtime translator hls netlists sim flow
LIBRARY_SOURCES := $(call files,$(LIBRARY_FOLDERS),*.c)
CLI_SOURCES := $(call files,cli,*.c)
ASSETS := $(call files,rtl runtime common/platforms netlists/boards netlists/chips,*) \
	$(call files,flow/export/template,*) $(filter-out %.c %.h,$(call files,flow/report,*)) \
	$(addprefix sim/accelerator/,bench.sv bench.vlt bridge.cpp bridge.h prelude.h) \
	netlists/multiplier_map.v sim/scratchpad/harness.sv
REGISTER_PACKAGE := rtl/shell/accelerator_pkg.sv
LINK_PACKAGE := rtl/board/link_pkg.sv
VEAL_PACKAGE := rtl/veal/veal_pkg.sv
SPM_PACKAGE := rtl/spm/spm_pkg.sv
PACKAGES_FROM_HEADERS := $(REGISTER_PACKAGE) $(LINK_PACKAGE) $(VEAL_PACKAGE) $(SPM_PACKAGE)
UNIT_TESTS := $(basename $(call files,tests/unit,*_test.c))
UNIT_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(call files,tests/unit/support,*.c))

.PHONY: all libraries corpus demo unit-tests test test-long bench clean
.SECONDARY:
.DELETE_ON_ERROR:
all: $(BUILD)/binhls

include scripts/lint.mk tests/kernels/rules.mk tests/fuzz/rules.mk tests/fuzz/readers/rules.mk \
	tests/fpu/rules.mk packaging/rules.mk

libraries:
	@pkg-config --exists $(PACKAGES) || \
		{ echo 'A library is missing: run scripts/setup --product' >&2; exit 1; }

$(BUILD)/binhls: $(CLI_SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/assets.o $(BUILD)/libbinhls.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/libbinhls.a: $(LIBRARY_SOURCES:%.c=$(BUILD)/%.o)
	rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/%.o: %.c | libraries
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -c -o $@ $<

$(BUILD)/$(REGISTER_PACKAGE): runtime/accelerator.h
$(BUILD)/$(LINK_PACKAGE): sim/board/protocol.h
$(BUILD)/$(VEAL_PACKAGE): runtime/veal/control.h
$(BUILD)/$(SPM_PACKAGE): runtime/spm/controller.h
$(BUILD)/%_pkg.sv: %_pkg.sed
	@mkdir -p $(@D)
	sed -nE -f $< $(filter %.h,$^) >$@

# A folder's time tells of a file that was renamed or removed.
$(BUILD)/assets.c: $(ASSETS) $(sort $(dir $(ASSETS))) \
		$(PACKAGES_FROM_HEADERS:%=$(BUILD)/%) | libraries
	@mkdir -p $(@D)
	printf '<gresources><gresource prefix="/binhls">%s</gresource></gresources>' \
		'$(patsubst %,<file>%</file>,$(ASSETS) $(PACKAGES_FROM_HEADERS))' >$(BUILD)/assets.xml
	glib-compile-resources --sourcedir=. --sourcedir=$(BUILD) --generate-source \
		--target=$@ $(BUILD)/assets.xml

$(BUILD)/assets.o: $(BUILD)/assets.c
	$(CC) $(ALL_CFLAGS) -c -o $@ $<

$(BUILD)/tests/unit/%_test: $(BUILD)/tests/unit/%_test.o $(UNIT_SUPPORT) $(BUILD)/assets.o \
		$(BUILD)/libbinhls.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) -lcmocka

$(BUILD)/tests/board/%: $(BUILD)/tests/board/%.o $(BUILD)/assets.o $(BUILD)/libbinhls.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/demo/kernel.elf: examples/demo/kernel.c examples/demo/build.sh
	@mkdir -p $(@D)
	examples/demo/build.sh $@

corpus:
	tests/corpus/build.sh build/corpus

demo:
	@scripts/setup --product
	@echo 'building binhls'
	@$(MAKE) $(IN_PARALLEL) all build/demo/kernel.elf
	@cd build/demo && PATH="$$PWD/..:$$PATH" ../../examples/demo/show.sh

unit-tests: $(UNIT_TESTS:%=$(BUILD)/%)

# The command-line tests take longest, so they start first.
test:
	@scripts/setup
	@echo 'building binhls, the corpus, and the unit tests with sanitizers'
	@$(MAKE) $(IN_PARALLEL) all corpus
	@$(MAKE) $(IN_PARALLEL) $(SANITIZE) unit-tests
	@$(MAKE) -s reader-targets
	@MAKEFLAGS= scripts/test $(call files,tests/cli,*.bats) $(LINTERS) \
		$(UNIT_TESTS:%=build/sanitize/%)

# These suites have more builds and seeds under LONG_TESTS.
LONG_SUITES := kernels libraries memory_order circuits speculation rewriting veal floats spm
test-long:
	@scripts/setup
	@$(MAKE) $(IN_PARALLEL) all corpus
	@MAKEFLAGS= LONG_TESTS=1 scripts/test $(call files,tests/long,*.bats) \
		$(LONG_SUITES:%=tests/cli/%.bats)
	@MAKEFLAGS= tests/fuzz/faults.py

bench:
	@scripts/setup >&2
	@$(MAKE) $(IN_PARALLEL) all corpus >&2
	@python3 tests/bench/bench.py $(TABLES)

clean:
	rm -rf $(BUILD)

-include $(call files,$(addprefix $(BUILD)/,$(LIBRARY_FOLDERS) cli tests),*.d)
