AC_INIT([twin8], [0.1.0])
AC_CONFIG_SRCDIR([cli/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall -Wno-portability tar-ustar])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AM_PROG_AR
AC_PROG_RANLIB
AC_CHECK_PROG([FLEX], [flex], [flex], [false])
AC_CHECK_PROG([BISON], [bison], [bison], [false])

AC_SEARCH_LIBS([sin], [m])
PKG_CHECK_MODULES([DEPS], [libpng zlib jansson])
AC_CHECK_LIB([gif], [EGifOpen], [DEPS_LIBS="-lgif $DEPS_LIBS"],
    [AC_MSG_ERROR([giflib is needed])])
# Loading shared libraries takes a third of the time of a small assembly.
AC_ARG_ENABLE([static-link],
    [AS_HELP_STRING([--disable-static-link], [link twin8 with shared libraries, as packagers prefer])])
AS_IF([test "$enable_static_link" != no], [
    AC_MSG_CHECKING([whether twin8 can be linked statically])
    saved_LIBS=$LIBS
    LIBS="-static $DEPS_LIBS $LIBS"
    AC_LINK_IFELSE(
        [AC_LANG_PROGRAM([[char EGifOpen(void), json_dumps(void), png_write_png(void);]],
            [[return EGifOpen() + json_dumps() + png_write_png();]])],
        [STATIC_LDFLAGS=-static; AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no])])
    LIBS=$saved_LIBS])
AC_SUBST([STATIC_LDFLAGS])

PKG_CHECK_MODULES([CHECK], [check], [], [AC_MSG_WARN([make check needs Check])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
