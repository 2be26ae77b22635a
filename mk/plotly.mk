# make         also puts the Python stand-in for kaleido in build/python/
# make wheel   the same package as a wheel in build/

# plotly asks for the version of a distribution named kaleido, so the package must be one.
STAND_IN := kaleido-1.0.0+perfreport
STAND_IN_SOURCES := $(wildcard python/kaleido/*.py python/kaleido/py.typed python/kaleido/*/*.py)
STAND_IN_FILES := $(STAND_IN_SOURCES:python/%=%) $(STAND_IN).dist-info/METADATA

.PHONY: wheel install-python

all: $(STAND_IN_FILES:%=$(BUILD)/python/%)

$(BUILD)/python/kaleido/%: python/kaleido/%
	@install -D -m 644 $< $@

$(BUILD)/python/$(STAND_IN).dist-info/METADATA: python/METADATA
	@install -D -m 644 $< $@

wheel: $(STAND_IN_FILES:%=$(BUILD)/python/%)
	$(PYTHON) mk/scripts/build-wheel.py $(BUILD)/python $(BUILD)/$(STAND_IN)-py3-none-any.whl

install: install-python
OWN_FOLDERS += share/perfreport

install-python: all
	for file in $(STAND_IN_FILES); do \
		install -D -m 644 $(BUILD)/python/$$file '$(ROOT)/share/perfreport/python/'$$file || exit; done
