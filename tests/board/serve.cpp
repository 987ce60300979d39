// Puts a Verilated board design on a pseudo-terminal, and runs a command beside it.
//
// Usage: serve [NAME=NUMBER...] -- COMMAND...
//
//   clocks=N       clock cycles in one bit; by default 4
//   errors=N       of every 10,000 bytes, in both directions, N are garbled, lost or doubled
//   seed=N         for those errors
//   silent=N       the line is dead after the host's first N bytes
//   reset=N        the board is reset then
//   unplug=N       the port disappears then
//
// The port is ./tty. The switches are the hexadecimal number in ./switches, or 0, once no
// lock is on ./loading. It ends with the command's status, and leaves the number of errors that it
// made in ./errors.
#include "Vboard.h"

#include <fcntl.h>
#include <fstream>
#include <map>
#include <poll.h>
#include <pty.h>
#include <random>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

#include "sim/board/protocol.h"

namespace
{

std::map<std::string, unsigned long> settings = {{"clocks", 4}, {"errors", 0}, {"seed", 1},
                                                 {"silent", 0}, {"reset", 0},  {"unplug", 0}};

// The wire between the two sides, which may be a bad one.
struct Wire {
    std::mt19937 random{settings["seed"]};
    unsigned errors = 0;

    std::string carry(char byte)
    {
        if (random() % 10000 >= settings["errors"])
            return {byte};
        errors++;
        const std::string outcomes[] = {
            {static_cast<char>(byte ^ 1 << random() % 8)}, {}, {byte, byte}, {LINK_FLAG, byte}};
        return outcomes[random() % std::size(outcomes)];
    }
};

struct Bench {
    VerilatedContext context;
    Vboard board{&context};
    const unsigned long clocks = settings["clocks"];
    unsigned long since_start_bit = 0; // of the byte that the board is sending
    unsigned char shifted = 0;
    std::string output;

    void tick()
    {
        board.clk_i = 0;
        board.eval();
        board.clk_i = 1;
        board.eval();
    }

    void reset()
    {
        context.assertOn(false);
        board.uart_rx_i = board.rst_i = 1;
        for (int cycle = 0; cycle < 4; cycle++)
            tick();
        board.rst_i = 0;
        context.assertOn(true);
    }

    void listen()
    {
        if (since_start_bit == 0 && board.uart_tx_o)
            return;
        if (since_start_bit++ % clocks != clocks / 2)
            return;
        if (since_start_bit <= 9 * clocks) {
            shifted = shifted >> 1 | board.uart_tx_o << 7;
        } else {
            output += static_cast<char>(shifted);
            since_start_bit = 0;
        }
    }

    void send_bit(bool level)
    {
        board.uart_rx_i = level;
        for (unsigned long cycle = 0; cycle < clocks; cycle++) {
            tick();
            listen();
        }
    }

    void send(unsigned char byte)
    {
        for (unsigned bit = 0; bit < 10; bit++)
            send_bit((0x200 | byte << 1) >> bit & 1);
    }

    // Time stands still after that, which spares the processor.
    void run_until_reply()
    {
        for (unsigned long quiet = 0; quiet < LINK_EVENT_WAIT + 1000; quiet += clocks) {
            size_t before = output.size();
            send_bit(true);
            if (output.size() == before)
                continue;
            if (before > 0 && output.back() == LINK_FLAG && output[before - 1] != LINK_FLAG)
                return;
            quiet = 0;
        }
    }
};

struct Server {
    Bench bench;
    Wire wire;
    int port = -1;
    unsigned long received = 0;

    bool has_passed(const char *setting) const
    {
        return settings[setting] && received >= settings[setting];
    }

    void serve(const std::string &input)
    {
        if (int loading = open("loading", O_RDONLY); loading >= 0) {
            flock(loading, LOCK_SH);
            close(loading);
        }
        unsigned long switches = 0;
        std::ifstream("switches") >> std::hex >> switches;
        bench.board.switches_i = switches;
        for (char byte : input) {
            if (++received == settings["reset"])
                bench.reset();
            for (char carried : wire.carry(byte))
                bench.send(carried);
        }
        bench.run_until_reply();

        std::string reply;
        for (char byte : std::exchange(bench.output, {}))
            reply += wire.carry(byte);
        if (has_passed("unplug"))
            close(std::exchange(port, -1));
        else if (!has_passed("silent") && write(port, reply.data(), reply.size()) < 0)
            perror("serve");
    }
};

char **parse(char **argument)
{
    for (; *argument && std::string(*argument) != "--"; argument++) {
        std::string text = *argument;
        size_t equals = text.find('=');
        settings.at(text.substr(0, equals)) = std::stoul(text.substr(equals + 1));
    }
    return argument + 1;
}

} // namespace

int main(int, char **argv)
{
    char **command = parse(argv + 1);
    Server server;
    server.bench.reset();

    // This keeps the host's side open too, so that the host may close it for a while.
    int host_side = -1;
    unlink("tty");
    if (openpty(&server.port, &host_side, nullptr, nullptr, nullptr) != 0 ||
        symlink(ttyname(host_side), "tty") != 0) {
        perror("serve");
        return 99;
    }
    fcntl(server.port, F_SETFD, FD_CLOEXEC);
    fcntl(host_side, F_SETFD, FD_CLOEXEC);

    pid_t child = fork();
    if (child == 0) {
        execvp(command[0], command);
        perror(command[0]);
        _exit(99);
    }
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        char input[4096];
        pollfd watched = {server.port, POLLIN, 0};
        ssize_t count = poll(&watched, 1, 20) > 0 ? read(server.port, input, sizeof input) : 0;
        if (count > 0)
            server.serve({input, static_cast<size_t>(count)});
    }
    unlink("tty");
    std::ofstream("errors") << server.wire.errors << '\n';
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
