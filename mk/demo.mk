# The example report, from nothing but a checkout.

.PHONY: demo

demo: build-packages
	@$(MAKE) --no-print-directory -j$(JOBS) all
	$(PROGRAM) -c configs/nightly.conf -o $(BUILD)/demo
