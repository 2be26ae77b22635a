# make        build the plugin
# make test   check it, and compare what it reads with what test.sh expects

NAME := nccl
PERFREPORT ?= perfreport
CFLAGS ?= -O2 -g -Wall -Wextra

# pkg-config also looks beside the program, so an installation in any place is found.
PLUGIN_FLAGS := $(shell bin=$$(dirname "$$(realpath "$$(command -v '$(PERFREPORT)')")"); \
	PKG_CONFIG_PATH="$$bin/../lib/pkgconfig:$$bin/pkgconfig:$$PKG_CONFIG_PATH" \
	pkg-config --cflags --libs perfreport)

.DELETE_ON_ERROR:
.PHONY: test clean

# perfreport refuses a plugin that everyone may write to.
$(NAME).so: $(NAME).c report.inc
	$(if $(PLUGIN_FLAGS),,$(error install pkg-config, and put perfreport on PATH or set PERFREPORT to it))
	$(CC) $(CFLAGS) $(LDFLAGS) -fPIC -fvisibility=hidden -shared -o $@ $< $(PLUGIN_FLAGS)
	chmod o-w $@

# The default report, as a C string.
report.inc: report.conf
	sed -e 's/[\\"?]/\\&/g' -e 's/.*/"&\\n"/' $< > $@

test: $(NAME).so
	'$(PERFREPORT)' plugin check $(NAME).so sample.txt
	PERFREPORT='$(PERFREPORT)' sh test.sh

clean:
	rm -f $(NAME).so report.inc
