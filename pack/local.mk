libassembler_a_SOURCES += \
	pack/batch.c pack/batch.h \
	pack/cache.c pack/cache.h \
	pack/costs.c pack/costs.h \
	pack/format.h \
	pack/matches.c pack/matches.h \
	pack/pack.c pack/pack.h \
	pack/parse.c pack/parse.h \
	pack/prefixes.c pack/prefixes.h
