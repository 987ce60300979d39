/* Exercises one part of the Linux interface, which the first argument chooses. */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

static void report(long result)
{
    printf("%s ", result < 0 ? strerrorname_np(errno) : "ok");
}

/* Each argument is a path after r or w. */
static void try_paths(char **paths)
{
    for (; *paths; paths++)
        report(open(*paths + 1, **paths == 'w' ? O_WRONLY | O_CREAT : O_RDONLY, 0666));
}

static void change_files(char **arguments)
{
    FILE *file = fopen("kept.txt", "a+");
    char line[32];
    fputs(arguments[0], file);
    rewind(file);
    printf("%s ", fgets(line, sizeof line, file));
    fclose(file);
    report(mkdir("folder", 0777));
    report(rename("kept.txt", "folder/moved.txt"));
    report(unlink("doomed.txt"));
    report(access("doomed.txt", F_OK));
    report(rmdir("folder"));
    struct stat status;
    report(stat("folder/moved.txt", &status));
    printf("%ld", (long)status.st_size);
    DIR *folder = opendir(".");
    for (struct dirent *entry; (entry = readdir(folder));)
        printf(" %s", entry->d_name);
}

static void reach_out(char **arguments)
{
    report(fork());
    report(execv("program", arguments));
    report(socket(AF_UNIX, SOCK_STREAM, 0));
}

static void use_memory(char **arguments)
{
    size_t size = strtoul(arguments[0], NULL, 0);
    char *block = malloc(size);
    char *neighbour = malloc(size);
    block[size - 1] = neighbour[0] = 7;
    block = realloc(block, 3 * size);
    long long wide = 1LL << 40;
    __sync_fetch_and_add(&wide, block[size - 1]);
    printf("%llx %d", wide, *(volatile char *)neighbour);
}

static void print_chance(char **arguments)
{
    for (volatile int i = atoi(arguments[0]); i > 0; i--) {
    }
    struct timespec now;
    unsigned number = 0;
    clock_gettime(CLOCK_REALTIME, &now);
    report(getrandom(&number, sizeof number, 0));
    printf("%ld.%09ld %x", (long)now.tv_sec, now.tv_nsec, number);
}

static int *page;
static sigjmp_buf escape;
static volatile int alarms;

static void on_fault(int signal, siginfo_t *information, void *context)
{
    if (information->si_addr != page)
        siglongjmp(escape, signal);
    printf("r2=%lu ", ((ucontext_t *)context)->uc_mcontext.arm_r2);
    mprotect(page, 4096, PROT_READ | PROT_WRITE);
}

static void on_alarm(int signal)
{
    volatile double disturbance = alarms++;
    disturbance *= signal;
}

static void handle_signals(char **arguments)
{
    page = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
    /* The fault is in the middle of an IT block, whose other instructions must each run once. */
    int after = 0;
    __asm__ volatile(".syntax unified; movs r2, #0; itttt eq; addeq r2, #1; streq r2, [%0];"
                     "addeq r2, #1; streq r2, [%1]"
                     :
                     : "r"(page), "r"(&after)
                     : "r2", "cc", "memory");
    printf("%d %d ", *page, after);
    if (sigsetjmp(escape, 1) == 0)
        *(volatile int *)arguments[0] = 0;

    signal(SIGALRM, on_alarm);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 20}, {0, 20}}, NULL);
    double sum = 0;
    for (int i = 0; i < 20000; i++)
        sum += i % 3 ? i : 0.5;
    printf("%.1f %d", sum, alarms > 10);
    fflush(stdout);
    abort();
}

static void run_generated_code(char **arguments)
{
    unsigned *code = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int (*function)(void) = (int (*)(void))code;
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
    code[0] = 0xe3a00001; /* mov r0, #1 */
    code[1] = 0xe12fff1e; /* bx lr */
    if (sigsetjmp(escape, 1) == 0)
        printf("ran too early: %d ", function());
    code[0] += atoi(arguments[0]);
    mprotect(code, 4096, PROT_READ | PROT_EXEC);
    printf("%d", function());
}

static void claim_accelerator(char **arguments)
{
    int device = open("/dev/binhls", O_RDWR);
    report(device);
    if (device < 0)
        return;
    report((long)mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_SHARED, device, 0));
    volatile unsigned *window = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, device, 0);
    printf("%u ", window[0]);
    signal(atoi(arguments[0]), on_alarm);
    printf("%u %u ", window[0], window[1]);
    signal(atoi(arguments[0]), SIG_DFL);
    printf("%u", window[0]);
}

int greet(int times, const char *text)
{
    while (times-- > 0)
        dprintf(STDOUT_FILENO, "%s", text);
    return 7;
}

const char greeting[] = "hi";

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(char **arguments);
    } parts[] = {
        {"paths", try_paths},         {"files", change_files},          {"outside", reach_out},
        {"memory", use_memory},       {"chance", print_chance},         {"signals", handle_signals},
        {"claim", claim_accelerator}, {"generate", run_generated_code},
    };
    for (size_t i = 0; argc > 1 && i < sizeof parts / sizeof *parts; i++)
        if (strcmp(argv[1], parts[i].name) == 0)
            parts[i].run(argv + 2);
    return 0;
}
