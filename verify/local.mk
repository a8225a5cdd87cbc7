libtwin8_a_SOURCES += \
	verify/debug/backwards.c verify/debug/backwards.h \
	verify/debug/basic_variables.c verify/debug/basic_variables.h \
	verify/debug/checkpoints.c verify/debug/checkpoints.h \
	verify/debug/coverage.c verify/debug/coverage.h \
	verify/debug/data_labels.c verify/debug/data_labels.h \
	verify/debug/debugger.c verify/debug/debugger.h \
	verify/debug/forwards.c verify/debug/forwards.h \
	verify/debug/frames.c verify/debug/frames.h \
	verify/debug/hits.c verify/debug/hits.h \
	verify/debug/line_path.c verify/debug/line_path.h \
	verify/debug/matches.c verify/debug/matches.h \
	verify/debug/playhead.c verify/debug/playhead.h \
	verify/debug/save_state.c verify/debug/save_state.h \
	verify/debug/debug_run.c verify/debug/debug_run.h \
	verify/debug/search.c verify/debug/search.h \
	verify/debug/stepping.c verify/debug/stepping.h \
	verify/debug/stop_points.c verify/debug/stop_points.h \
	verify/debug/variables.c verify/debug/variables.h \
	verify/debug/visits.c verify/debug/visits.h \
	verify/checks/alarm.h \
	verify/checks/arrival.c \
	verify/checks/assembled.c verify/checks/assembled.h \
	verify/checks/brk_loop.h \
	verify/checks/cause.c verify/checks/cause.h \
	verify/checks/check_names.c verify/checks/check_names.h \
	verify/checks/checked_replay.c verify/checks/checked_replay.h \
	verify/checks/clues.c verify/checks/clues.h \
	verify/checks/crash_watch.c verify/checks/crash_watch.h \
	verify/checks/dataflow.c \
	verify/checks/expect_unset.c \
	verify/checks/explain.c verify/checks/explain.h \
	verify/checks/explain_clues.c \
	verify/checks/explain_interrupt.c \
	verify/checks/explain_unset.c \
	verify/checks/fetch.c \
	verify/checks/fill_clues.c verify/checks/fill_clues.h \
	verify/checks/handler_clues.c verify/checks/handler_clues.h \
	verify/checks/interrupt.c verify/checks/interrupt.h \
	verify/checks/jump_for_call.c \
	verify/checks/memory.c verify/checks/memory.h \
	verify/checks/os_calls.c \
	verify/checks/plan.c verify/checks/plan.h \
	verify/checks/register_names.c verify/checks/register_names.h \
	verify/checks/replayed_step.h \
	verify/checks/sanitizer.c verify/checks/sanitizer.h \
	verify/checks/shadow.c verify/checks/shadow.h \
	verify/checks/stack.c verify/checks/stack.h \
	verify/checks/stack_clues.c verify/checks/stack_clues.h \
	verify/checks/state.h \
	verify/checks/step.c verify/checks/step.h \
	verify/checks/tally.c verify/checks/tally.h \
	verify/checks/wording.c verify/checks/wording.h \
	verify/checks/stand_in_workspace.c \
	verify/checks/workspace.c verify/checks/workspace.h \
	verify/media/animation.c verify/media/animation.h \
	verify/media/film.c verify/media/film.h \
	verify/media/picture.c verify/media/picture.h \
	verify/media/recording.c verify/media/recording.h \
	verify/media/vgm.c verify/media/vgm.h \
	verify/media/wav.c verify/media/wav.h \
	verify/profile/budget.c verify/profile/budget.h \
	verify/profile/budget_table.c \
	verify/profile/call_stack.c verify/profile/call_stack.h \
	verify/profile/profile.c verify/profile/profile.h \
	verify/profile/profile_callgrind.c \
	verify/profile/profile_table.c \
	verify/profile/profile_text.h \
	verify/profile/raster.c verify/profile/raster.h \
	verify/profile/tally.c verify/profile/tally.h \
	verify/profile/waiting.c verify/profile/waiting.h \
	verify/reports/columns.c verify/reports/columns.h \
	verify/reports/json.c verify/reports/json.h \
	verify/reports/junit.c verify/reports/junit.h \
	verify/reports/lcov.c verify/reports/lcov.h \
	verify/reports/memory_map.c verify/reports/memory_map.h \
	verify/reports/postmortem.c verify/reports/postmortem.h \
	verify/reports/report.c verify/reports/report.h \
	verify/reports/sound_text.c verify/reports/sound_text.h \
	verify/reports/trace.c verify/reports/trace.h \
	verify/reports/watch.c verify/reports/watch.h \
	verify/run/boot_choice.c verify/run/boot_choice.h \
	verify/run/breakpoints.c verify/run/breakpoints.h \
	verify/run/failure.h \
	verify/run/history.c verify/run/history.h \
	verify/run/inputs.c verify/run/inputs.h \
	verify/run/machine_hint.c verify/run/machine_hint.h \
	verify/run/observers.c verify/run/observers.h \
	verify/run/run.c verify/run/run.h \
	verify/run/timeline.c verify/run/timeline.h \
	verify/source/argument.c verify/source/argument.h \
	verify/source/block_owner.c verify/source/block_owner.h \
	verify/source/block_tracker.c verify/source/block_tracker.h \
	verify/source/block_writes.c verify/source/block_writes.h \
	verify/source/code.c verify/source/code.h \
	verify/source/expression.c verify/source/expression.h \
	verify/source/line_lookup.c verify/source/line_lookup.h \
	verify/source/places.c verify/source/places.h \
	verify/source/reads.c verify/source/reads.h \
	verify/source/source_map.c verify/source/source_map.h \
	verify/source/symbol_lookup.c verify/source/symbol_lookup.h \
	verify/source/symbol_file.c verify/source/symbol_file.h \
	verify/source/symbol_file_blocks.c verify/source/symbol_file_blocks.h \
	verify/source/writers.c verify/source/writers.h \
	verify/tests/arrivals.c verify/tests/arrivals.h \
	verify/tests/expect.c verify/tests/expect.h \
	verify/tests/expect_cpu.c verify/tests/expect_cpu.h \
	verify/tests/expect_screen.c verify/tests/expect_screen.h \
	verify/tests/expect_state.c verify/tests/expect_state.h \
	verify/tests/page_in.c verify/tests/page_in.h \
	verify/tests/player.c verify/tests/player.h \
	verify/tests/test.c verify/tests/test.h \
	verify/tests/test_code.c verify/tests/test_code.h \
	verify/tests/test_damage.c verify/tests/test_damage.h \
	verify/tests/test_keys.c verify/tests/test_keys.h \
	verify/tests/test_memory.c verify/tests/test_memory.h \
	verify/tests/test_queue.c verify/tests/test_queue.h \
	verify/tests/test_result.c verify/tests/test_result.h \
	verify/tests/test_rig.c verify/tests/test_rig.h \
	verify/tests/test_workers.c \
	verify/tests/unreached.c verify/tests/unreached.h
