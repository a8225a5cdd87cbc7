EXTRA_DIST += tests/verify/checks_rig.h

check_PROGRAMS += \
	tests/verify/argument_test \
	tests/verify/budget_test \
	tests/verify/checks_6502_test \
	tests/verify/checks_cause_test \
	tests/verify/checks_firmware_test \
	tests/verify/checks_test \
	tests/verify/checks_z80_test \
	tests/verify/debugger_test \
	tests/verify/expect_test \
	tests/verify/film_test \
	tests/verify/places_test \
	tests/verify/playing_test \
	tests/verify/profile_test \
	tests/verify/save_state_test \
	tests/verify/sharing_test \
	tests/verify/state_test \
	tests/verify/symbol_file_test \
	tests/verify/watch_test
