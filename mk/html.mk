# The HTML page's style sheet and scripts: embedding them, and checking them. Only the checks need
# npm.

DYGRAPHS ?= /usr/share/javascript/dygraphs/dygraph.min.js
WEB := render/html/web
# They share one scope, in which page.js starts the others.
WEB_SCRIPTS := $(filter-out $(WEB)/page.js,$(sort $(wildcard $(WEB)/*.js))) $(WEB)/page.js
WEB_BUILD := $(BUILD)/generated/html

EMBEDDED += $(WEB)/report.css $(WEB)/summary.css
GENERATED += $(WEB_BUILD)/page.js.inc $(WEB_BUILD)/dygraphs.js.inc

$(WEB_BUILD)/page.js: $(WEB_SCRIPTS)
	@mkdir -p $(@D)
	@{ echo '(() => {'; echo '"use strict";'; cat $^; echo '})();'; } > $@

# Without the address of its source map, which a browser's tools would ask for.
$(WEB_BUILD)/dygraphs.js: $(WEB)/dygraphs-notice.txt $(wildcard $(DYGRAPHS))
	@test -f $(DYGRAPHS) || { echo 'no $(DYGRAPHS): install libjs-dygraphs, or set DYGRAPHS'; exit 1; }
	@mkdir -p $(@D)
	@{ echo '/*'; cat $<; echo '*/'; grep -v '^//. sourceMappingURL' $(DYGRAPHS); } > $@

$(WEB_BUILD)/%.js.inc: $(WEB_BUILD)/%.js
	@{ od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g'; echo 0; } > $@

.PHONY: lint-web

lint: lint-web

NODE_MODULES := tests/lint/node_modules

lint-web: $(NODE_MODULES)/.package-lock.json
	$(NODE_MODULES)/.bin/tsc --project $(WEB)
	$(NODE_MODULES)/.bin/eslint --config tests/lint/eslint.config.mjs $(WEB)

$(NODE_MODULES)/.package-lock.json: tests/lint/package.json tests/lint/package-lock.json
	cd tests/lint && npm ci --ignore-scripts --no-audit --no-fund
