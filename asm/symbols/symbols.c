#include "asm/symbols/symbols.h"

#include "asm/core/passes.h"
#include "asm/core/report.h"
#include "asm/symbols/scopes.h"
#include "asm/symbols/xref_recorder.h"

#include <stdlib.h>

void symbols_begin_pass(struct symbols *symbols)
{
    symbols->pass = symbols->passes->number;
    symbols->pending_count = 0;
    symbols->counts_references = symbols->pass > 1;
    symbols->reported.count = 0;
    symbols->unresolved_use = NULL;
    scopes_begin_pass(symbols);
    if (symbols->recorder) {
        xref_begin_pass(symbols->recorder);
    }
}

void symbols_end_pass(struct symbols *symbols)
{
    if (symbols->pending_count > 0) {
        passes_request_another(symbols->passes, NO_PLACE);
    }
}

void symbols_report_unresolved(struct symbols *symbols)
{
    const struct expr *use = symbols->unresolved_use;
    if (use && !symbols->passes->must_repeat && symbols->reporter->diagnostics->error_count == 0) {
        report_error(symbols->reporter, DIAG_CIRCULAR_DEFINITION, use->place,
                     "this never gets a value: it depends on itself");
    }
}

void symbols_free(struct symbols *symbols)
{
    free(symbols->innermost.items);
    free(symbols->all.items);
    free(symbols->open.items);
    free(symbols->records.items);
    free(symbols->record_of_scope.items);
    free(symbols->is_suppressed.items);
    free(symbols->reported.items);
}
