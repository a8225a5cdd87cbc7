/* `twin8 disk`: makes, lists, changes and checks disk images. */
#ifndef TWIN8_CLI_DISK_H
#define TWIN8_CLI_DISK_H

int command_disk(int argc, char **argv);

#endif
