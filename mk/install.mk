# make install, make uninstall   honour PREFIX and DESTDIR; the installed tree can be moved
# make dist                      the committed sources, as a tarball in build/
# make deb                       a Debian package in build/

PREFIX ?= /usr/local
ROOT = $(DESTDIR)$(PREFIX)
MAN_PAGE = awk -v version=$(VERSION) -f mk/scripts/markdown-to-man.awk

# Folders that are perfreport's alone, and files in shared ones.
OWN_FOLDERS := include/perfreport share/doc/perfreport
OWN_FILES := bin/perfreport lib/libperfreport-kit.a \
	lib/pkgconfig/perfreport.pc share/man/man1/perfreport.1 \
	share/man/man5/perfreport.conf.5 share/bash-completion/completions/perfreport \
	share/zsh/site-functions/_perfreport $(PLUGIN_NAMES:%=lib/perfreport/plugins/%.so)
PLUGIN_FOLDER = $(ROOT)/lib/perfreport/plugins

.PHONY: install uninstall dist deb

# So that plugins can be built against a checkout too.
all: $(BUILD)/pkgconfig/perfreport.pc

pkg_config_file = sed -e 's|@INCLUDE@|$(1)|' -e 's|@PLUGINS@|$(2)|' -e 's|@VERSION@|$(VERSION)|' \
	mk/packaging/perfreport.pc.in

$(BUILD)/pkgconfig/perfreport.pc: mk/packaging/perfreport.pc.in Makefile
	@mkdir -p $(@D)
	@$(call pkg_config_file,'"$$(realpath --relative-to=$(@D) core/include)"',../plugins) > $@

$(BUILD)/install/perfreport.pc: mk/packaging/perfreport.pc.in Makefile
	@mkdir -p $(@D)
	@$(call pkg_config_file,../../include,../perfreport/plugins) > $@

$(BUILD)/install/perfreport.1: docs/command.md mk/scripts/markdown-to-man.awk
	@mkdir -p $(@D)
	@$(MAN_PAGE) -v name=perfreport -v section=1 \
		-v summary='compile performance data into a report' $< > $@

$(BUILD)/install/perfreport.conf.5: docs/config.md docs/stages.md mk/scripts/markdown-to-man.awk
	@mkdir -p $(@D)
	@$(MAN_PAGE) -v name=perfreport.conf -v section=5 \
		-v summary='the config of perfreport' $(filter %.md,$^) > $@

install: all $(addprefix $(BUILD)/install/perfreport,.pc .1 .conf.5)
	install -D -m 755 $(PROGRAM) '$(ROOT)/bin/perfreport'
	install -D -m 644 -t '$(PLUGIN_FOLDER)' $(PLUGINS)
	if [ -f $(BUILD)/plugins/duckdb/libduckdb.so ]; then install -D -m 644 -t '$(PLUGIN_FOLDER)/duckdb' \
		$(BUILD)/plugins/duckdb/libduckdb.so $(wildcard $(BUILD)/plugins/duckdb/LICENSE); fi
	install -D -m 644 -t '$(ROOT)/include/perfreport' core/include/perfreport/*.h
	install -D -m 644 -t '$(ROOT)/include/perfreport/kit' core/include/perfreport/kit/*.h
	install -D -m 644 -t '$(ROOT)/lib' $(KIT_LIBRARY)
	install -D -m 644 -t '$(ROOT)/lib/pkgconfig' $(BUILD)/install/perfreport.pc
	install -D -m 644 -t '$(ROOT)/share/man/man1' $(BUILD)/install/perfreport.1
	install -D -m 644 -t '$(ROOT)/share/man/man5' $(BUILD)/install/perfreport.conf.5
	install -D -m 644 mk/packaging/perfreport.bash '$(ROOT)/share/bash-completion/completions/perfreport'
	install -D -m 644 mk/packaging/perfreport.zsh '$(ROOT)/share/zsh/site-functions/_perfreport'
	install -D -m 644 -t '$(ROOT)/share/doc/perfreport' README.md CHANGELOG.md LICENSE
	tar -c --mode=u=rwX,go=rX --exclude='*.so' --exclude='*.inc' docs configs examples | \
		tar -xp --no-same-owner -C '$(ROOT)/share/doc/perfreport'

# Plugins that a site put among the bundled ones stay.
uninstall:
	rm -f $(OWN_FILES:%='$(ROOT)/%')
	rm -rf $(OWN_FOLDERS:%='$(ROOT)/%') '$(PLUGIN_FOLDER)/duckdb'
	[ ! -d '$(PLUGIN_FOLDER)' ] || rmdir --ignore-fail-on-non-empty '$(PLUGIN_FOLDER)' '$(ROOT)/lib/perfreport'

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=perfreport-$(VERSION)/ -o $(BUILD)/perfreport-$(VERSION).tar.gz HEAD

deb: all
	@mk/scripts/install-packages.sh dpkg-dev binutils
	rm -rf $(BUILD)/deb
	@$(MAKE) --no-print-directory install PREFIX=/usr DESTDIR=$(BUILD)/deb/debian/perfreport
	mk/packaging/build-deb.sh $(BUILD)/deb $(VERSION) $(abspath $(BUILD))

.PHONY: test-install

test-install: test-packages
	@mk/scripts/install-packages.sh dpkg-dev binutils groff-base
	$(PYTHON) -m pytest -q tests/packaging
