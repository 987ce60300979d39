#include "sim/metal/semihosting.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

typedef enum {
    SYS_OPEN = 0x01,
    SYS_CLOSE,
    SYS_WRITEC,
    SYS_WRITE0,
    SYS_WRITE,
    SYS_READ,
    SYS_READC,
    SYS_ISERROR,
    SYS_ISTTY,
    SYS_SEEK,
    SYS_FLEN = 0x0c,
    SYS_REMOVE = 0x0e,
    SYS_RENAME,
    SYS_CLOCK,
    SYS_TIME,
    SYS_ERRNO = 0x13,
    SYS_GET_CMDLINE = 0x15,
    SYS_HEAPINFO,
    SYS_EXIT = 0x18,
    SYS_EXIT_EXTENDED = 0x20,
} Operation;

/* One call. Most take a block of words, to which r1 points. */
typedef struct {
    Semihosting *host;
    Memory *memory;
    Files *files;
    uint32_t parameter;
    uint32_t word[4];
} Request;

static char *name_at(const Request *request, uint32_t address, uint32_t length)
{
    const char *name = memory_readable(request->memory, address, length);
    return g_strndup(name ? name : "", name ? length : 0);
}

static int64_t open_file(const Request *request)
{
    /* The modes are fopen's r, w and a, each as itself, b, + and +b. */
    static const int creation[] = {0, O_CREAT | O_TRUNC, O_CREAT | O_APPEND};
    static const char features[] = "SHFB\3"; /* exit statuses, and a separate standard error */
    uint32_t kind = request->word[1] / 4;
    if (kind >= G_N_ELEMENTS(creation))
        return -EINVAL;
    g_autofree char *name = name_at(request, request->word[0], request->word[2]);
    if (strcmp(name, ":tt") == 0)
        return files_duplicate(request->files, (int)kind, 0);
    if (strcmp(name, ":semihosting-features") == 0)
        return files_open_bytes(request->files, features, strlen(features));
    int access = request->word[1] & 2 ? O_RDWR : kind ? O_WRONLY : O_RDONLY;
    return files_open(request->files, NULL, name, access | creation[kind], 0666);
}

/* Returns the number of bytes that were not moved. */
static int64_t transfer(const Request *request, bool write)
{
    int descriptor = (int)request->word[0];
    uint32_t size = request->word[2];
    const void *source = write ? memory_readable(request->memory, request->word[1], size) : NULL;
    void *destination = write ? NULL : memory_writable(request->memory, request->word[1], size);
    gssize count = source        ? files_write(request->files, descriptor, source, size)
                   : destination ? files_read(request->files, descriptor, destination, size)
                                 : -EFAULT;
    if (count < 0)
        request->host->last_error = (int)-count;
    return size - MAX(count, 0);
}

static int64_t write_console(const Request *request, bool whole_string)
{
    const char *text = whole_string ? memory_string(request->memory, request->parameter)
                                    : memory_readable(request->memory, request->parameter, 1);
    if (!text)
        return -EFAULT;
    return files_write(request->files, STDOUT_FILENO, text, whole_string ? strlen(text) : 1);
}

static int64_t read_console(const Request *request)
{
    uint8_t character;
    return files_read(request->files, STDIN_FILENO, &character, 1) == 1 ? character : -EIO;
}

static int64_t seek(const Request *request)
{
    off_t position = files_seek(request->files, (int)request->word[0], request->word[1], SEEK_SET);
    return MIN(position, 0);
}

static int64_t file_length(const Request *request)
{
    struct stat status;
    int problem = files_stat(request->files, (int)request->word[0], &status);
    return problem ? problem : status.st_size;
}

static int64_t remove_or_rename(const Request *request, bool renames)
{
    g_autofree char *name = name_at(request, request->word[0], request->word[1]);
    if (!renames)
        return files_remove(request->files, NULL, name, false);
    g_autofree char *new_name = name_at(request, request->word[2], request->word[3]);
    return files_rename(request->files, NULL, name, NULL, new_name);
}

/* newlib's start-up code splits the line at spaces, and knows both kinds of quote but no escape. */
static void append_argument(GString *line, const char *argument)
{
    const char *quote = *argument && !strpbrk(argument, " \"'") ? ""
                        : strchr(argument, '"')                 ? "'"
                                                                : "\"";
    g_string_append_printf(line, "%s%s%s%s", line->len ? " " : "", quote, argument, quote);
}

static int64_t get_command_line(const Request *request)
{
    Machine *machine = request->host->machine;
    g_autoptr(GString) line = g_string_new(NULL);
    append_argument(line, machine->options.name);
    for (char *const *argument = machine->options.arguments; argument && *argument; argument++)
        append_argument(line, *argument);
    uint32_t length = line->len;
    if (length >= request->word[1]) {
        machine_fail(machine,
                     "the program has room for a command line of %u bytes, and this one "
                     "needs %u; shorten the arguments",
                     request->word[1], length + 1);
        return -E2BIG;
    }
    bool written = memory_put(request->memory, request->word[0], line->str, length + 1) &&
                   memory_put(request->memory, request->parameter + 4, &length, sizeof length);
    return written ? 0 : -EFAULT;
}

/* A zero leaves the heap's bounds and the stack's limit to the program. */
static int64_t describe_heap(const Request *request)
{
    uint32_t bounds[] = {0, 0, request->host->stack_top, 0};
    return memory_put(request->memory, request->word[0], bounds, sizeof bounds) ? 0 : -EFAULT;
}

static int64_t exit_with(Machine *machine, uint32_t reason, uint32_t status)
{
    enum { RUN_TIME_ERROR = 0x20023, APPLICATION_EXIT = 0x20026 };
    if (reason == RUN_TIME_ERROR) /* what newlib's abort() reports */
        machine_kill(machine, SIGABRT, "SIGABRT raised");
    else
        machine_exit(machine, reason == APPLICATION_EXIT ? (int)status : 1);
    return 0;
}

static int64_t perform(const Request *request, Operation operation)
{
    Machine *machine = request->host->machine;
    int descriptor = (int)request->word[0];
    switch (operation) {
    case SYS_OPEN: return open_file(request);
    case SYS_CLOSE: return files_close(request->files, descriptor);
    case SYS_WRITEC: return write_console(request, false);
    case SYS_WRITE0: return write_console(request, true);
    case SYS_WRITE: return transfer(request, true);
    case SYS_READ: return transfer(request, false);
    case SYS_READC: return read_console(request);
    case SYS_ISERROR: return (int32_t)request->word[0] < 0;
    case SYS_ISTTY: return 0;
    case SYS_SEEK: return seek(request);
    case SYS_FLEN: return file_length(request);
    case SYS_REMOVE: return remove_or_rename(request, false);
    case SYS_RENAME: return remove_or_rename(request, true);
    case SYS_CLOCK: return (int64_t)(machine_clock(machine) / (NANOSECONDS / 100));
    case SYS_TIME: return (int64_t)(machine_clock(machine) / NANOSECONDS) + MACHINE_EPOCH;
    case SYS_ERRNO: return request->host->last_error;
    case SYS_GET_CMDLINE: return get_command_line(request);
    case SYS_HEAPINFO: return describe_heap(request);
    case SYS_EXIT: return exit_with(machine, request->parameter, 0);
    case SYS_EXIT_EXTENDED: return exit_with(machine, request->word[0], request->word[1]);
    }
    return -ENOSYS;
}

static bool is_call(const Machine *machine, Stop stop)
{
    enum { BKPT = 0xbeab, THUMB_SVC = 0xdfab, ARM_SVC = 0x0f123456 };
    bool thumb = machine->core->thumb;
    uint32_t code;
    if (stop.kind == STOP_BREAKPOINT)
        return thumb && machine_load(machine, stop.pc, 2, &code) && code == BKPT;
    if (stop.kind != STOP_SYSTEM_CALL || machine->architecture.profile == 'M')
        return false;
    return thumb ? machine_load(machine, stop.pc - 2, 2, &code) && code == THUMB_SVC
                 : machine_load(machine, stop.pc - 4, 4, &code) && (code & 0x0fffffff) == ARM_SVC;
}

bool semihosting_serve(Semihosting *host, Stop stop)
{
    Machine *machine = host->machine;
    uc_engine *cpu = machine->core->cpu;
    if (!is_call(machine, stop))
        return false;
    Request request = {host, &machine->memory, machine->files, cpu_get(cpu, 1), {0}};
    for (unsigned i = 0; i < G_N_ELEMENTS(request.word); i++)
        machine_load(machine, request.parameter + 4 * i, 4, &request.word[i]);

    int64_t result = perform(&request, cpu_get(cpu, 0));
    if (result < 0)
        host->last_error = (int)-result;
    cpu_set(cpu, 0, MAX(result, -1));
    if (stop.kind == STOP_BREAKPOINT)
        core_step_over(machine->core);
    return true;
}
