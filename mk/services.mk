# make test-services   test against real MinIO, Prometheus, Slurm and Trino, all on loopback
#                      (TESTS=PATH picks some; SERVICES="minio trino" installs only those)
# The servers are unpacked into SERVICES_DIR. The tests start and stop them.

SERVICES ?= minio libcurl plotly prometheus pyiceberg slurm trino
SERVICES_DIR ?= $(BUILD)/services
SERVICE_PACKAGES := iproute2 python3-pytest python3-numpy python3-boto3 poppler-utils

.PHONY: test-services

test-services:
	@mk/scripts/install-packages.sh $(BUILD_PACKAGES) $(SERVICE_PACKAGES)
	@mk/scripts/install-services.sh $(SERVICES_DIR) $(SERVICES)
	@$(MAKE) --no-print-directory -j$(JOBS) all duckdb
	PERFREPORT_BUILD=$(abspath $(BUILD)) PERFREPORT_SERVICES=$(abspath $(SERVICES_DIR)) \
		$(PYTHON) -m pytest -q $(or $(TESTS),tests/services)
