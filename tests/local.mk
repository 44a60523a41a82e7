unit_tests = tests/unit/csv_test tests/unit/expr_test tests/unit/json_test tests/unit/time_test
check_PROGRAMS = $(unit_tests)
unit_support = tests/unit/support.c tests/unit/support.h
tests_unit_csv_test_SOURCES = tests/unit/csv_test.c $(unit_support)
tests_unit_expr_test_SOURCES = tests/unit/expr_test.c $(unit_support)
tests_unit_json_test_SOURCES = tests/unit/json_test.c tests/unit/json_peer.h $(unit_support)
tests_unit_time_test_SOURCES = tests/unit/time_test.c $(unit_support)
LDADD = libtjoin.a -lcmocka -ljansson

EXTRA_DIST += .clang-format .clang-tidy tests/run tests/helpers.bash tests/live.bash \
	tests/lookup.bash tests/server tests/press_tab.py tests/shim/fault.bash tests/shim/fault.c
CLEANFILES += tests/shim/fault.so

# Without CFLAGS, which may ask for a sanitizer.
tests/shim/fault.so: $(srcdir)/tests/shim/fault.c
	$(AM_V_CCLD)$(MKDIR_P) tests/shim && $(CC) -D_GNU_SOURCE $(AM_CFLAGS) -shared -fPIC -o $@ \
	    $(srcdir)/tests/shim/fault.c -ldl

dist-hook:
	$(MKDIR_P) $(distdir)/tests/reference
	cp $(srcdir)/tests/*.bats $(distdir)/tests
	cp $(srcdir)/tests/reference/*.py $(distdir)/tests/reference

# `make check SUITES='$(srcdir)/tests/usage.bats'` runs fewer, and so does distcheck.
SUITES = $(srcdir)/tests/reference $(srcdir)/tests/*.bats $(unit_tests)
check-local: tests/shim/fault.so tjoin libtjoin.a $(check_PROGRAMS)
	@TJOIN=$(abs_builddir)/tjoin $(srcdir)/tests/run $(SUITES)

installcheck-local:
	$(srcdir)/testdata/demo $(DESTDIR)$(bindir)/tjoin

# Not part of check: it needs Java, and Apache Flink's jars.
EXTRA_DIST += tests/flink/check tests/flink/cases.bash tests/flink/compare.py \
	tests/flink/RunScripts.java
check-flink: tjoin
	@$(srcdir)/tests/flink/check ./tjoin

demo: tjoin
	@$(srcdir)/testdata/demo ./tjoin

find_c_files = find $(srcdir)/cmd $(srcdir)/lib $(srcdir)/tests -name '*.[ch]'

format:
	$(find_c_files) | xargs clang-format -i

lint: lint-format lint-tidy lint-shell lint-man

lint-format:
	$(find_c_files) | xargs clang-format --dry-run --Werror

# One file to a process: clang-tidy 14 misjudges va_list in every file after its first.
lint-tidy:
	$(find_c_files) -name '*.c' | xargs -P "$$(nproc)" -I {} clang-tidy --quiet {} -- \
	    $(DEFS) $(AM_CPPFLAGS) $(CPPFLAGS) $(dialect) -fno-caret-diagnostics

lint-shell:
	cd $(srcdir) && { grep -rlE '^#!.*/(env )?(sh|bash|bats)$$' bootstrap .ci testdata tests; \
	    find cmd tests -name '*.bash'; } | xargs shellcheck

# Whether other packages' pages are found depends on the machine. Ours are found in man/.
lint-man:
	cd $(srcdir)/man && ! mandoc -Tlint *.[1-8] 2>&1 | \
	    grep -vP 'referenced manual not found: Xr (?!tjoin)|outdated mandoc.db'

.PHONY: check-flink demo format lint lint-format lint-tidy lint-shell lint-man
