/*
 * Expected values are from the data sheet; times are from jsbeeb 1.13.1, and what only an eager
 * drive does is from SimCoupe 1.2.16.
 */
#include "sim/chips/wd1772.h"
#include "tests/support/support.h"

enum { BUSY = 0x01, DRQ = 0x02, LOST_DATA = 0x04, TRACK_0 = 0x04, NOT_FOUND = 0x10, FLAGS = 0x1F };
enum { TURN_CYCLES = 400000, BYTE_CYCLES = 128 };

struct drive_bench {
    struct disk_image disk;
    struct wd1772 fdc;
    uint64_t now;
};

/* Each sector starts with its side, track and number. */
static struct drive_bench *open_bench(enum disk_format format)
{
    struct drive_bench *bench = test_alloc(sizeof *bench);
    struct disk_image *disk = &bench->disk;
    disk_image_create(disk, format);
    for (int i = 0; i < disk->sides * disk->tracks * disk->sectors_per_track; i++) {
        uint8_t place[] = {i % 2, i / 2 % DISK_TRACKS, i / 2 / DISK_TRACKS + disk->first_sector};
        memcpy(disk_image_sector_to_write(disk, place[0], place[1], place[2]), place, sizeof place);
    }
    bool is_sam = format == DISK_MGT;
    wd1772_init(&bench->fdc, disk,
                (struct wd1772_timing){2000000, BYTE_CYCLES, .is_eager = is_sam});
    bench->fdc.is_double_density = is_sam;
    return bench;
}

static void close_bench(struct drive_bench *bench)
{
    wd1772_free(&bench->fdc);
    disk_image_free(&bench->disk);
}

static uint8_t get(struct drive_bench *bench, enum wd1772_register reg)
{
    return wd1772_read(&bench->fdc, reg, bench->now);
}

static void set(struct drive_bench *bench, enum wd1772_register reg, uint8_t value)
{
    wd1772_write(&bench->fdc, reg, value, bench->now);
}

static void next_event(struct drive_bench *bench)
{
    ck_assert_uint_ne(bench->fdc.next_event, WD1772_NEVER);
    bench->now = bench->fdc.next_event;
    wd1772_update(&bench->fdc, bench->now);
}

/* Serves DRQ until INTRQ, reading into `bytes` or writing from it, and returns the count. */
static size_t command(struct drive_bench *bench, uint8_t code, uint8_t *bytes)
{
    size_t count = 0;
    set(bench, WD1772_COMMAND, code);
    while (!bench->fdc.intrq) {
        next_event(bench);
        if (bench->fdc.drq && bytes && (code & 0xE0) == 0xA0) {
            set(bench, WD1772_DATA, bytes[count++]);
        } else if (bench->fdc.drq && bytes) {
            bytes[count++] = get(bench, WD1772_DATA);
        }
    }
    return count;
}

static void wait_for_drq(struct drive_bench *bench)
{
    while (!bench->fdc.drq) {
        next_event(bench);
    }
}

static void seek(struct drive_bench *bench, uint8_t track, uint8_t sector)
{
    set(bench, WD1772_DATA, track);
    command(bench, 0x18, NULL);
    set(bench, WD1772_SECTOR, sector);
}

START_TEST(a_sector_comes_a_byte_at_a_time_then_intrq)
{
    struct drive_bench *bench = open_bench(DISK_DSD);
    uint8_t bytes[DFS_SECTOR_SIZE];
    bench->fdc.side = 1;
    seek(bench, 7, 0);

    ck_assert_uint_eq(command(bench, 0x80, bytes), DFS_SECTOR_SIZE);

    ck_assert_mem_eq(bytes, "\1\7\0", 3);
    ck_assert_int_eq(get(bench, WD1772_STATUS) & FLAGS, 0);
    ck_assert(!bench->fdc.intrq);
    close_bench(bench);
}
END_TEST

START_TEST(the_motor_spins_up_and_a_sector_comes_in_its_turn)
{
    struct drive_bench *bench = open_bench(DISK_DSD);
    bench->now = 1418026;
    command(bench, 0x00, NULL);
    ck_assert_uint_eq(bench->now, 3600192);

    set(bench, WD1772_SECTOR, 0);
    set(bench, WD1772_COMMAND, 0x80);
    wait_for_drq(bench);
    ck_assert_uint_eq(bench->now % TURN_CYCLES, 48 * BYTE_CYCLES);
    close_bench(bench);
}
END_TEST

START_TEST(a_multiple_read_goes_on_until_a_sector_is_not_found)
{
    struct drive_bench *bench = open_bench(DISK_DSD);
    uint8_t bytes[2 * DFS_SECTOR_SIZE];
    seek(bench, 3, 8);

    ck_assert_uint_eq(command(bench, 0x90, bytes), sizeof bytes);

    ck_assert_mem_eq(bytes + DFS_SECTOR_SIZE, "\0\3\11", 3);
    ck_assert_int_eq(get(bench, WD1772_STATUS) & FLAGS, NOT_FOUND);
    close_bench(bench);
}
END_TEST

START_TEST(bytes_that_nobody_takes_are_lost)
{
    struct drive_bench *bench = open_bench(_i ? DISK_MGT : DISK_DSD);
    seek(bench, 3, 1);
    command(bench, 0x80, NULL);
    ck_assert_int_eq(get(bench, WD1772_STATUS) & FLAGS, LOST_DATA);
    close_bench(bench);
}
END_TEST

START_TEST(a_write_reaches_copies_but_not_the_original_disk)
{
    struct drive_bench *bench = open_bench(DISK_MGT);
    uint8_t bytes[MGT_SECTOR_SIZE] = {[0] = 0xAA, [511] = 0xBB};
    struct wd1772 copy;
    wd1772_init(&copy, &bench->disk, bench->fdc.timing);
    seek(bench, 9, 10);

    ck_assert_uint_eq(command(bench, 0xA0, bytes), sizeof bytes);
    state_copy(wd1772_visit, &copy, &bench->fdc);

    ck_assert_mem_eq(disk_image_sector(wd1772_disk(&copy), 0, 9, 10), bytes, sizeof bytes);
    ck_assert_mem_eq(disk_image_sector(&bench->disk, 0, 9, 10), "\0\11\12", 3);
    wd1772_free(&copy);
    close_bench(bench);
}
END_TEST

START_TEST(loading_an_earlier_state_undoes_a_write)
{
    struct drive_bench *bench = open_bench(DISK_MGT);
    uint8_t bytes[MGT_SECTOR_SIZE] = {0xAA};
    struct wd1772 earlier;
    wd1772_init(&earlier, &bench->disk, bench->fdc.timing);
    seek(bench, 9, 10);
    ck_assert_uint_eq(command(bench, 0xA0, bytes), sizeof bytes);

    state_copy(wd1772_visit, &bench->fdc, &earlier);

    ck_assert_mem_eq(disk_image_sector(wd1772_disk(&bench->fdc), 0, 9, 10), "\0\11\12", 3);
    const struct disk_image *again = wd1772_disk_to_write(&bench->fdc);
    ck_assert_mem_eq(disk_image_sector(again, 0, 9, 10), "\0\11\12", 3);
    close_bench(bench);
}
END_TEST

START_TEST(read_address_gives_each_id_with_its_crc)
{
    struct drive_bench *bench = open_bench(DISK_MGT);
    uint8_t id[6];

    ck_assert_uint_eq(command(bench, 0xC0, id), sizeof id);
    ck_assert_mem_eq(id, "\0\0\1\2\xCA\x6F", 6); /* as on every PC disk */
    command(bench, 0xC0, id);
    ck_assert_mem_eq(id, "\0\0\2\2\x9F\x3C", 6);
    ck_assert_int_eq(get(bench, WD1772_SECTOR), 0);
    close_bench(bench);
}
END_TEST

START_TEST(a_step_without_update_leaves_the_head_off_its_track)
{
    struct drive_bench *bench = open_bench(DISK_MGT);
    command(bench, 0x58, NULL);
    command(bench, 0x28, NULL);
    ck_assert_int_eq(get(bench, WD1772_TRACK), 1);

    command(bench, 0x80, NULL);
    ck_assert_int_eq(get(bench, WD1772_STATUS) & FLAGS, NOT_FOUND);

    command(bench, 0x08, NULL);
    ck_assert_int_eq(get(bench, WD1772_STATUS) & (BUSY | TRACK_0), TRACK_0);
    close_bench(bench);
}
END_TEST

START_TEST(the_wrong_density_finds_nothing)
{
    struct drive_bench *bench = open_bench(DISK_DSD);
    bench->fdc.is_double_density = true;
    command(bench, 0x80, NULL);
    ck_assert_int_eq(get(bench, WD1772_STATUS) & FLAGS, NOT_FOUND);
    close_bench(bench);
}
END_TEST

START_TEST(force_interrupt_ends_a_read)
{
    struct drive_bench *bench = open_bench(DISK_DSD);
    set(bench, WD1772_COMMAND, 0x80);
    wait_for_drq(bench);
    ck_assert_int_eq(get(bench, WD1772_STATUS) & FLAGS, BUSY | DRQ);

    set(bench, WD1772_COMMAND, 0xD0);

    ck_assert(get(bench, WD1772_STATUS) & BUSY);
    bench->now += BYTE_CYCLES / 2;
    wd1772_update(&bench->fdc, bench->now);
    ck_assert(!bench->fdc.intrq);
    ck_assert_int_eq(get(bench, WD1772_STATUS) & FLAGS, 0);
    close_bench(bench);
}
END_TEST

START_TEST(force_interrupt_gives_an_eager_drive_the_status_of_a_head_move)
{
    struct drive_bench *bench = open_bench(DISK_MGT);
    bench->now = TURN_CYCLES / 2; /* clear of the index pulse */
    set(bench, WD1772_COMMAND, 0x80);
    wait_for_drq(bench);

    set(bench, WD1772_COMMAND, 0xD0);

    ck_assert_int_eq(get(bench, WD1772_STATUS), 0xA4);
    close_bench(bench);
}
END_TEST

START_TEST(a_read_with_no_disk_never_ends)
{
    struct drive_bench *bench = open_bench(DISK_MGT);
    wd1772_init(&bench->fdc, NULL, bench->fdc.timing);
    set(bench, WD1772_COMMAND, 0x80);
    bench->now = 100 * TURN_CYCLES;
    ck_assert_int_eq(get(bench, WD1772_STATUS), 0x81);
    close_bench(bench);
}
END_TEST

START_TEST(track_and_sector_cannot_be_written_while_busy)
{
    struct drive_bench *bench = open_bench(DISK_MGT);
    seek(bench, 3, 2);
    set(bench, WD1772_COMMAND, 0x80);

    set(bench, WD1772_TRACK, 9);
    set(bench, WD1772_SECTOR, 9);

    ck_assert_int_eq(get(bench, WD1772_TRACK), 3);
    ck_assert_int_eq(get(bench, WD1772_SECTOR), 2);
    close_bench(bench);
}
END_TEST

START_TEST(each_index_pulse_can_interrupt_until_the_next_command)
{
    struct drive_bench *bench = open_bench(DISK_DSD);
    command(bench, 0x08, NULL);
    set(bench, WD1772_COMMAND, 0xD4);
    for (uint64_t turn = 1; turn <= 3; turn++) {
        ck_assert(!bench->fdc.intrq);
        next_event(bench);
        ck_assert(bench->fdc.intrq);
        ck_assert_uint_eq(bench->now / TURN_CYCLES, turn);
        get(bench, WD1772_STATUS);
    }
    set(bench, WD1772_COMMAND, 0xD0);
    ck_assert_uint_eq(bench->fdc.next_event, WD1772_NEVER);
    close_bench(bench);
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_test(tests, a_sector_comes_a_byte_at_a_time_then_intrq);
    tcase_add_test(tests, the_motor_spins_up_and_a_sector_comes_in_its_turn);
    tcase_add_test(tests, a_multiple_read_goes_on_until_a_sector_is_not_found);
    tcase_add_loop_test(tests, bytes_that_nobody_takes_are_lost, 0, 2);
    tcase_add_test(tests, a_write_reaches_copies_but_not_the_original_disk);
    tcase_add_test(tests, loading_an_earlier_state_undoes_a_write);
    tcase_add_test(tests, read_address_gives_each_id_with_its_crc);
    tcase_add_test(tests, a_step_without_update_leaves_the_head_off_its_track);
    tcase_add_test(tests, the_wrong_density_finds_nothing);
    tcase_add_test(tests, force_interrupt_ends_a_read);
    tcase_add_test(tests, force_interrupt_gives_an_eager_drive_the_status_of_a_head_move);
    tcase_add_test(tests, a_read_with_no_disk_never_ends);
    tcase_add_test(tests, track_and_sector_cannot_be_written_while_busy);
    tcase_add_test(tests, each_index_pulse_can_interrupt_until_the_next_command);
    return "wd1772";
}
