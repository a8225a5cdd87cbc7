/* The bytes of a SAM directory entry, and of a file's header. mgt.c knows where they go. */
#ifndef TWIN8_DISK_MGT_ENTRY_H
#define TWIN8_DISK_MGT_ENTRY_H

#include "disk/mgt.h"

enum mgt_layout {
    MGT_UNCHAINED, /* the file fills the whole of each sector in its map */
    MGT_CHAINED,
    MGT_WITH_HEADER, /* and chained */
};

enum mgt_layout mgt_entry_layout(int type);

bool mgt_entry_is_free(const uint8_t *entry);

/* An erased entry keeps its name, so it is free but not unused. */
bool mgt_entry_is_unused(const uint8_t *entry);

/* All but the slot. */
struct mgt_file mgt_entry_read(const uint8_t *entry);

/* Leaves the map empty. What the first entry says about the disk is kept. */
void mgt_entry_write(uint8_t *entry, const struct mgt_file *file);
void mgt_entry_write_header(uint8_t *header, const struct mgt_file *file);
void mgt_entry_erase(uint8_t *entry);

/* The entry's map of sectors, numbered as in struct mgt_sector_list. */
bool mgt_entry_claims(const uint8_t *entry, int number);
void mgt_entry_claim(uint8_t *entry, int number);

/* Adds another entry's claims to those of `all`. */
void mgt_entry_merge_claims(uint8_t *all, const uint8_t *entry);

/* These take the first entry, or NULL if its sector is missing. */
int mgt_entry_extra_directory_tracks(const uint8_t *first);
void mgt_entry_read_label(const uint8_t *first, char label[MGT_NAME_LENGTH + 1]);

#endif
