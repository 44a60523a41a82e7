# `make bench [BENCH_DIR=FOLDER] [BENCH_FLAGS=...]`; BENCH_FLAGS=--help lists the flags.
EXTRA_PROGRAMS = tests/bench/generate
tests_bench_generate_SOURCES = tests/bench/generate.c
tests_bench_generate_LDADD = -lm
CLEANFILES += tests/bench/generate$(EXEEXT)
EXTRA_DIST += tests/bench/bench.py tests/bench/cases.py tests/bench/data.py \
	tests/bench/measure.py tests/bench/peers.py tests/bench/rows.py

.PHONY: bench
bench: tjoin$(EXEEXT) tests/bench/generate$(EXEEXT)
	$(AM_V_at)"$${PYTHON:-python3}" -B $(srcdir)/tests/bench/bench.py \
		--tjoin ./tjoin$(EXEEXT) --generate tests/bench/generate$(EXEEXT) $(BENCH_FLAGS)
