# `make lint` runs every linter, and `make format` lays out the sources as they want them.
LINTERS := lint-tidy lint-format lint-imports lint-verilog lint-shell lint-python lint-report
.PHONY: lint format $(LINTERS)

HOST_SOURCES := $(LIBRARY_SOURCES) $(CLI_SOURCES) \
	$(call files,tests/unit tests/board tests/fpu tests/fuzz,*.c)
FORMATTED := $(call files,$(LIBRARY_FOLDERS) cli tests examples,*.[ch]) \
	$(call files,sim tests,*.cpp)
VERILOG_PACKAGES := $(PACKAGES_FROM_HEADERS:%=$(BUILD)/%) $(call files,rtl,*_pkg.sv)
# These are whole only with a bundle, so tests/cli/board.bats and export.bats lint them.
VERILOG_TOPS := %/board.sv %/cached_accelerator.sv %/axi_accelerator.sv %/axi_registers.sv
VERILOG_MODULES := $(filter-out %_pkg.sv $(VERILOG_TOPS),$(call files,rtl,*.sv))
SHELL_SCRIPTS := $(call files,tests,*.bats) $(call files,packaging tests,*.bash) \
	$(shell grep -rlI '^.!/usr/bin/env bash' .ci packaging scripts tests examples)
PYTHON := $(call files,scripts tests,*.py)
VENV := build/venv/bin

lint: $(LINTERS)

# A source is checked again when its object is rebuilt, which follows its headers.
lint-tidy: $(HOST_SOURCES:%.c=$(BUILD)/%.tidy)
$(BUILD)/%.tidy: $(BUILD)/%.o .clang-tidy
	clang-tidy --quiet $*.c -- $(LANGUAGE_FLAGS) 2>/dev/null
	@touch $@

lint-format:
	clang-format --dry-run --Werror $(FORMATTED)

lint-imports:
	scripts/imports.py

# Each module is the top in turn.
lint-verilog: $(VERILOG_PACKAGES)
	for top in $(basename $(notdir $(VERILOG_MODULES))); do \
		verilator --lint-only -Wall --top-module $$top $^ $(VERILOG_MODULES) || exit; \
	done

lint-shell:
	shellcheck --external-sources --source-path=SCRIPTDIR $(sort $(SHELL_SCRIPTS))

lint-python:
	$(VENV)/ruff check --quiet $(PYTHON)
	$(VENV)/ruff format --quiet --diff $(PYTHON)
	$(VENV)/mypy --no-error-summary $(PYTHON)

# The report's scripts are joined into one, and tsc also reads them as one scope. Chromium judges its
# style, in tests/cli/report.bats.
lint-report:
	tsc --allowJs --checkJs --noEmit --target es2022 --skipLibCheck --noUnusedLocals \
		--noUnusedParameters --noImplicitThis --allowUnreachableCode false flow/report/*.js

format:
	clang-format -i $(FORMATTED)
	$(VENV)/ruff format --quiet $(PYTHON)
