/* Writes a session as a source file that includes the program, and plays it again in a TEST. */
#ifndef TWIN8_PLAY_RECORD_H
#define TWIN8_PLAY_RECORD_H

#include "base/outputs.h"
#include "play/session.h"

/* Before play starts. False, with an error, if the test or its picture could not go there. */
bool record_check(const struct session *session, const char *path, struct diagnostics *diagnostics);

/*
 * Adds the test, and the picture of the last frame that it expects. If the program has returned,
 * the session is first rewound to the start of that frame. If it has faulted, the test runs into
 * the fault, and has no picture.
 */
void record_write(struct session *session, const char *path, struct outputs *outputs);

typedef VECTOR(char *) argument_list;

/* Adds what `twin8 test` needs in order to run it. The texts are in the arena. */
void record_add_arguments(const struct session *session, const char *path, struct arena *arena,
                          argument_list *arguments);

#endif
