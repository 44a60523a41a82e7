AM_CPPFLAGS = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I$(srcdir)/lib
dialect = -std=c11 -pthread -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wformat=2 -Wvla -Wwrite-strings
AM_CFLAGS = $(dialect) $(WERROR) $(TUNING)

bin_PROGRAMS = tjoin
noinst_LIBRARIES = libtjoin.a
tjoin_LDADD = libtjoin.a
dist_man_MANS = man/tjoin.1 man/tjoin-state.5 man/tjoin-cookbook.7 man/tjoin-formats.7 \
	man/tjoin-benchmarks.7 man/tjoin-flink.7 man/tjoin-lookup.7 man/tjoin-process.7
scriptsdir = $(docdir)/scripts
scripts_DATA = testdata/scripts/alert.lua testdata/scripts/current.lua \
	testdata/scripts/left-join.lua testdata/scripts/top-n.lua
bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = cmd/completion/tjoin.bash
zshcompletiondir = $(datadir)/zsh/site-functions
dist_zshcompletion_DATA = cmd/completion/_tjoin
EXTRA_DIST = .ci/run bootstrap lib/README testdata
CLEANFILES =
ARFLAGS = cr

include cmd/local.mk
include lib/local.mk
include tests/local.mk
include tests/bench/local.mk
include tests/fuzz/local.mk
