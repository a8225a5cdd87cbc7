#include "backends/sam/sam_disk.h"

#include "base/file.h"
#include "disk/sam_boot.h"
#include "firmware/sam_loader.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

/* BOOT puts the boot sector in the highest page that is free. */
enum { BOOT_PAGE_256K = 13 };

/* The ROM's stack and variables, at &4000 to &5FFF. */
enum { SYSTEM_AREA_END = 0x2000 };

enum { STEM_LENGTH = 8 };

struct mgt_builder {
    const struct sam_disk_contents *contents;
    struct disk_image *image;
    struct diagnostics *diagnostics;
    bool is_pyz80;
};

static size_t length_of(const struct program *program)
{
    return program->end > program->start ? program->end - program->start : 0;
}

static bool boots_itself(const struct program *program)
{
    return length_of(program) &&
           sam_boot_file_is_bootable(program->memory + program->start, length_of(program));
}

static void explain_full_disk(const struct mgt_builder *builder, const struct mgt_file *file)
{
    struct mgt_sector_list free_sectors;
    mgt_list_free_sectors(builder->image, &free_sectors);
    diag_note(builder->diagnostics, NO_PLACE, "it takes %zu sectors, and %d are free",
              mgt_sectors_for(file->length), free_sectors.count);
}

/* pyz80 lets two files have one name, though a DOS only ever finds the first. */
static bool add_file(const struct mgt_builder *builder, const char *path, place_t place,
                     const struct mgt_file *file, const uint8_t *bytes)
{
    if (mgt_has_name(builder->image, file->name)) {
        if (!builder->is_pyz80) {
            return diag_error(builder->diagnostics, place,
                              "cannot put '%s' on the disk: an earlier file is also named '%s'",
                              path, file->name);
        }
        diag_warn(builder->diagnostics, DIAG_DUPLICATE_NAME, place,
                  "a DOS will not find '%s': an earlier file is also named '%s'", path, file->name);
    }
    enum disk_status status = mgt_add_file(builder->image, file, bytes);
    if (status != DISK_OK) {
        diag_error(builder->diagnostics, place, "cannot put '%s' on the disk: %s", path,
                   disk_status_text(status));
    }
    if (status == DISK_FULL) {
        explain_full_disk(builder, file);
    }
    return status == DISK_OK;
}

static bool set_name(const struct mgt_builder *builder, struct mgt_file *file, const char *name,
                     place_t place)
{
    return mgt_set_name(file, name) ||
           diag_error(builder->diagnostics, place,
                      "cannot put '%s' on the disk: a name has 1 to %d characters", name,
                      MGT_NAME_LENGTH);
}

static bool add_saved_files(const struct mgt_builder *builder, const struct program *program)
{
    VECTOR_EACH (saved, program->files) {
        struct mgt_file file = {
            .type = MGT_CODE,
            .start = saved->load - MGT_FIRST_ADDRESS,
            .length = saved->length,
            .has_entry = saved->exec != NO_SAM_ENTRY,
            .entry = saved->exec - MGT_FIRST_ADDRESS,
            .date = builder->contents->date,
        };
        if (!set_name(builder, &file, saved->name, saved->place) ||
            !add_file(builder, saved->name, saved->place, &file, saved->bytes)) {
            return false;
        }
    }
    return true;
}

static bool add_host_file(const struct mgt_builder *builder, const struct sam_disk_file *host)
{
    struct mgt_file file = {
        .type = MGT_CODE,
        .start = (host->address ? host->address : MGT_USUAL_ADDRESS) - MGT_FIRST_ADDRESS,
        .length = host->length,
        .date = host->date,
    };
    mgt_name_after_path(&file, host->path);
    return (!host->name || set_name(builder, &file, host->name, NO_PLACE)) &&
           add_file(builder, host->path, NO_PLACE, &file, host->bytes);
}

static bool add_host_files(const struct mgt_builder *builder)
{
    for (size_t i = 0; i < builder->contents->file_count; i++) {
        if (!add_host_file(builder, &builder->contents->files[i])) {
            return false;
        }
    }
    return true;
}

/* As pyz80 names it: up to four spaces pad the stem, and then it is cut. */
static void name_program(struct mgt_file *file, const char *path, bool is_auto)
{
    const char *base = path_base_name(path);
    const char *suffix = path_suffix(path);
    int length = suffix == base ? (int)strlen(base) : (int)(suffix - base);
    char stem[2 * STEM_LENGTH + 1];
    snprintf(stem, sizeof stem, "%s%.*s    ", is_auto ? "AUTO" : "",
             length < STEM_LENGTH ? length : STEM_LENGTH, base);
    snprintf(file->name, sizeof file->name, "%.*s.O", STEM_LENGTH, stem);
}

static bool add_program(const struct mgt_builder *builder, const struct sam_disk_program *source,
                        bool is_auto)
{
    const struct program *program = source->program;
    if (length_of(program) == 0 && program->files.count > 0) {
        return is_auto && !builder->is_pyz80
                   ? diag_error(builder->diagnostics, VECTOR_LAST(program->files)->place,
                                "the SAVEs leave nothing for the disk to start: "
                                "the code that runs first needs no SAVE")
                   : add_saved_files(builder, program);
    }
    if (length_of(program) == 0) {
        return builder->is_pyz80 ||
               diag_error(builder->diagnostics, NO_PLACE,
                          "'%s' assembles no bytes to put on the disk", source->source_path);
    }
    struct mgt_file file = {
        .type = MGT_CODE,
        .start = program->start,
        .length = length_of(program),
        .has_entry = is_auto || program->has_own_entry,
        .entry = program->entry,
        .date = builder->contents->date,
    };
    name_program(&file, source->source_path, is_auto);
    return add_file(builder, source->source_path, NO_PLACE, &file,
                    program->memory + program->start) &&
           add_saved_files(builder, program);
}

/* A DOS of this name expects nine sectors a track. */
static void create_disk(struct disk_image *image, const struct sam_disk_file *dos)
{
    bool has_nine = dos && strcasecmp(path_base_name(dos->path), "samdos9") == 0;
    disk_image_create_sized(image, DISK_MGT, DISK_TRACKS,
                            has_nine ? MGT_FEWER_SECTORS_PER_TRACK : DISK_SECTORS_PER_TRACK);
}

bool sam_disk_build_as_pyz80(const struct sam_disk_contents *contents, struct disk_image *image,
                             struct diagnostics *diagnostics)
{
    struct mgt_builder builder = {contents, image, diagnostics, true};
    bool needs_dos = contents->program_count == 0 || !boots_itself(contents->programs[0].program);
    const struct sam_disk_file *dos = needs_dos ? contents->dos : NULL;
    create_disk(image, dos);
    bool ok = (!dos || add_host_file(&builder, dos)) && add_host_files(&builder);
    for (size_t i = 0; ok && i < contents->program_count; i++) {
        const struct sam_disk_program *source = &contents->programs[i];
        ok = add_program(&builder, source, source->program->has_own_entry);
    }
    return ok;
}

static bool covers_page(const struct program *program, uint32_t page)
{
    return program->start < (page + 1) * SAM_PAGE_SIZE && program->end > page * SAM_PAGE_SIZE;
}

/* The gaps in a span are loaded too, as zeros. */
static bool check_span(const struct mgt_builder *builder, const struct sam_disk_program *source)
{
    const struct program *program = source->program;
    const char *occupant = builder->contents->dos ? "the DOS" : "the boot loader";
    unsigned first = program->start / SAM_PAGE_SIZE;
    unsigned last = (program->end - 1) / SAM_PAGE_SIZE;
    if (covers_page(program, SAM_BOOT_PAGE)) {
        return diag_error(builder->diagnostics, NO_PLACE,
                          "'%s' spans pages %u to %u, so loading it would overwrite %s in page %d",
                          source->source_path, first, last, occupant, SAM_BOOT_PAGE);
    }
    if (covers_page(program, BOOT_PAGE_256K)) {
        diag_warn(builder->diagnostics, DIAG_NEEDS_512K, NO_PLACE,
                  "'%s' spans pages %u to %u, so it needs a 512K SAM: with 256K, %s is in page %d",
                  source->source_path, first, last, occupant, BOOT_PAGE_256K);
    }
    if (program->start < SYSTEM_AREA_END && length_of(program)) {
        diag_warn(builder->diagnostics, DIAG_OVERWRITES_SYSTEM, NO_PLACE,
                  "'%s' loads at &%04X, over the ROM's stack and variables at &4000 to &5FFF",
                  source->source_path, (unsigned)(MGT_FIRST_ADDRESS + program->start));
    }
    return true;
}

static bool add_dos(const struct mgt_builder *builder, const struct sam_disk_file *dos)
{
    if (!sam_boot_file_is_bootable(dos->bytes, dos->length)) {
        return diag_error(builder->diagnostics, NO_PLACE,
                          "'%s' is not a DOS: it lacks the word BOOT at offset 247", dos->path);
    }
    return add_host_file(builder, dos);
}

static bool add_loader(const struct mgt_builder *builder)
{
    struct mgt_file file = {
        .name = SAM_LOADER_NAME,
        .type = MGT_CODE,
        .start = SAM_BOOT_PAGE * SAM_PAGE_SIZE + MGT_HEADER_SIZE,
        .length = sizeof sam_loader_bytes,
    };
    return add_file(builder, file.name, NO_PLACE, &file, sam_loader_bytes);
}

static bool add_first_program(const struct mgt_builder *builder,
                              const struct sam_disk_program *first)
{
    const struct sam_disk_file *dos = builder->contents->dos;
    if (boots_itself(first->program)) {
        if (dos) {
            diag_warn(builder->diagnostics, DIAG_DOS_LEFT_OUT, NO_PLACE,
                      "'%s' boots by itself, so '%s' is left out", first->source_path, dos->path);
        }
        return add_program(builder, first, false);
    }
    if (!check_span(builder, first)) {
        return false;
    }
    bool has_boot_file = dos ? add_dos(builder, dos) : add_loader(builder);
    return has_boot_file && add_program(builder, first, true);
}

bool sam_disk_build(const struct sam_disk_contents *contents, struct disk_image *image,
                    struct diagnostics *diagnostics)
{
    struct mgt_builder builder = {contents, image, diagnostics, false};
    const struct sam_disk_program *first = &contents->programs[0];
    create_disk(image, boots_itself(first->program) ? NULL : contents->dos);
    bool ok = add_first_program(&builder, first);
    for (size_t i = 1; ok && i < contents->program_count; i++) {
        ok = add_program(&builder, &contents->programs[i], false);
    }
    return ok && add_host_files(&builder);
}
