/* Image files, the two file systems and the tokeniser, against bytes laid out from the formats. */
#include "disk/basic_file.h"
#include "disk/basic_tokens.h"
#include "disk/dfs.h"
#include "disk/mgt.h"
#include "tests/support/random.h"
#include "tests/support/support.h"

#include <zlib.h>

enum { MGT_SIZE = 819200, SSD_SIZE = 204800 };

static uint8_t *noise(size_t length)
{
    uint8_t *bytes = test_alloc(length + 1);
    uint32_t state = length;
    for (size_t i = 0; i < length; i++) {
        bytes[i] = random_below(&state, 256);
    }
    return bytes;
}

static struct disk_image decode(const char *name, const void *bytes, size_t length)
{
    struct disk_image image;
    struct diagnostics diagnostics = {0};
    ck_assert(disk_image_decode(&image, name, bytes, length, &diagnostics));
    return image;
}

static void assert_refused(const char *name, const void *bytes, size_t length, const char *cause)
{
    struct disk_image image;
    struct diagnostics diagnostics = {0};
    ck_assert(!disk_image_decode(&image, name, bytes, length, &diagnostics));
    ck_assert_ptr_null(image.bytes);
    ASSERT_HAS(diagnostics.all.items[0].message, name);
    ASSERT_HAS(diagnostics.all.items[0].message, cause);
    diag_free(&diagnostics);
}

/* Frees the image. */
static void assert_encodes_as(struct disk_image *image, const void *bytes, size_t length)
{
    struct buffer file = {0};
    disk_image_encode(image, DISK_PLAIN, &file);
    ck_assert_uint_eq(file.length, length);
    ck_assert(memcmp(file.bytes, bytes, length) == 0);
    buffer_free(&file);
    disk_image_free(image);
}

static struct test_file packed_by_zlib(const void *bytes, size_t length)
{
    gzFile file = gzopen("packed", "wb1");
    ck_assert_ptr_nonnull(file);
    ck_assert_int_eq(gzwrite(file, bytes, length), length);
    ck_assert_int_eq(gzclose(file), Z_OK);
    return test_read("packed");
}

static const size_t image_lengths[] = {512, 1000, SSD_SIZE, SSD_SIZE + 1, 2 * SSD_SIZE + 77};

START_TEST(short_and_over_long_images_keep_every_byte)
{
    const uint8_t *bytes = noise(image_lengths[_i]);
    struct disk_image image = decode("a.SSD", bytes, image_lengths[_i]);
    struct disk_image copy = {0};
    disk_image_copy(&copy, &image);
    ck_assert_int_eq(disk_image_sector(&copy, 0, 79, 9)[255],
                     image_lengths[_i] < SSD_SIZE ? 0 : bytes[SSD_SIZE - 1]);
    assert_encodes_as(&image, bytes, image_lengths[_i]);
    assert_encodes_as(&copy, bytes, image_lengths[_i]);
}
END_TEST

START_TEST(sides_are_interleaved_by_track)
{
    const uint8_t *bytes = noise(MGT_SIZE);
    struct disk_image dsd = decode("a.dsd", bytes, 2 * SSD_SIZE);
    struct disk_image mgt = decode("a.mgt", bytes, MGT_SIZE);
    ck_assert_mem_eq(disk_image_sector(&dsd, 1, 3, 0), bytes + (3 * 20 + 10) * 256, 256);
    ck_assert_mem_eq(disk_image_sector(&mgt, 1, 3, 10), bytes + (3 * 20 + 19) * 512, 512);
    ck_assert_ptr_null(disk_image_sector(&dsd, 0, 0, 10));
    ck_assert_ptr_null(disk_image_sector(&mgt, 0, 0, 0));
    ck_assert_ptr_null(disk_image_sector(&mgt, 0, 80, 1));
    ck_assert_ptr_null(disk_image_sector(&mgt, 2, 0, 1));
    disk_image_free(&dsd);
    disk_image_free(&mgt);
}
END_TEST

static const size_t file_lengths[] = {0, 1, 600, 70000, 795591};

START_TEST(zlib_reads_our_gzip)
{
    struct disk_image image;
    struct mgt_file file = {"f", MGT_CODE, .length = file_lengths[_i / 2]};
    struct buffer packed = {0};
    disk_image_create(&image, DISK_MGT);
    ck_assert_int_eq(mgt_add_file(&image, &file, noise(file.length)), DISK_OK);
    disk_image_encode(&image, _i % 2 ? DISK_GZIP : DISK_QUICK_GZIP, &packed);
    ck_assert_uint_lt(packed.length, file.length + file.length / 20 + 20000);
    test_write("a.gz", packed.bytes, packed.length);
    buffer_free(&packed);

    uint8_t *bytes = test_alloc(MGT_SIZE + 1);
    gzFile stream = gzopen("a.gz", "rb");
    ck_assert_int_eq(gzread(stream, bytes, MGT_SIZE + 1), MGT_SIZE);
    ck_assert(!gzdirect(stream));
    ck_assert_int_eq(gzclose(stream), Z_OK);
    assert_encodes_as(&image, bytes, MGT_SIZE);
}
END_TEST

START_TEST(a_full_gzipped_image_stays_small)
{
    uint8_t *bytes = test_alloc(MGT_SIZE);
    for (size_t i = 0; i < MGT_SIZE; i++) {
        bytes[i] = i % 251;
    }
    struct test_file before = packed_by_zlib(bytes, MGT_SIZE);
    struct disk_image image = decode("a.mgt", before.bytes, before.length);
    struct buffer after = {0};
    disk_image_encode(&image, DISK_GZIP, &after);
    ck_assert_uint_lt(after.length, before.length + 32);
    buffer_free(&after);
    disk_image_free(&image);
}
END_TEST

START_TEST(gzip_is_read_unless_damaged_or_huge)
{
    const uint8_t *bytes = noise(MGT_SIZE);
    struct test_file packed = packed_by_zlib(bytes, MGT_SIZE);
    struct disk_image image = decode("a.mgt.gz", packed.bytes, packed.length);
    ck_assert(image.was_gzipped);
    assert_encodes_as(&image, bytes, MGT_SIZE);
    assert_refused("a.dsk", packed.bytes, packed.length - 1, "damaged");

    packed = packed_by_zlib(test_alloc(5 << 20), 5 << 20);
    assert_refused("a.dsk", packed.bytes, packed.length, "larger than a floppy");
}
END_TEST

START_TEST(a_gzip_file_of_two_members_and_padding_is_read_whole)
{
    enum { HALF = 1024, PADDING = 100 };
    const uint8_t *bytes = noise(2 * HALF);
    struct buffer file = {0};
    for (int half = 0; half < 2; half++) {
        struct test_file member = packed_by_zlib(bytes + half * HALF, HALF);
        buffer_add(&file, member.bytes, member.length);
    }
    assert_refused("a.ssd", file.bytes, file.length - 1, "damaged");
    buffer_add_repeated(&file, 0, PADDING);
    struct disk_image image = decode("a.ssd", file.bytes, file.length);
    buffer_free(&file);
    assert_encodes_as(&image, bytes, 2 * HALF);
}
END_TEST

START_TEST(what_is_no_image_is_refused)
{
    assert_refused("a.ssd", "", 0, "it is empty");
    assert_refused("a.ssd", noise(511), 511, "too short");
    assert_refused("a.dsk", noise(MGT_SIZE - 1), MGT_SIZE - 1, "819200");
    assert_refused("a.txt", noise(1000), 1000, ".ssd");
    assert_refused("a.sad", "Aley's disk backup\2\120\12\10", 22, "shorter");
    assert_refused("a.sad", "Aley's disk backup\2\120\12\4", 22, "SAM disk");
    assert_refused("a.dsk", "EXTENDED CPC DSK File", 21, "cut short");
}
END_TEST

START_TEST(sad_holds_one_side_after_the_other)
{
    static const uint8_t header[22] = "Aley's disk backup\2\120\12\10";
    uint8_t *bytes = noise(sizeof header + MGT_SIZE);
    memcpy(bytes, header, sizeof header);
    struct disk_image image = decode("a.sad", bytes, sizeof header + MGT_SIZE);
    ck_assert_mem_eq(disk_image_sector(&image, 1, 2, 3), bytes + 22 + (82 * 10 + 2) * 512, 512);
    disk_image_free(&image);
}
END_TEST

START_TEST(edsk_sectors_are_found_by_number)
{
    static const uint8_t signature[21] = "EXTENDED CPC DSK File";
    static const uint8_t sector_list[] = {0, 1, 7, 2, 0, 0, 0, 2, 0, 1, 2, 2, 0, 0, 0, 2};
    uint8_t *bytes = noise(256 + 256 + 1024);
    memcpy(bytes, signature, sizeof signature);
    memcpy(bytes + 0x30, (uint8_t[]){1, 2, 0, 0, 0, 5}, 6); /* side 0 is unformatted */
    bytes[256 + 0x15] = 2;
    memcpy(bytes + 256 + 0x18, sector_list, sizeof sector_list);
    struct disk_image image = decode("a.dsk", bytes, 1536);
    ck_assert_mem_eq(disk_image_sector(&image, 1, 0, 7), bytes + 512, 512);
    ck_assert_mem_eq(disk_image_sector(&image, 1, 0, 2), bytes + 1024, 512);
    ck_assert_ptr_null(disk_image_sector(&image, 1, 0, 1));
    ck_assert_ptr_null(disk_image_sector(&image, 0, 0, 2));
    disk_image_free(&image);
    assert_refused("a.dsk", bytes, 1535, "shorter");
}
END_TEST

static enum disk_status add_dfs(struct disk_image *image, const char *name, uint32_t length)
{
    struct dfs_file file = {.length = length};
    ck_assert(dfs_set_name(&file, name));
    return dfs_add_file(image, 0, &file, noise(length));
}

static struct dfs_catalogue catalogue_of(const struct disk_image *image)
{
    struct dfs_catalogue catalogue;
    ck_assert_int_eq(dfs_read_catalogue(image, 0, &catalogue), DISK_OK);
    return catalogue;
}

/* Its track 1 is blank, as a .dsd's second side may be. */
START_TEST(a_padded_ssd_with_a_blank_file_and_old_data_has_one_side)
{
    static const uint8_t blank[20 * 256];
    struct disk_image image;
    struct dfs_file file = {'$', "blank", .length = sizeof blank};
    dfs_create(&image, DISK_SSD, &(struct dfs_catalogue){.sector_count = 800});
    ck_assert_int_eq(dfs_add_file(&image, 0, &file, blank), DISK_OK);
    memcpy(disk_image_sector_to_write(&image, 0, 6, 4), noise(256), 256);
    struct disk_image again = decode("a.ssd", image.bytes, 100 * 256);
    ck_assert_int_eq(again.sides, 1);

    /* On a .dsd, the file's last two sectors would be here. */
    memcpy(disk_image_sector_to_write(&image, 0, 4, 1), noise(256), 256);
    assert_refused("a.ssd", image.bytes, 100 * 256, "two sides");
    disk_image_free(&again);
    disk_image_free(&image);
}
END_TEST

START_TEST(dfs_entry_has_its_high_bits_in_one_byte)
{
    struct disk_image image;
    struct dfs_file file = {'B', "Name", true, 0x1ABCD, 0xFFFF1234, 0x20001, 0};
    dfs_create(&image, DISK_SSD,
               &(struct dfs_catalogue){"TwelveLetter", 0x42, 2, .sector_count = 800});
    ck_assert_int_eq(add_dfs(&image, "first", 0x100 * 0x100), DISK_OK);
    ck_assert_int_eq(dfs_add_file(&image, 0, &file, noise(file.length)), DISK_OK);
    ck_assert_mem_eq(image.bytes,
                     "TwelveLeName   \xC2"
                     "first  $",
                     24);
    ck_assert_mem_eq(image.bytes + 256, "tter\x42\x10\x23\x20\xCD\xAB\x34\x12\x01\x00\xE5\x02", 16);
    ck_assert_mem_eq(image.bytes + 0x102 * 256, noise(file.length), file.length);

    struct dfs_catalogue catalogue = catalogue_of(&image);
    ck_assert_uint_eq(dfs_full_address(dfs_find(&catalogue, "b.NAME")->exec), 0xFFFF1234);
    ck_assert_ptr_null(dfs_find(&catalogue, "Name"));
    disk_image_free(&image);
}
END_TEST

START_TEST(dfs_reuses_a_gap_and_keeps_its_list_in_order)
{
    struct disk_image image;
    dfs_create(&image, DISK_SSD, &(struct dfs_catalogue){.sector_count = 400});
    add_dfs(&image, "A", 256);
    add_dfs(&image, "B", 512);
    ck_assert_int_eq(add_dfs(&image, "C", 395 * 256 + 1), DISK_FULL);
    ck_assert_int_eq(add_dfs(&image, "C", 395 * 256), DISK_OK);
    struct dfs_catalogue catalogue = catalogue_of(&image);
    dfs_remove_file(&image, 0, &catalogue, 1);
    ck_assert_int_eq(add_dfs(&image, "a", 1), DISK_NAME_TAKEN);
    ck_assert_int_eq(add_dfs(&image, "D", 513), DISK_FULL);
    ck_assert_int_eq(add_dfs(&image, "D", 512), DISK_OK);
    ck_assert_mem_eq(image.bytes + 8, "C      $D      $A      $", 24);
    ck_assert_int_eq(catalogue_of(&image).files[1].start_sector, 3);
    disk_image_free(&image);
}
END_TEST

/* Listed the other way round, DFS would take the full file's sectors to be free. */
START_TEST(dfs_lists_an_empty_file_after_one_that_starts_with_it)
{
    struct disk_image image;
    struct dfs_file empty = {'$', "E", .start_sector = 2};
    dfs_create(&image, DISK_SSD, &(struct dfs_catalogue){.sector_count = 400});
    add_dfs(&image, "F", 256);
    ck_assert_int_eq(dfs_add_file(&image, 0, &empty, NULL), DISK_OK);
    ck_assert_mem_eq(image.bytes + 8, "F      $E      $", 16);
    disk_image_free(&image);
}
END_TEST

START_TEST(watford_catalogue_takes_the_second_31_files)
{
    struct disk_image image;
    dfs_create(&image, DISK_SSD, &(struct dfs_catalogue){.sector_count = 800});
    memset(disk_image_sector_to_write(&image, 0, 0, 2), 0xAA, 8);
    for (int i = 0; i < 62; i++) {
        ck_assert_int_eq(add_dfs(&image, test_printf("F%d", i), 256), DISK_OK);
    }
    ck_assert_int_eq(add_dfs(&image, "F62", 1), DISK_CATALOGUE_FULL);
    ck_assert_mem_eq(image.bytes + 0x008, "F30    $", 8);
    ck_assert_mem_eq(image.bytes + 0x200,
                     "\xAA\xAA\xAA\xAA\xAA\xAA\xAA\xAA"
                     "F61    $",
                     16);
    ck_assert_int_eq(image.bytes[0x1FF], 4);

    struct dfs_catalogue catalogue = catalogue_of(&image);
    dfs_remove_file(&image, 0, &catalogue, dfs_find(&catalogue, "F30") - catalogue.files);
    catalogue = catalogue_of(&image);
    dfs_remove_file(&image, 0, &catalogue, dfs_find(&catalogue, "F61") - catalogue.files);
    ck_assert_mem_eq(image.bytes + 0x008, "F29", 3);
    ck_assert_mem_eq(image.bytes + 0x208, "F60", 3);
    ck_assert_int_eq(catalogue_of(&image).file_count, 60);
    disk_image_free(&image);
}
END_TEST

START_TEST(a_file_of_aa_bytes_is_not_a_watford_catalogue)
{
    struct disk_image image;
    struct dfs_file file = {'$', "AA", .length = 512};
    dfs_create(&image, DISK_SSD, &(struct dfs_catalogue){.sector_count = 800});
    dfs_add_file(&image, 0, &file, memset(test_alloc(512), 0xAA, 512));
    ck_assert(!catalogue_of(&image).is_watford);
    disk_image_free(&image);
}
END_TEST

START_TEST(mgt_file_has_an_entry_a_header_and_links)
{
    struct disk_image image;
    struct mgt_file file = {"AutoGo",         MGT_CODE,          .start = 3 * 16384 + 0x123,
                            .length = 400000, .has_entry = true, .entry = 5 * 16384 + 7};
    const uint8_t *bytes = noise(file.length);
    disk_image_create(&image, DISK_MGT);
    ck_assert_int_eq(mgt_add_file(&image, &file, bytes), DISK_OK);
    ck_assert_mem_eq(image.bytes,
                     "\x13"
                     "AutoGo    \x03\x11\x04\x01\xFF",
                     16); /* 785 sectors */
    ck_assert_mem_eq(image.bytes + 15 + 97, "\xFF\x01\x00", 3);
    ck_assert_mem_eq(image.bytes + 236, "\x03\x23\x81\x18\x80\x1A\x06\x07\x80", 9);
    ck_assert_mem_eq(disk_image_sector(&image, 0, 4, 1), "\x13\x80\x1A\x23\x81\0\0\x18\x03", 9);
    ck_assert_mem_eq(disk_image_sector(&image, 0, 79, 10) + 510, "\x80\x01", 2);
    ck_assert_mem_eq(disk_image_sector(&image, 1, 0, 1), bytes + 760 * 510 - 9, 510);
    ck_assert_mem_eq(disk_image_sector(&image, 1, 2, 5) + 510, "\0\0", 2);

    struct mgt_file found;
    struct buffer contents = {0};
    ck_assert(!mgt_find(&image, "AUTO", &found));
    ck_assert(mgt_find(&image, "a?to*", &found));
    ck_assert_uint_eq(found.entry, file.entry);
    ck_assert_int_eq(mgt_read_file(&image, &found, &contents), DISK_OK);
    ck_assert_uint_eq(contents.length, file.length);
    ck_assert(memcmp(contents.bytes, bytes, file.length) == 0);
    buffer_free(&contents);
    disk_image_free(&image);
}
END_TEST

START_TEST(mgt_disk_holds_795591_bytes)
{
    struct disk_image image;
    struct mgt_file file = {"f", MGT_CODE, .length = 795592};
    disk_image_create(&image, DISK_MGT);
    ck_assert_int_eq(mgt_add_file(&image, &file, noise(file.length)), DISK_FULL);
    file.length--;
    ck_assert_int_eq(mgt_add_file(&image, &file, noise(file.length)), DISK_OK);
    disk_image_free(&image);
}
END_TEST

START_TEST(mgt_disk_holds_80_files)
{
    struct disk_image image;
    struct mgt_file file = {"f", MGT_CODE, .length = 0};
    disk_image_create(&image, DISK_MGT);
    for (int i = 0; i < 80; i++) {
        ck_assert_int_eq(mgt_add_file(&image, &file, NULL), DISK_OK);
    }
    ck_assert_int_eq(mgt_add_file(&image, &file, NULL), DISK_CATALOGUE_FULL);
    disk_image_free(&image);
}
END_TEST

START_TEST(masterdos_keeps_its_name_and_its_longer_directory)
{
    struct disk_image image;
    struct mgt_file file = {"f", MGT_CODE, .length = 502};
    disk_image_create(&image, DISK_MGT);
    uint8_t *first = disk_image_sector_to_write(&image, 0, 0, 1);
    memset(first + 210, 'N', 10);
    memcpy(first + 252, (uint8_t[]){0x12, 0x34, 0, 2}, 4);
    ck_assert_int_eq(mgt_slot_count(&image), 118);
    for (int i = 0; i < 81; i++) {
        ck_assert_int_eq(mgt_add_file(&image, &file, noise(file.length)), DISK_OK);
    }
    ck_assert_mem_eq(first + 210, "NNNNNNNNNN", 10);
    ck_assert_mem_eq(first + 252, "\x12\x34\0\2", 4);
    ck_assert_mem_eq(disk_image_sector(&image, 0, 4, 1) + 510, "\6\1", 2);
    ck_assert_mem_eq(disk_image_sector(&image, 0, 4, 2),
                     "\x13"
                     "f ",
                     3);
    disk_image_free(&image);
}
END_TEST

/* Gives the program in hex, or the error's offset and message. */
static const char *tokenise(const char *text)
{
    struct source source = {.text = (char *)text, .length = strlen(text), .start = 1};
    struct buffer program = {0};
    struct diagnostics diagnostics = {0};
    const char *result;
    if (basic_tokenise(&source, &program, &diagnostics)) {
        ck_assert(basic_is_tokenised(program.bytes, program.length));
        ck_assert(!basic_is_tokenised(program.bytes, program.length - 1));
        test_write("program", program.bytes, program.length);
        result = test_read_hex("program");
    } else {
        result = test_printf("%u: %s", diagnostics.all.items[0].place - source.start,
                             diagnostics.all.items[0].message);
    }
    buffer_free(&program);
    diag_free(&diagnostics);
    return result;
}

/* The expected bytes are BeebAsm 1.11's. */
START_TEST(basic_is_tokenised_as_beebasm_does_it)
{
    ck_assert_str_eq(tokenise(""), "0dff");
    ck_assert_str_eq(tokenise("10P.\"TO\":GOTO10,40000\n"),
                     "0d000a15f122544f223ae58d544a402c34303030300dff");
    ck_assert_str_eq(tokenise("TIME=TIME:TIMER=&DEF\n\n*RUN:END\n"),
                     "0d000112d13d913a54494d45523d264445460d00030c2a52554e3a454e440dff");
    ck_assert_str_eq(tokenise(" 0 IFA THEN300ELSE*FX\n"), "0d00001120e741208c8d546c418b2a46580dff");
    ck_assert_str_eq(tokenise("DEFPROCEND:REM TO\nxTO=1.5TO\"AND"),
                     "0d00010eddf2454e443af420544f0d00021078544f3d312e35b822414e440dff");
}
END_TEST

/* The tokeniser searches its table by first letter, so a misplaced row would go unseen. */
START_TEST(every_keyword_becomes_its_token)
{
    for (int token = FIRST_TOKEN; token <= T_OSCLI; token++) {
        bool is_assigned_form = token >= T_SET_PTR && token <= T_SET_HIMEM;
        if (token != T_LINE_NUMBER && token != T_EDIT && !is_assigned_form) {
            ck_assert_str_eq(tokenise(test_printf("1=%s", token_keyword(token))),
                             test_printf("0d0001063d%02x0dff", token));
        }
    }
}
END_TEST

START_TEST(basic_errors_are_at_their_lines)
{
    ASSERT_HAS(tokenise("20 A\n10 B\n"), "5: BASIC line numbers must rise");
    ASSERT_HAS(tokenise("32767 A\nB\n"), "8: BASIC line numbers end at 32767");
    ASSERT_HAS(tokenise("99999999999999 A\n"), "0: BASIC line numbers end");
    ASSERT_HAS(tokenise(test_printf("1REM%250s\n", "")), "0d0001fff4");
    ASSERT_HAS(tokenise(test_printf("1REM%251s\n", "")), "0: this BASIC line takes 256 bytes");
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, short_and_over_long_images_keep_every_byte, 0,
                        COUNT_OF(image_lengths));
    tcase_add_loop_test(tests, zlib_reads_our_gzip, 0, 2 * COUNT_OF(file_lengths));
    tcase_add_test(tests, a_full_gzipped_image_stays_small);
    tcase_add_test(tests, sides_are_interleaved_by_track);
    tcase_add_test(tests, gzip_is_read_unless_damaged_or_huge);
    tcase_add_test(tests, a_gzip_file_of_two_members_and_padding_is_read_whole);
    tcase_add_test(tests, what_is_no_image_is_refused);
    tcase_add_test(tests, sad_holds_one_side_after_the_other);
    tcase_add_test(tests, edsk_sectors_are_found_by_number);
    tcase_add_test(tests, a_padded_ssd_with_a_blank_file_and_old_data_has_one_side);
    tcase_add_test(tests, dfs_entry_has_its_high_bits_in_one_byte);
    tcase_add_test(tests, dfs_reuses_a_gap_and_keeps_its_list_in_order);
    tcase_add_test(tests, dfs_lists_an_empty_file_after_one_that_starts_with_it);
    tcase_add_test(tests, watford_catalogue_takes_the_second_31_files);
    tcase_add_test(tests, a_file_of_aa_bytes_is_not_a_watford_catalogue);
    tcase_add_test(tests, mgt_file_has_an_entry_a_header_and_links);
    tcase_add_test(tests, mgt_disk_holds_795591_bytes);
    tcase_add_test(tests, mgt_disk_holds_80_files);
    tcase_add_test(tests, masterdos_keeps_its_name_and_its_longer_directory);
    tcase_add_test(tests, basic_is_tokenised_as_beebasm_does_it);
    tcase_add_test(tests, every_keyword_becomes_its_token);
    tcase_add_test(tests, basic_errors_are_at_their_lines);
    return "disk formats";
}
