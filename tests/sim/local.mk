check_PROGRAMS += \
	tests/sim/acorn/acorn_test \
	tests/sim/acorn/shortcuts_test \
	tests/sim/acorn/standin_test \
	tests/sim/chips/acorn_chips_test \
	tests/sim/chips/sound_chips_test \
	tests/sim/chips/wd1772_test \
	tests/sim/cpu/m6502_test \
	tests/sim/cpu/z80_test \
	tests/sim/registers_test \
	tests/sim/sam/basic_test \
	tests/sim/sam/fast_path_test \
	tests/sim/sam/loader_test \
	tests/sim/sam/sam_test \
	tests/sim/sam/standin_test

SAM_LISTING = tests/sim/sam/basic_listing.c tests/sim/sam/basic_listing.h
tests_sim_sam_basic_test_SOURCES = $(SAM_LISTING) tests/sim/sam/basic_test.c

M6502_RIG = tests/sim/cpu/m6502_rig.c tests/sim/cpu/m6502_rig.h
Z80_RIG = tests/sim/cpu/z80_rig.c tests/sim/cpu/z80_rig.h
tests_sim_cpu_m6502_test_SOURCES = $(M6502_RIG) tests/sim/cpu/m6502_test.c
tests_sim_cpu_z80_test_SOURCES = $(Z80_RIG) tests/sim/cpu/z80_test.c

# These need the public test vectors, so they are built only when asked for.
EXTRA_PROGRAMS += tests/sim/cpu/m6502_vectors tests/sim/cpu/z80_vectors
VECTOR_FILE = tests/sim/cpu/vector_file.c tests/sim/cpu/vector_file.h
tests_sim_cpu_m6502_vectors_SOURCES = $(M6502_RIG) $(VECTOR_FILE) tests/sim/cpu/m6502_vectors.c
tests_sim_cpu_m6502_vectors_LDADD = libtwin8.a libassembler.a $(DEPS_LIBS)
tests_sim_cpu_z80_vectors_SOURCES = $(Z80_RIG) $(VECTOR_FILE) tests/sim/cpu/z80_vectors.c
tests_sim_cpu_z80_vectors_LDADD = $(DEPS_LIBS)
