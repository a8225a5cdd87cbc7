/* Finds and reads the .inf sidecar that lies beside a host file. */
#ifndef TWIN8_CLI_DISK_SIDECAR_H
#define TWIN8_CLI_DISK_SIDECAR_H

#include "base/outputs.h"
#include "disk/volume.h"

/* Sets what PATH.inf or PATH.INF gives, if there is one, and protects it from the outputs. */
bool sidecar_read(const char *path, struct volume_file *file, struct outputs *outputs,
                  struct diagnostics *diagnostics);

#endif
