"""An ECP5-45F's JTAG port on loopback, for a real loader to talk to.

Usage: jtag_port.py MEMORY COMMAND...

Writes ./ulx3s-45f.ini, the built-in board with this port as its cable, and runs the command. What a
loader sends goes into the configuration memory of ecp5.py, and its instructions go to
./instructions. When the memory comes to equal a file N.setting, N goes to ./switches, where
tests/board/serve.cpp looks for it. Ends with the command's status.
"""

import fcntl
import select
import socket
import subprocess
import sys
from collections.abc import Callable
from configparser import ConfigParser
from pathlib import Path

from ecp5 import IDCODE, Memory

BOARD = Path(__file__).parents[2] / "netlists/boards/ulx3s-45f.ini"
HOST = "127.0.0.1"

READ_ID, READ_USER_CODE, READ_STATUS, ERASE, BURST = 0xE0, 0xC0, 0x3C, 0x0E, 0x7A
ENABLE, DISABLE = 0xC6, 0x26
STATUS_DONE, STATUS_ENABLED = 1 << 8, 1 << 9

# IEEE 1149.1: the next state, with TMS low and high.
NEXT_STATE = {
    "reset": ("idle", "reset"),
    "idle": ("idle", "select DR"),
    "select DR": ("capture DR", "select IR"),
    "select IR": ("capture IR", "reset"),
} | {
    f"{state} {register}": (low.format(register), high.format(register))
    for register in ("DR", "IR")
    for state, low, high in (
        ("capture", "shift {}", "exit1 {}"),
        ("shift", "shift {}", "exit1 {}"),
        ("exit1", "pause {}", "update {}"),
        ("pause", "pause {}", "exit2 {}"),
        ("exit2", "shift {}", "update {}"),
        ("update", "idle", "select DR"),
    )
}


class Port:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.state = "reset"
        self.instruction = READ_ID
        self.instructions: list[int] = []
        self.is_enabled = False
        self.register, self.width = 0, 1
        self.burst: list[str] = []  # binary digits, in the order of their arrival

    def capture(self) -> tuple[int, int]:
        user_code = self.memory.user_code()
        status = STATUS_ENABLED * self.is_enabled | STATUS_DONE * (user_code != 0)
        words = {READ_ID: IDCODE, READ_USER_CODE: user_code, READ_STATUS: status}
        return (words[self.instruction], 32) if self.instruction in words else (0, 8)

    def obey(self, instruction: int) -> None:
        digits = "".join(self.burst)
        if digits:
            self.memory.load(int(digits, 2).to_bytes(len(digits) // 8))
            self.burst.clear()
            for known in Path().glob("*.setting"):
                if known.read_bytes() == self.memory.bits:
                    Path("switches").write_text(known.stem)
        self.instruction = instruction
        self.instructions.append(instruction)
        if instruction == ERASE:
            self.memory.erase()
        if instruction in (ENABLE, DISABLE):
            self.is_enabled = instruction == ENABLE

    def is_bursting(self) -> bool:
        return self.state == "shift DR" and self.instruction == BURST

    def clock(self, tms: int, tdi: int) -> None:
        if self.is_bursting():
            self.burst.append(str(tdi))
        elif self.state.startswith("shift"):
            self.register = self.register >> 1 | tdi << self.width - 1
        self.state = NEXT_STATE[self.state][tms]
        match self.state:
            case "reset":
                self.instruction = READ_ID
            case "capture IR":
                self.register, self.width = 1, 8
            case "capture DR":
                self.register, self.width = self.capture()
            case "update IR":
                self.obey(self.register)

    def shift(self, count: int, tms: int, tdi: int) -> int:
        """Many clocks at once, the lowest bits first. Returns TDO."""
        if self.is_bursting() and not tms:
            self.burst.append(f"{tdi:0{count}b}"[::-1][:count])
            return 0
        tdo = 0
        for bit in range(count):
            tdo |= (self.register & 1) << bit
            self.clock(tms >> bit & 1, tdi >> bit & 1)
        return tdo


def serve_bitbang(port: Port, connection: socket.socket) -> None:
    """OpenOCD's remote_bitbang: a digit sets TCK, TMS and TDI, and R reads TDO."""
    pins = 0
    while requests := connection.recv(1 << 16):
        for request in requests.decode():
            if request == "R":
                connection.sendall(b"%d" % (port.register & 1))
            elif request.isdigit():
                if int(request) & ~pins & 4:
                    port.clock(int(request) >> 1 & 1, int(request) & 1)
                pins = int(request)


def serve_xvc(port: Port, connection: socket.socket) -> None:
    """Xilinx's virtual cable, which openFPGALoader speaks."""

    def read(count: int) -> bytes:
        # The loader sends a request in two parts, and the second waits for the first's ACK.
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        return connection.recv(count, socket.MSG_WAITALL)

    while word := read(6):
        if word == b"getinf":
            read(2)
            connection.sendall(b"xvcServer_v1.0:4096\n")
        elif word == b"settck":
            connection.sendall(read(5)[1:])
        else:
            count = int.from_bytes(read(4), "little")
            size = (count + 7) // 8
            tms, tdi = (int.from_bytes(read(size), "little") for _ in range(2))
            connection.sendall(port.shift(count, tms, tdi).to_bytes(size, "little"))


def write_board(bitbang: socket.socket, xvc: socket.socket) -> None:
    board = ConfigParser()
    board.read(BOARD)
    board["loader"] = {
        "openocd": f"-c 'adapter driver remote_bitbang; remote_bitbang host {HOST}; "
        f"remote_bitbang port {bitbang.getsockname()[1]}' -f fpga/lattice_ecp5.cfg",
        "openfpgaloader": f"-c xvc-client --ip {HOST} --port {xvc.getsockname()[1]}",
    }
    with Path(BOARD.name).open("w") as file:
        board.write(file)


def main() -> int:
    port = Port(Memory(Path(sys.argv[1])))
    servers: dict[socket.socket, Callable[[Port, socket.socket], None]] = {
        socket.create_server((HOST, 0)): serve for serve in (serve_bitbang, serve_xvc)
    }
    write_board(*servers)
    with subprocess.Popen(sys.argv[2:]) as command:
        while command.poll() is None:
            for server in select.select(list(servers), [], [], 0.05)[0]:
                # A loader may end before all that it sent is obeyed, so the board has to wait.
                with server.accept()[0] as connection, Path("loading").open("w") as lock:
                    fcntl.flock(lock, fcntl.LOCK_EX)
                    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    servers[server](port, connection)
    port.memory.save()
    Path("instructions").write_text(" ".join(f"{code:02X}" for code in port.instructions) + "\n")
    return command.returncode


if __name__ == "__main__":
    sys.exit(main())
