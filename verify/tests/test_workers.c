/* tester_run(): workers take jobs from the queue, and divide them where their tests part. */
#include "base/extremes.h"
#include "base/host.h"
#include "verify/tests/test.h"
#include "verify/tests/test_queue.h"

#include <stdlib.h>

/* Less work than this takes no longer than starting threads for it. */
enum { CYCLES_BEFORE_THREADS = 1000 * 1000 };

/* Each thread has a few machines of its own. */
enum { DEFAULT_THREAD_LIMIT = 16 };

/* The limits on nesting in expressions assume this. */
enum { STACK_SIZE = 8 << 20 };

/* A chosen test. Its player is first, so that one leads to the other. */
struct test_entry {
    struct player player;
    struct test_result *result; /* from its end until it has been reported */
    bool needs_gallery; /* a picture has differed, so it must run again to leave the evidence */
};

struct test_worker {
    struct test_session *session;
    struct test_rig *rigs[2]; /* by whether the test is booted; NULL until needed */
    pthread_t thread;
};

struct test_session {
    struct tester *tester;
    const struct tester_options *options;
    bool is_serial; /* something depends on the order of the tests, or must see each one whole */
    struct test_entry *entries;
    struct player **players; /* the jobs' places */
    struct test_queue queue;

    /* The first worker is the calling thread. Only that one uses the rest of these. */
    struct test_worker *workers;
    size_t worker_count;
    size_t worker_limit;
    uint64_t cycles_done;
    struct near_misses near_misses;
};

static struct test_entry *entry_of(struct player *player)
{
    return (struct test_entry *)player;
}

static bool is_patched(const struct test *test, struct location location)
{
    for (size_t i = 0; i < test->piece_count; i++) {
        const struct test_bytes *piece = &test->pieces[i];
        if (piece->anchor.section == location.section &&
            location.offset - anchor_offset(piece->anchor) < piece->length) {
            return true;
        }
    }
    return false;
}

/* A line that the test has replaced has not run. */
static void cover_step(void *context, const struct machine_step *step)
{
    struct test_rig *rig = context;
    struct tester *tester = ((struct test_worker *)rig->options.context)->session->tester;
    struct location location = location_of_step(&rig->run.map, step);
    if (!location.line || step->is_interrupt || is_patched(rig->code.test, location)) {
        return;
    }
    size_t line = location.line - rig->program.lines.items;
    if (line < tester->program->lines.count) {
        tester->coverage.counts[line].runs++;
    }
}

static void *work(void *context);

/* Finding a line's number indexes its file, which threads must not do at once. */
static void index_sources(const struct sources *sources)
{
    VECTOR_EACH (source, sources->all) {
        sources_position(sources, (*source)->start);
    }
}

/* If the host refuses a thread, the others do its share. */
static void start_threads(struct test_session *session)
{
    if (!session->options->thread_limit) {
        session->worker_limit = earlier(session->worker_limit, host_processor_count());
    }
    index_sources(&session->tester->program->sources);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    for (size_t i = session->worker_count; i < session->worker_limit; i++) {
        struct test_worker *worker = &session->workers[session->worker_count];
        worker->session = session;
        session->worker_count += pthread_create(&worker->thread, &attributes, work, worker) == 0;
    }
    session->worker_limit = session->worker_count;
    pthread_attr_destroy(&attributes);
}

static void follow_run(void *context, struct run *run)
{
    struct test_worker *worker = context;
    struct test_session *session = worker->session;
    const struct test_listener *listener = &session->options->listener;
    if (listener->follow) {
        listener->follow(listener->context, run);
    }
    if (worker == session->workers && session->worker_count < session->worker_limit &&
        session->cycles_done + run_since(run, run->entry).cycle > CYCLES_BEFORE_THREADS) {
        start_threads(session);
    }
}

/* A rig that is for only one test has the gallery, so only the first worker may ask for one. */
static struct test_rig *create_rig(struct test_worker *worker, bool is_booted,
                                   const struct test *only_test)
{
    const struct test_session *session = worker->session;
    struct test_rig *rig = test_rig_create((struct rig_options){
        .origin = &session->tester->origins[is_booted].run,
        .is_for_booted_tests = is_booted,
        .gallery = only_test || session->is_serial ? session->options->gallery : NULL,
        .only_test = only_test,
        .follow = follow_run,
        .context = worker,
    });
    if (session->options->wants_coverage) {
        observers_add(&rig->run.observers, (struct observer){.context = rig, .step = cover_step});
    }
    return rig;
}

static void retire_rig(struct tester *tester, struct test_rig *rig)
{
    for (size_t i = 0; rig && i < tester->program->checks->actions.count; i++) {
        tester->is_reached[i] |= checker_has_reached(rig->run.checker, i);
    }
    test_rig_free(rig);
}

static void keep_result(struct player *player, struct test_rig *rig)
{
    struct test_entry *entry = entry_of(player);
    entry->result = memory_alloc(sizeof *entry->result);
    test_result_fill(entry->result, player, rig);
}

static void play_alone(struct test_session *session, struct player *player, struct test_rig *rig)
{
    player_play_alone(player, player->test, &session->options->limits, rig);
    struct test_entry *entry = entry_of(player);
    test_result_judge(player, rig);
    entry->needs_gallery = rig->run.failure.is_of_picture && !rig->options.gallery;
    if (!entry->needs_gallery) {
        keep_result(player, rig);
    }
}

static void play_on_new_rig(struct test_worker *worker, struct player *player)
{
    const struct test_listener *listener = &worker->session->options->listener;
    struct test_rig *rig = create_rig(worker, player->test->is_booted, player->test);
    if (listener->equip) {
        listener->equip(listener->context, player->test, &rig->run);
    }
    play_alone(worker->session, player, rig);
    if (listener->collect) {
        if (rig->run.end == RUN_UNFINISHED) {
            run_stop(&rig->run, RUN_ARRIVED);
        }
        listener->collect(listener->context, &rig->run);
    }
    retire_rig(worker->session->tester, rig);
}

static void mark_done(struct test_session *session, struct player *player)
{
    test_queue_mark_done(&session->queue, entry_of(player) - session->entries);
}

static void swap(struct player **a, struct player **b)
{
    struct player *kept = *a;
    *a = *b;
    *b = kept;
}

/* Its report is then just what it would have been had it shared nothing. */
static void play_again_alone(struct test_session *session, struct player **place)
{
    test_queue_add(&session->queue, (struct test_job){place, 1, NULL});
}

/* Takes each player to its next move. Those that end leave the job. */
static void walk_together(struct test_session *session, struct test_job *job, struct test_rig *rig)
{
    for (size_t i = job->count; i-- > 0;) {
        struct player *player = job->players[i];
        player_walk(player, rig);
        if (!player_has_ended(player)) {
            continue;
        }
        swap(&job->players[i], &job->players[--job->count]);
        test_result_judge(player, rig);
        if (player->state == PLAYER_AT_END) {
            keep_result(player, rig);
            mark_done(session, player);
        } else {
            failure_clear(&rig->run.failure);
            checker_go_on(rig->run.checker);
            play_again_alone(session, &job->players[job->count]);
        }
    }
}

/* Gathers those that move like the first at the start. Returns how many they are. */
static size_t gather_alike(struct player **players, size_t count)
{
    size_t alike_count = 1;
    for (size_t i = 1; i < count; i++) {
        if (players_move_alike(players[0], players[i])) {
            swap(&players[alike_count++], &players[i]);
        }
    }
    return alike_count;
}

/* The job keeps the smallest group, which is soon done, and leaves the others a snapshot. */
static void part(struct test_worker *worker, struct test_job *job, const struct test_rig *rig)
{
    VECTOR(struct test_job) groups = {0};
    size_t smallest = 0;
    size_t done = 0;
    do {
        size_t count = gather_alike(job->players + done, job->count - done);
        *VECTOR_ADD(groups) = (struct test_job){job->players + done, count, NULL};
        smallest = count < groups.items[smallest].count ? groups.count - 1 : smallest;
        done += count;
    } while (done < job->count);
    struct test_snapshot *snapshot = memory_alloc(sizeof *snapshot);
    snapshot->rig = test_rig_create(rig->options);
    test_rig_copy(snapshot->rig, rig);
    atomic_init(&snapshot->job_count, groups.count - 1);
    for (size_t i = groups.count; i-- > 0;) {
        groups.items[i].snapshot = snapshot;
        if (i != smallest) {
            test_queue_add(&worker->session->queue, groups.items[i]);
        }
    }
    job->players = groups.items[smallest].players;
    job->count = groups.items[smallest].count;
    free(groups.items);
}

static void start_together(struct test_snapshot *snapshot, struct test_rig *rig)
{
    if (!snapshot) {
        test_rig_restart(rig, NULL);
        return;
    }
    test_rig_copy(rig, snapshot->rig);
    if (atomic_fetch_sub(&snapshot->job_count, 1) == 1) {
        test_rig_free(snapshot->rig);
        free(snapshot);
    }
}

static void play_together(struct test_worker *worker, struct test_job job, struct test_rig *rig)
{
    start_together(job.snapshot, rig);
    walk_together(worker->session, &job, rig);
    while (job.count > 0) {
        if (gather_alike(job.players, job.count) < job.count) {
            part(worker, &job, rig);
        }
        if (!players_move(job.players, job.count, rig)) {
            break;
        }
        walk_together(worker->session, &job, rig);
    }
    for (size_t i = job.count; i-- > 0;) {
        play_again_alone(worker->session, &job.players[i]);
    }
}

static void do_job(struct test_worker *worker, struct test_job job)
{
    struct test_session *session = worker->session;
    struct player *first = job.players[0];
    struct test_rig **rig = &worker->rigs[first->test->is_booted];
    if (session->options->listener.equip) {
        play_on_new_rig(worker, first);
        mark_done(session, first);
        return;
    }
    *rig = *rig ? *rig : create_rig(worker, first->test->is_booted, NULL);
    if (job.count > 1 || job.snapshot) {
        play_together(worker, job, *rig);
    } else {
        play_alone(session, first, *rig);
        mark_done(session, first);
    }
}

static void *work(void *context)
{
    struct test_worker *worker = context;
    struct test_job job;
    while (test_queue_take(&worker->session->queue, EVERY_TEST, &job)) {
        do_job(worker, job);
    }
    return NULL;
}

/* The last is added first. Those that can share make one job, which takes the first one's turn. */
static void add_jobs(struct test_session *session)
{
    size_t count = session->tester->tests.count;
    size_t sharing_count = 0;
    for (size_t i = 0; i < count; i++) {
        struct player *player = &session->entries[i].player;
        player_start(player, session->tester->tests.items[i], &session->options->limits);
        if (!session->is_serial && player_can_share(player->test)) {
            session->players[sharing_count++] = player;
        }
    }
    struct player **free_place = session->players + sharing_count;
    for (size_t i = count; i-- > 0;) {
        struct player *player = &session->entries[i].player;
        if (session->is_serial || !player_can_share(player->test)) {
            *free_place = player;
            test_queue_add(&session->queue, (struct test_job){free_place++, 1, NULL});
        } else if (player == session->players[0]) {
            test_queue_add(&session->queue,
                           (struct test_job){session->players, sharing_count, NULL});
        }
    }
}

static void report(struct test_session *session, struct test_entry *entry)
{
    const struct test_listener *listener = &session->options->listener;
    if (entry->needs_gallery) {
        play_on_new_rig(session->workers, &entry->player);
    }
    gallery_end_test(session->options->gallery, entry->result->has_passed);
    VECTOR_EACH (miss, entry->result->near_misses.all) {
        near_misses_add(&session->near_misses, *miss);
    }
    session->cycles_done += entry->result->cycles;
    listener->report(listener->context, entry->player.test, entry->result);
    test_result_free(entry->result);
    free(entry->result);
    player_free(&entry->player);
}

static void prepare_results(struct tester *tester)
{
    const struct checks *checks = tester->program->checks;
    tester->is_reached = memory_alloc(checks->actions.count);
    VECTOR_EACH (action, checks->actions) {
        if (action_is_check(action) && action->kind != ACTION_EXPECT) {
            gallery_note(tester->options->gallery, action->text);
        }
    }
    if (tester->options->wants_coverage) {
        tally_start(&tester->coverage, &tester->origins[tester_has_tests(tester, true)].run.map);
    }
}

static void finish(struct test_session *session)
{
    for (size_t i = 0; i < session->worker_count; i++) {
        struct test_worker *worker = &session->workers[i];
        if (i > 0) {
            pthread_join(worker->thread, NULL);
        }
        retire_rig(session->tester, worker->rigs[0]);
        retire_rig(session->tester, worker->rigs[1]);
    }
    test_queue_free(&session->queue);
    free(session->near_misses.all.items);
    free(session->workers);
    free(session->players);
    free(session->entries);
}

void tester_run(struct tester *tester, struct diagnostics *diagnostics)
{
    const struct tester_options *options = tester->options;
    size_t count = tester->tests.count;
    struct test_session session = {
        .tester = tester,
        .options = options,
        .is_serial =
            options->wants_coverage || options->gallery->updates || options->listener.equip,
        .entries = memory_alloc_touched(count * sizeof *session.entries),
        .players = memory_alloc(count * sizeof(struct player *)),
        .worker_count = 1,
    };
    size_t thread_limit = options->thread_limit ? options->thread_limit : DEFAULT_THREAD_LIMIT;
    session.worker_limit = session.is_serial ? 1 : later(1, earlier(thread_limit, count));
    session.workers = memory_alloc(session.worker_limit * sizeof *session.workers);
    session.workers[0].session = &session;
    prepare_results(tester);
    test_queue_start(&session.queue, count);
    add_jobs(&session);
    for (size_t i = 0; i < count; i++) {
        struct test_job job;
        while (test_queue_take(&session.queue, i, &job)) {
            do_job(session.workers, job);
        }
        report(&session, &session.entries[i]);
    }
    near_misses_warn(&session.near_misses, diagnostics);
    finish(&session);
}
