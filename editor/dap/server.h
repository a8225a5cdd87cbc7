/* The debug adapter: serves one session of the Debug Adapter Protocol. */
#ifndef TWIN8_EDITOR_DAP_SERVER_H
#define TWIN8_EDITOR_DAP_SERVER_H

#include "editor/message_stream.h"
#include "project/project.h"

struct dap_host {
    struct project_context context; /* only its time and its ROMs' folder are used */

    /*
     * Optional: has a program with a window serve the rest of the session. That must read `input`
     * before anything else, and set `is_resuming`. False if there is no such program.
     */
    bool (*hand_over)(void *context, const struct buffer *input);
    void *hand_over_context;
    bool is_resuming;
};

/* Returns when the client disconnects or goes. */
void dap_serve(struct message_stream *stream, struct dap_host host);

#endif
