# The HTML page's style sheet and scripts: embedding them, and checking them. Only the checks and
# the tests need npm.

WEB := render/html/web
# They share one scope, in which page.js starts the others.
WEB_SCRIPTS := $(filter-out $(WEB)/page.js,$(sort $(wildcard $(WEB)/*.js))) $(WEB)/page.js
# The others build on report.css.
WEB_STYLES := $(WEB)/report.css $(filter-out $(WEB)/report.css,$(sort $(wildcard $(WEB)/*.css)))
WEB_BUILD := $(BUILD)/generated/html

GENERATED += $(WEB_BUILD)/page.js.inc $(WEB_BUILD)/page.css.inc

$(WEB_BUILD)/page.js: $(WEB_SCRIPTS)
	@mkdir -p $(@D)
	@{ echo '(() => {'; echo '"use strict";'; cat $^; echo '})();'; } > $@

$(WEB_BUILD)/page.css: $(WEB_STYLES)
	@mkdir -p $(@D)
	@cat $^ > $@

$(WEB_BUILD)/%.inc: $(WEB_BUILD)/%
	@{ od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g'; echo 0; } > $@

.PHONY: lint-web

lint: lint-web

NODE_MODULES := tests/lint/node_modules

lint-web: $(NODE_MODULES)/.package-lock.json
	$(NODE_MODULES)/.bin/tsc --project $(WEB)
	$(NODE_MODULES)/.bin/eslint --config tests/lint/eslint.config.mjs $(WEB)

# The browser tests use axe-core.
test: $(NODE_MODULES)/.package-lock.json

$(NODE_MODULES)/.package-lock.json: tests/lint/package.json tests/lint/package-lock.json
	cd tests/lint && npm ci --ignore-scripts --no-audit --no-fund
