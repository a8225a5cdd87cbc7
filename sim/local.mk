libtwin8_a_SOURCES += \
	sim/beam.h \
	sim/keys.c sim/keys.h \
	sim/machine.c sim/machine.h \
	sim/sound.c sim/sound.h \
	sim/stand_in.c sim/stand_in.h \
	sim/acorn/acorn.c sim/acorn/acorn.h \
	sim/acorn/bbc.c sim/acorn/bbc.h \
	sim/acorn/bbc_adc.c \
	sim/acorn/bbc_disk.c \
	sim/acorn/bbc_video.c sim/acorn/bbc_video.h \
	sim/acorn/board.h \
	sim/acorn/bus.c \
	sim/acorn/divert.c \
	sim/acorn/electron.c \
	sim/acorn/firmware.c \
	sim/acorn/idle.c sim/acorn/idle.h \
	sim/acorn/keys.c sim/acorn/keys.h \
	sim/acorn/memory.c sim/acorn/memory.h \
	sim/acorn/rom_boot.c \
	sim/acorn/run.c \
	sim/acorn/tv.c sim/acorn/tv.h \
	sim/acorn/standin/analogue.c sim/acorn/standin/analogue.h \
	sim/acorn/standin/basic_host.c sim/acorn/standin/basic_host.h \
	sim/acorn/standin/boot.c sim/acorn/standin/boot.h \
	sim/acorn/standin/call.c sim/acorn/standin/call.h \
	sim/acorn/standin/cassette.c sim/acorn/standin/cassette.h \
	sim/acorn/standin/channels.c sim/acorn/standin/channels.h \
	sim/acorn/standin/clock.c sim/acorn/standin/clock.h \
	sim/acorn/standin/commands.c sim/acorn/standin/commands.h \
	sim/acorn/standin/costs.c sim/acorn/standin/costs.h \
	sim/acorn/standin/files.c sim/acorn/standin/files.h \
	sim/acorn/standin/interrupts.c sim/acorn/standin/interrupts.h \
	sim/acorn/standin/keyboard.c sim/acorn/standin/keyboard.h \
	sim/acorn/standin/os.c sim/acorn/standin/os.h \
	sim/acorn/standin/osbyte.c sim/acorn/standin/osbyte.h \
	sim/acorn/standin/osword.c sim/acorn/standin/osword.h \
	sim/acorn/standin/plot.c sim/acorn/standin/plot.h \
	sim/acorn/standin/screen.c sim/acorn/standin/screen.h \
	sim/acorn/standin/sectors.c sim/acorn/standin/sectors.h \
	sim/acorn/standin/soft_keys.c sim/acorn/standin/soft_keys.h \
	sim/acorn/standin/sound.c sim/acorn/standin/sound.h \
	sim/acorn/standin/sound_state.h \
	sim/acorn/standin/state.h \
	sim/acorn/standin/utilities.c sim/acorn/standin/utilities.h \
	sim/acorn/standin/vdu.c sim/acorn/standin/vdu.h \
	sim/acorn/standin/voice.c sim/acorn/standin/voice.h \
	sim/acorn/standin/wait.c sim/acorn/standin/wait.h \
	sim/acorn/standin/workspace.h \
	sim/chips/crtc6845.c sim/chips/crtc6845.h \
	sim/chips/electron_tone.c sim/chips/electron_tone.h \
	sim/chips/electron_ula.c sim/chips/electron_ula.h \
	sim/chips/font.c sim/chips/font.h \
	sim/chips/mc146818.h \
	sim/chips/pixel_shifter.c sim/chips/pixel_shifter.h \
	sim/chips/resampler.c sim/chips/resampler.h \
	sim/chips/saa1099.c sim/chips/saa1099.h \
	sim/chips/saa5050.c sim/chips/saa5050.h \
	sim/chips/sam_canvas.c sim/chips/sam_canvas.h \
	sim/chips/sam_frame.h \
	sim/chips/sam_keyboard.c sim/chips/sam_keyboard.h \
	sim/chips/sam_mouse.c sim/chips/sam_mouse.h \
	sim/chips/sam_video.c sim/chips/sam_video.h \
	sim/chips/sn76489.c sim/chips/sn76489.h \
	sim/chips/tone.c sim/chips/tone.h \
	sim/chips/via6522.c sim/chips/via6522.h \
	sim/chips/wd1772.c sim/chips/wd1772.h \
	sim/cpu/outcome.h \
	sim/cpu/profile_counters.h \
	sim/cpu/m6502/arithmetic.h \
	sim/cpu/m6502/fast_path.c \
	sim/cpu/m6502/fast_path_core.h \
	sim/cpu/m6502/instructions.h \
	sim/cpu/m6502/m6502.c sim/cpu/m6502/m6502.h \
	sim/cpu/m6502/opcodes.def \
	sim/cpu/m6502/outcome.h \
	sim/cpu/m6502/successors.h \
	sim/cpu/z80/alu.h \
	sim/cpu/z80/bus.h \
	sim/cpu/z80/execute.h \
	sim/cpu/z80/extended_opcodes.def \
	sim/cpu/z80/opcodes.def \
	sim/cpu/z80/operations.h \
	sim/cpu/z80/outcome.h \
	sim/cpu/z80/z80.h \
	sim/sam/board.h \
	sim/sam/boot.c \
	sim/sam/cpu.c sim/sam/cpu.h \
	sim/sam/divert.c \
	sim/sam/fast_path.c sim/sam/fast_path_handlers.h \
	sim/sam/idle_loop.c \
	sim/sam/memory.c \
	sim/sam/ports.c \
	sim/sam/real_rom.c \
	sim/sam/registers.c \
	sim/sam/sam.c sim/sam/sam.h \
	sim/sam/standin/basic/basic.h \
	sim/sam/standin/basic/commands.c \
	sim/sam/standin/basic/display.c \
	sim/sam/standin/basic/expressions.c \
	sim/sam/standin/basic/flow.c \
	sim/sam/standin/basic/functions.c \
	sim/sam/standin/basic/keywords.c \
	sim/sam/standin/basic/load.c \
	sim/sam/standin/basic/procedures.c \
	sim/sam/standin/basic/program.c \
	sim/sam/standin/basic/run.c \
	sim/sam/standin/basic/state.h \
	sim/sam/standin/basic/variables.c \
	sim/sam/standin/beep.c \
	sim/sam/standin/calculator.c \
	sim/sam/standin/dos.c \
	sim/sam/standin/errors.c \
	sim/sam/standin/keys.c \
	sim/sam/standin/rom.c sim/sam/standin/rom.h \
	sim/sam/standin/screen.c sim/sam/standin/screen.h \
	sim/sam/standin/text.c
