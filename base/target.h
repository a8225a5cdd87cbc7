/* The machines that twin8 builds for. */
#ifndef TWIN8_BASE_TARGET_H
#define TWIN8_BASE_TARGET_H

/* Both CPUs have this many. */
enum { ADDRESS_COUNT = 0x10000 };

/* The SAM's memory comes in pages, one of which is seen in each section of its addresses. */
enum { SAM_PAGES = 32, SAM_PAGE_SIZE = 0x4000, SAM_SECTIONS = ADDRESS_COUNT / SAM_PAGE_SIZE };

enum target { TARGET_NONE, TARGET_SAM, TARGET_BBC, TARGET_MASTER, TARGET_ELECTRON };

/* The word that --machine takes. */
const char *target_name(enum target target);

/* Each gives TARGET_NONE if nothing fits. */
enum target target_from_name(const char *name);
enum target target_from_suffix(const char *path);

#endif
