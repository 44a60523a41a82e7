# make fuzz [FUZZ_SECONDS=N] [FUZZ_TARGETS='NAME...'] builds the tree again in fuzz/, with libFuzzer
# and the sanitizers, and runs each target for that long.
FUZZ_SECONDS = 300
FUZZ_TARGETS = csv json kafka time duration number expr state
FUZZ_CC = clang
# GCC defines the macro by itself, and Clang does not.
FUZZ_CFLAGS = -O1 -g -fno-omit-frame-pointer -fsanitize=fuzzer-no-link,address,undefined \
	-fno-sanitize-recover=all -D__SANITIZE_ADDRESS__

fuzz_programs = tests/fuzz/csv tests/fuzz/json tests/fuzz/kafka tests/fuzz/time \
	tests/fuzz/duration tests/fuzz/number tests/fuzz/expr tests/fuzz/state
EXTRA_PROGRAMS = $(fuzz_programs)
EXTRA_DIST += tests/fuzz/run tests/fuzz/words

fuzz_support = tests/fuzz/fuzz.c tests/fuzz/fuzz.h
fuzz_listing = tests/fuzz/listing.c tests/fuzz/listing.h $(fuzz_support)
tests_fuzz_csv_SOURCES = tests/fuzz/csv.c $(fuzz_listing)
tests_fuzz_json_SOURCES = tests/fuzz/json.c $(fuzz_listing)
tests_fuzz_kafka_SOURCES = tests/fuzz/kafka.c $(fuzz_listing)
tests_fuzz_time_SOURCES = tests/fuzz/time.c $(fuzz_support)
tests_fuzz_duration_SOURCES = tests/fuzz/duration.c $(fuzz_support)
tests_fuzz_number_SOURCES = tests/fuzz/number.c $(fuzz_support)
tests_fuzz_expr_SOURCES = tests/fuzz/expr.c $(fuzz_support)
tests_fuzz_state_SOURCES = tests/fuzz/state.c $(fuzz_support)
tests_fuzz_state_DEPENDENCIES = $(tjoin_OBJECTS:cmd/main.o=) libtjoin.a
tests_fuzz_state_LDADD = $(tests_fuzz_state_DEPENDENCIES)

fuzz/Makefile:
	$(MKDIR_P) fuzz
	cd fuzz && $(abs_srcdir)/configure --quiet CC='$(FUZZ_CC)' CFLAGS='$(FUZZ_CFLAGS)'

fuzz: fuzz/Makefile
	cd fuzz && $(MAKE) AM_LDFLAGS=-fsanitize=fuzzer $(fuzz_programs)
	@cd fuzz && $(abs_srcdir)/tests/fuzz/run $(FUZZ_SECONDS) $(FUZZ_TARGETS)

distclean-local:
	rm -rf fuzz

.PHONY: fuzz
