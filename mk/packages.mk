# The Debian packages that the targets need. Only missing ones are installed.

BUILD_PACKAGES := gcc libc6-dev pkg-config libcairo2-dev libpango1.0-dev libcsv-dev libcjson-dev \
	libpcre2-dev libisal-dev libzstd-dev libarchive-dev zlib1g-dev libbz2-dev libcurl4-openssl-dev \
	libyaml-dev libexpat1-dev libavro-dev libssl-dev libjpeg-dev libwebp-dev fonts-inter \
	fonts-liberation tzdata
TEST_PACKAGES := g++ git libcmocka-dev python3-pytest python3-pytest-xdist python3-numpy \
	python3-aiosmtpd python3-pil openssl python3-websocket poppler-utils qpdf zstd chromium chromium-driver firefox-esr \
	fonts-dejavu-core cmark-gfm clang zsh strace fio jq locales
LINT_PACKAGES := clang-format clang-tidy flake8 mypy shellcheck

.PHONY: build-packages test-packages lint-packages

build-packages:
	@mk/scripts/install-packages.sh $(BUILD_PACKAGES)

test-packages:
	@mk/scripts/install-packages.sh $(BUILD_PACKAGES) $(TEST_PACKAGES)

lint-packages:
	@mk/scripts/install-packages.sh $(BUILD_PACKAGES) $(LINT_PACKAGES)
