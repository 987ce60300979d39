# Installation, the Debian package and the source archive.
PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/^.define VERSION "\(.*\)"/\1/p' cli/main.c)
INSTALL_ROOT = $(DESTDIR)$(PREFIX)
MANUAL := README.md CHANGELOG.md LICENSE $(call files,docs,*) \
	$(wildcard $(addprefix examples/*/*.,c h ini ld sh))
.PHONY: install uninstall deb dist

# So that `sudo make install` writes nothing here.
all: $(BUILD)/binhls.1

$(BUILD)/binhls.1: packaging/manual.awk $(BUILD)/binhls
	awk -v binhls=$(BUILD)/binhls -f $< >$@

install: $(BUILD)/binhls $(BUILD)/binhls.1
	install -D $(BUILD)/binhls '$(INSTALL_ROOT)/bin/binhls'
	install -D -m 644 $(BUILD)/binhls.1 '$(INSTALL_ROOT)/share/man/man1/binhls.1'
	install -D -m 644 packaging/completion.bash \
		'$(INSTALL_ROOT)/share/bash-completion/completions/binhls'
	@for file in $(MANUAL); do \
		install -D -m "$$(test -x $$file && echo 755 || echo 644)" $$file \
			'$(INSTALL_ROOT)/share/doc/binhls/'$$file || exit; \
	done

uninstall:
	rm -f '$(INSTALL_ROOT)/bin/binhls' '$(INSTALL_ROOT)/share/man/man1/binhls.1' \
		'$(INSTALL_ROOT)/share/bash-completion/completions/binhls'
	rm -rf '$(INSTALL_ROOT)/share/doc/binhls'

deb: $(BUILD)/binhls
	@rm -rf $(BUILD)/deb
	@$(MAKE) -s install DESTDIR=$(BUILD)/deb PREFIX=/usr
	@packaging/build-deb $(BUILD)/deb $(VERSION) $(BUILD)

# It holds the latest commit, and nothing that is not committed.
dist:
	@mkdir -p $(BUILD)
	git archive --prefix=binhls-$(VERSION)/ -o $(BUILD)/binhls-$(VERSION).tar.gz HEAD
