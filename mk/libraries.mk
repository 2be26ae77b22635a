# The oldest version of each library that has every call we make. Nothing is compiled before
# pkg-config has found them all.

OLDEST_LIBRARIES := cairo=1.16 pangocairo=1.44 glib-2.0=2.68 fontconfig=2.13 libcjson=1.7.13 \
	libpcre2-8=10.30 libisal=2.24 libzstd=1.4 libarchive=3.3 libcurl=7.62 \
	libcrypto=3.0 yaml-0.1=0.2 expat=2.4

GENERATED += $(BUILD)/libraries.checked

$(BUILD)/libraries.checked: mk/libraries.mk mk/scripts/check-libraries.sh
	@mk/scripts/check-libraries.sh $(OLDEST_LIBRARIES)
	@mkdir -p $(@D)
	@touch $@
