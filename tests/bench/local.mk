# `make bench [BENCH_DIR=FOLDER] [BENCH_FLAGS=...]`; BENCH_FLAGS=--help lists the flags.
check_PROGRAMS += tests/bench/generate
tests_bench_generate_SOURCES = tests/bench/generate.c tests/bench/ledger.c tests/bench/orders.c \
	tests/bench/tables.h tests/bench/trades.c tests/bench/values.c tests/bench/values.h \
	tests/bench/writer.c tests/bench/writer.h
tests_bench_generate_LDADD = -lm
EXTRA_DIST += tests/bench/bench.py tests/bench/cases.py tests/bench/contest.py \
	tests/bench/data.py tests/bench/harness.py tests/bench/joins.py tests/bench/measure.py \
	tests/bench/paid.lua tests/bench/peers.py tests/bench/rows.py tests/bench/saved.py \
	tests/bench/solo.py tests/bench/table.py

.PHONY: bench
bench: tjoin$(EXEEXT) tests/bench/generate$(EXEEXT)
	$(AM_V_at)"$${PYTHON:-python3}" -B $(srcdir)/tests/bench/bench.py \
		--tjoin ./tjoin$(EXEEXT) --generate tests/bench/generate$(EXEEXT) $(BENCH_FLAGS)

EXTRA_DIST += tests/bench/process.py
.PHONY: bench-process
bench-process: tjoin$(EXEEXT) tests/bench/generate$(EXEEXT)
	$(AM_V_at)"$${PYTHON:-python3}" -B $(srcdir)/tests/bench/process.py \
		--tjoin ./tjoin$(EXEEXT) --generate tests/bench/generate$(EXEEXT) $(BENCH_FLAGS)

EXTRA_DIST += tests/bench/lookup.py
.PHONY: bench-lookup
bench-lookup: tjoin$(EXEEXT)
	$(AM_V_at)"$${PYTHON:-python3}" -B $(srcdir)/tests/bench/lookup.py --tjoin ./tjoin$(EXEEXT) \
		$(BENCH_FLAGS)
