.PHONY: install uninstall deb

INSTALLED_PROGRAM = $(DESTDIR)$(PREFIX)/bin/benchgate
INSTALLED_MAN_PAGE = $(DESTDIR)$(PREFIX)/share/man/man1/benchgate.1
INSTALLED_COMPLETION = $(DESTDIR)$(PREFIX)/share/bash-completion/completions/benchgate
INSTALLED_DOCS = $(DESTDIR)$(PREFIX)/share/doc/benchgate

$(BUILD)/benchgate.1: packaging/man-page $(BUILD)/benchgate
	$(Q)packaging/man-page $(BUILD)/benchgate >$@

install: $(BUILD)/benchgate $(BUILD)/benchgate.1
	install -D -m 755 $(BUILD)/benchgate "$(INSTALLED_PROGRAM)"
	install -D -m 644 $(BUILD)/benchgate.1 "$(INSTALLED_MAN_PAGE)"
	install -D -m 644 packaging/completion.bash "$(INSTALLED_COMPLETION)"
	install -D -m 644 -t "$(INSTALLED_DOCS)" README.md CHANGELOG.md
	install -D -m 644 -t "$(INSTALLED_DOCS)/docs" docs/*
	install -D -m 644 -t "$(INSTALLED_DOCS)/sql" sql/*.sql

uninstall:
	rm -rf "$(INSTALLED_PROGRAM)" "$(INSTALLED_MAN_PAGE)" "$(INSTALLED_COMPLETION)" "$(INSTALLED_DOCS)"

deb:
	@scripts/deps build deb
	@rm -rf $(BUILD)/deb
	@$(MAKE) $(JOBS) -s install DESTDIR=$(BUILD)/deb/debian/benchgate PREFIX=/usr
	@packaging/deb $(BUILD)/deb $(BUILD)
