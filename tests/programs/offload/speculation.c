/* Loops at the edge of a mapping, and loops that signals interrupt. For Linux. */
#include "cases.h"

#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

enum { PAGE = 4096, PAGE_WORDS = PAGE / 4, LONGEST = 24 };

/* A page of ones, between two that cannot be touched. */
static void *lonely_page(void)
{
    char *pages = mmap(0, 3 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages + PAGE, PAGE, PROT_READ | PROT_WRITE);
    return memset(pages + PAGE, 1, PAGE);
}

APART uint32_t loop_to_zero(const uint8_t *text, int step)
{
    uint32_t hash = 0;
    for (; *text; text += step)
        hash = hash * 33 + *text;
    return hash;
}

APART int loop_find(const uint32_t *words, uint32_t wanted, int count)
{
    for (int i = 0; i < count; i++)
        if (SLOWLY(words[i]) == wanted)
            return i;
    return -1;
}

APART uint32_t loop_sum(const uint32_t *words, int count)
{
    uint32_t sum = 0;
    for (int i = 0; i < count; i++)
        sum = sum * 3 + words[i];
    return sum;
}

static void page_ends(void)
{
    uint8_t *bytes = lonely_page();
    uint32_t *end = (uint32_t *)bytes + PAGE_WORDS;
    bytes[0] = bytes[PAGE - 1] = 0;
    for (int length = 1; length <= LONGEST; length++) {
        note(loop_to_zero(bytes + PAGE - length, 1));
        note(loop_to_zero(bytes + length, -1));
        note(loop_find(end - length, SLOWLY(end[-1]), 1000));
        note(loop_sum(end - length, length));
    }
}

APART uint32_t loop_valid_pointers(uint32_t *const *pointers, const uint32_t *extra, int count)
{
    uint32_t sum = 0;
    for (int i = 0; i < count; i++) {
        if ((uintptr_t)pointers[i] % 4 == 0)
            sum += *pointers[i];
        if (sum == 12345)
            sum += *extra;
    }
    return sum;
}

typedef struct Link {
    const struct Link *next;
    uint32_t value;
} Link;

APART uint32_t loop_list(const Link *link)
{
    uint32_t sum = 0;
    for (; link; link = link->next)
        sum = sum * 3 + link->value;
    return sum;
}

static void guarded_loads(void)
{
    static uint32_t *pointers[LONGEST];
    static Link links[LONGEST];
    for (int i = 0; i < LONGEST; i++) {
        pointers[i] = random_word() % 2 ? arena + i : (uint32_t *)(random_word() | 1);
        links[i] = (Link){i ? links + i - 1 : 0, random_word()};
        note(loop_valid_pointers(pointers, 0, i + 1));
        note(loop_list(links + i));
    }
}

APART void loop_clip(uint8_t *bytes, uint8_t limit, int count)
{
    for (int i = 0; i < count; i++)
        if (bytes[i] > limit)
            bytes[i] = limit;
}

APART void loop_copy_string(char *to, const char *from)
{
    while ((*to++ = *from++)) {
    }
}

static void guarded_stores(void)
{
    static const char text[LONGEST] = "as long as it may be...";
    char *page = lonely_page();
    for (int length = 1; length <= LONGEST; length++) {
        loop_copy_string(page + PAGE - length, text + LONGEST - length);
        loop_copy_string((char *)arena + length, text + LONGEST - length);
        loop_clip((uint8_t *)MIDDLE + length, 128, length);
        note_arena();
    }
    mprotect(page, PAGE, PROT_READ);
    loop_clip((uint8_t *)page, 200, PAGE);
}

static void load_fault(void)
{
    note(loop_sum((uint32_t *)lonely_page() + PAGE_WORDS - LONGEST, LONGEST + 1));
}

static void store_fault(void)
{
    uint8_t *page = lonely_page();
    page[LONGEST] = 2;
    mprotect(page, PAGE, PROT_READ);
    loop_clip(page, 1, PAGE);
}

static sigjmp_buf recovery;

static void recover(int number)
{
    siglongjmp(recovery, number);
}

static void handled_fault(void)
{
    char *page = lonely_page();
    note(loop_sum(arena, LONGEST));
    signal(SIGSEGV, recover);
    if (sigsetjmp(recovery, 1) == 0)
        loop_copy_string((char *)arena, page + PAGE - LONGEST);
}

static volatile uint32_t alarms;

static void every_microseconds(int period, void (*handler)(int))
{
    signal(SIGALRM, handler);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, period}, {0, period}}, 0);
}

static void count_alarm(int number)
{
    alarms += number == SIGALRM;
}

/* It has other work and another exit, so it does not look like waiting. */
APART int loop_until_alarm(uint32_t *counts, uint32_t patience)
{
    for (uint32_t i = 0; i < patience; i++) {
        if (alarms)
            return 1;
        counts[i % 16]++;
    }
    return 0;
}

static void polling(void)
{
    static uint32_t counts[16];
    every_microseconds(100, count_alarm);
    note(loop_until_alarm(counts, 2000000000));
    every_microseconds(0, SIG_IGN);
}

static volatile uint32_t *volatile local_flag;
static volatile uint32_t mailbox, sequence, current, pair[2] = {1, 0};
static volatile uint32_t head, ring[8];

static void share_on_alarm(int number)
{
    if (local_flag)
        *local_flag = 1;
    mailbox = number;
    pair[current] = 0;
    pair[current ^= 1] = 1;
    sequence++;
    ring[head % 8] = head;
    head++;
    /* With a fixed length, every alarm may hit a loop between a load and its store. */
    for (volatile uint32_t wait = head % 5; wait > 0; wait--)
        ;
}

APART int loop_local_flag(int count)
{
    volatile uint32_t flag = 0;
    int seen = 0;
    local_flag = &flag;
    while (seen < count) {
        if (flag) {
            flag = 0;
            seen++;
        }
    }
    local_flag = 0;
    return seen;
}

APART uint32_t loop_mailbox(int count)
{
    uint32_t all = 0;
    while (count--) {
        all |= mailbox;
        mailbox = 0;
    }
    return all;
}

APART int loop_sequence(int count)
{
    int torn = 0;
    while (count--) {
        uint32_t before = sequence, value = pair[current];
        torn += (before == sequence) & (value != 1);
    }
    return torn;
}

APART int loop_ring(int count)
{
    int stale = 0;
    for (uint32_t tail = head; count--;) {
        if (tail != head) {
            stale += ring[tail % 8] != tail;
            tail++;
        }
    }
    return stale;
}

static void sharing(void)
{
    every_microseconds(7, share_on_alarm);
    note(loop_local_flag(3));
    note(loop_sequence(30000));
    note(loop_ring(30000));
    mailbox = 0;
    note(loop_mailbox(30000));
    every_microseconds(0, SIG_IGN);
}

static const uint32_t calibration[PAGE_WORDS] __attribute__((aligned(PAGE))) = {1};

APART uint32_t loop_calibrated(int count)
{
    uint32_t sum = 0;
    for (int i = 0; i < count; i++)
        sum += i * *(const volatile uint32_t *)calibration;
    return sum;
}

static void reprogrammed(void)
{
    mprotect((void *)calibration, PAGE, PROT_READ | PROT_WRITE);
    *(volatile uint32_t *)calibration = 3;
    note(loop_calibrated(100));
}

static uint32_t short_sum, mistakes;

static void sum_on_alarm(int number)
{
    count_alarm(number);
    mistakes += loop_sum(MIDDLE, LONGEST) != short_sum;
}

static void reentry(void)
{
    uint32_t long_sum = loop_sum(arena, ARENA_WORDS), wrong = 0;
    short_sum = loop_sum(MIDDLE, LONGEST);
    for (int period = 13; period < 23; period++) {
        every_microseconds(period, sum_on_alarm);
        for (uint32_t end = alarms + 3; alarms < end;)
            wrong += loop_sum(arena, ARENA_WORDS) != long_sum;
    }
    every_microseconds(0, SIG_IGN);
    note(wrong + mistakes);
}

/* The callee's frame is in use when it makes a system call, which only the core can. */
APART static uint32_t with_frame(uint32_t x)
{
    volatile uint32_t local[4] = {x, x + 1, x * x, ~x};
    if (x % 8 == 0)
        x += write(1, "", 0);
    return local[x % 4] + local[x / 4 % 4];
}

APART uint32_t loop_leaves_callee(const uint32_t *words, int count)
{
    uint32_t sum = 0;
    for (int i = 0; i < count; i++)
        sum = sum * 3 + with_frame(words[i]);
    return sum;
}

APART static void add_atomically(uint32_t *counter, uint32_t value)
{
    __atomic_fetch_add(counter, value, __ATOMIC_SEQ_CST);
}

APART void loop_rare_atomic(const uint32_t *words, uint32_t *counter, int count)
{
    for (int i = 0; i < count; i++)
        if (words[i] % 8 == 0)
            add_atomically(counter, i);
}

static void side_exits(void)
{
    arena[0] = 8; /* The first iteration leaves too. */
    note(loop_leaves_callee(arena, 100));
    loop_rare_atomic(arena, MIDDLE, 100);
}

const Case cases[] = {
    {"page-ends", page_ends},
    {"guarded-loads", guarded_loads},
    {"guarded-stores", guarded_stores},
    {"load-fault", load_fault},
    {"store-fault", store_fault},
    {"handled-fault", handled_fault},
    {"polling", polling},
    {"sharing", sharing},
    {"reprogrammed", reprogrammed},
    {"reentry", reentry},
    {"side-exits", side_exits},
    {0},
};
