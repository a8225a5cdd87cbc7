EXTRA_DIST += \
	tests/dap/.npmrc \
	tests/dap/bad_input.test.js \
	tests/dap/client.js \
	tests/dap/eslint.config.js \
	tests/dap/package-lock.json \
	tests/dap/package.json \
	tests/dap/programs/calls.6502 \
	tests/dap/programs/calls.bas \
	tests/dap/programs/played.6502 \
	tests/dap/programs/unpack.z80s \
	tests/dap/programs/waits.6502 \
	tests/dap/programs/waits.bas \
	tests/dap/programs/count.6502 \
	tests/dap/programs/key.6502 \
	tests/dap/programs/nested.bas \
	tests/dap/programs/pages.z80s \
	tests/dap/programs/returns.bas \
	tests/dap/programs/runaway.6502 \
	tests/dap/programs/sum.6502 \
	tests/dap/programs/sum.bas \
	tests/dap/programs/ticks.6502 \
	tests/dap/programs/unset.6502 \
	tests/dap/run \
	tests/dap/speed.js \
	tests/dap/state.test.js \
	tests/dap/stepping.test.js \
	tests/dap/window.js
