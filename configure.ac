AC_INIT([tjoin], [0.1.0])
AC_CONFIG_SRCDIR([cmd/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall -Werror])
AM_SILENT_RULES([yes])

: "${CFLAGS=-O2 -g}"
AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WERROR=-Werror])
AC_SUBST([WERROR])

dnl TJOIN_TRY_FLAGS(FLAGS): adds them to TUNING if a program links with them.
AC_DEFUN([TJOIN_TRY_FLAGS],
  [AC_MSG_CHECKING([whether $CC takes $1])
   saved_CFLAGS=$CFLAGS
   CFLAGS="$CFLAGS -Werror $1"
   AC_LINK_IFELSE([AC_LANG_PROGRAM([], [])], [takes=yes TUNING="$TUNING $1"], [takes=no])
   AC_MSG_RESULT([$takes])
   CFLAGS=$saved_CFLAGS])

dnl A record passes through several modules, and inlining across them saves a tenth of the time.
dnl Only GCC takes the second flag, which keeps the archive readable by any ar.
TJOIN_TRY_FLAGS([-flto=auto -ffat-lto-objects])
dnl A vector load of two words that were just stored one by one stalls the CPU.
TJOIN_TRY_FLAGS([-fno-tree-slp-vectorize])
dnl Clang, unlike GCC, warns of members left to zero even in an initialiser with designators.
AC_CHECK_DECL([__clang__], [TUNING="$TUNING -Wno-missing-field-initializers"])
AC_SUBST([TUNING])

AC_ARG_ENABLE([simd], [AS_HELP_STRING([--disable-simd], [use no x86 vector instructions])])
AS_IF([test "$enable_simd" = no], [AC_DEFINE([TJOIN_PORTABLE], [1], [No x86 instructions.])])

dnl TJOIN_REQUIRE(HEADER, LIBRARY, FUNCTION, PACKAGE): all that is missing is named at once.
AC_DEFUN([TJOIN_REQUIRE],
  [AC_CHECK_HEADER([$1],
    [m4_ifval([$2], [AC_SEARCH_LIBS([$3], [$2], [], [missing="$missing $4"])], [:])],
    [missing="$missing $4"])])
TJOIN_REQUIRE([csv.h], [csv], [csv_parse], [libcsv])
TJOIN_REQUIRE([zstd.h], [zstd], [ZSTD_compressStream2], [zstd])
TJOIN_REQUIRE([zlib.h], [z], [inflate], [zlib])
TJOIN_REQUIRE([utf8proc.h], [utf8proc], [utf8proc_iterate], [utf8proc])
AC_DEFINE([PCRE2_CODE_UNIT_WIDTH], [8], [Regular expressions match bytes.])
TJOIN_REQUIRE([pcre2.h], [pcre2-8], [pcre2_compile_8], [PCRE2])
TJOIN_REQUIRE([xxhash.h], [], [], [xxHash])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([install the development files of:$missing])])

dnl TJOIN_OPTIONAL(NAME, PKG-CONFIG NAME, WHAT): a library that is loaded at first use. Only
dnl its headers are built with; SONAME_NAME is defined as the file to load.
AC_CHECK_TOOL([PKG_CONFIG], [pkg-config], [false])
AC_CHECK_TOOL([OBJDUMP], [objdump], [false])
AC_DEFUN([TJOIN_OPTIONAL],
  [AC_ARG_WITH(m4_tolower([$1]), [AS_HELP_STRING([--without-]m4_tolower([$1]), [build without $3])])
   AC_MSG_CHECKING([for $3])
   soname=
   AS_IF([test "$with_[]m4_tolower([$1])" != no && $PKG_CONFIG --exists $2],
     [for flag in `$PKG_CONFIG --libs-only-l $2`; do break; done
      file=`$CC -B"$($PKG_CONFIG --variable=libdir $2)/" -print-file-name="lib${flag#-l}.so"`
      soname=`$OBJDUMP -p "$file" | sed -n 's/^ *SONAME *//p'`])
   AC_MSG_RESULT([${soname:-no}])
   AS_IF([test -n "$soname"],
     [AC_DEFINE_UNQUOTED([SONAME_$1], ["$soname"], [The library for $3.])
      CPPFLAGS="$CPPFLAGS `$PKG_CONFIG --cflags-only-I $2 | sed 's/\(^\| \)-I/ -isystem /g'`"])])
AC_SEARCH_LIBS([dlopen], [dl])
TJOIN_OPTIONAL([SQLITE], [sqlite3], [lookups in SQLite])
TJOIN_OPTIONAL([POSTGRESQL], [libpq], [lookups in PostgreSQL])
TJOIN_OPTIONAL([MARIADB], [libmariadb], [lookups in MySQL and MariaDB])
TJOIN_OPTIONAL([REDIS], [hiredis], [lookups in Redis])
TJOIN_OPTIONAL([LUA], [lua5.4], [process scripts])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
