BUILD ?= build
CFLAGS ?= -O2 -g

# GLib comes first: libunicorn exports its own copies of some GLib functions, and a program that
# mixes the two sets crashes.
PACKAGES := glib-2.0 gio-2.0 unicorn capstone libelf libdw jansson
ALL_CFLAGS = -std=c17 -D_GNU_SOURCE -Wall -Wextra -Werror -I. -MMD -MP \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES))) $(CFLAGS)
LIBS = $(shell pkg-config --libs $(PACKAGES)) -ldl -lm

files = $(sort $(shell find $(wildcard $(1)) /dev/null -type f -name '$(2)'))
LIBRARY_SOURCES := $(call files,common translator hls netlists sim flow,*.c)
CLI_SOURCES := $(call files,cli,*.c)
ASSETS := $(call files,rtl runtime common/platforms,*) \
	$(addprefix sim/accelerator/,bench.sv bridge.cpp bridge.h prelude.h)
REGISTER_PACKAGE := rtl/shell/accelerator_pkg.sv
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(call files,tests/unit,*_test.c))
UNIT_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(call files,tests/unit/support,*.c))

.PHONY: all clean corpus
.SECONDARY:
all: $(BUILD)/binhls

$(BUILD)/binhls: $(CLI_SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/assets.o $(BUILD)/libbinhls.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/libbinhls.a: $(LIBRARY_SOURCES:%.c=$(BUILD)/%.o)
	rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -c -o $@ $<

$(BUILD)/$(REGISTER_PACKAGE): runtime/accelerator.h rtl/shell/accelerator_pkg.sed
	@mkdir -p $(@D)
	sed -nE -f rtl/shell/accelerator_pkg.sed $< >$@

$(BUILD)/assets.c: $(ASSETS) $(BUILD)/$(REGISTER_PACKAGE)
	@mkdir -p $(@D)
	printf '<gresources><gresource prefix="/binhls">%s</gresource></gresources>' \
		'$(patsubst %,<file>%</file>,$(ASSETS) $(REGISTER_PACKAGE))' >$(BUILD)/assets.xml
	glib-compile-resources --sourcedir=. --sourcedir=$(BUILD) --generate-source \
		--target=$@ $(BUILD)/assets.xml

$(BUILD)/assets.o: $(BUILD)/assets.c
	$(CC) $(ALL_CFLAGS) -c -o $@ $<

$(BUILD)/tests/unit/%_test: $(BUILD)/tests/unit/%_test.o $(UNIT_SUPPORT) $(BUILD)/assets.o \
		$(BUILD)/libbinhls.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) -lcmocka

include tests/kernels/rules.mk

corpus:
	tests/corpus/build.sh $(BUILD)/corpus

$(BUILD)/demo/kernel.elf: examples/demo/kernel.c examples/demo/build.sh
	@mkdir -p $(@D)
	examples/demo/build.sh $@

clean:
	rm -rf $(BUILD)

-include $(call files,$(BUILD),*.d)
