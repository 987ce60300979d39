"""The configuration memory of an ECP5-45F, written from Trellis's notes on the bitstream format.

Usage: ecp5.py MEMORY BITSTREAM...

Loads the bitstreams in turn into the file MEMORY, which starts out blank if it is missing, and
prints how many frames each wrote. A wrong CRC or an unknown command is an error.
"""

import sys
from pathlib import Path

IDCODE = 0x41112043
FRAME_BYTES = 106
FRAMES = 9470
FRAMES_IN_COLUMN = 106
FIRST_COLUMNS = (0, 12, 30, 49, 68, 95)  # of the groups that an address's top bits select
RAM_WORD_BYTES = 9
PREAMBLE = bytes.fromhex("ffffbdb3")


def crc_of_byte(byte: int) -> int:
    crc = byte << 8
    for _ in range(8):
        crc = crc << 1 ^ (0x18005 if crc & 0x8000 else 0)
    return crc


CRC_TABLE = [crc_of_byte(byte) for byte in range(256)]


class Stream:
    """A bitstream's bytes, and the CRC of those that were taken."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.position = data.index(PREAMBLE) + len(PREAMBLE)
        self.crc = 0

    def take(self, count: int) -> bytes:
        taken = self.data[self.position : self.position + count]
        if len(taken) < count:
            raise ValueError("the bitstream ends early")
        self.position += count
        for byte in taken:
            self.crc = (self.crc << 8 & 0xFFFF) ^ CRC_TABLE[self.crc >> 8 ^ byte]
        return taken

    def word(self) -> int:
        return int.from_bytes(self.take(4))

    def command(self) -> tuple[int, int, int]:
        """The next command's code, flags and count. Padding is not part of the CRC."""
        while self.data[self.position] == 0xFF:
            self.position += 1
        code, flags, high, low = self.take(4)
        return code, flags, high << 8 | low

    def check_crc(self) -> None:
        self.take(2)
        if self.crc:
            raise ValueError(f"wrong CRC before byte {self.position}")


class Memory:
    """The frames in the order of a whole bitstream, and then the user code."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.erase()
        if path.exists():
            self.bits[:] = path.read_bytes()

    def erase(self) -> None:
        self.bits = bytearray(FRAMES * FRAME_BYTES + 4)

    def user_code(self) -> int:
        return int.from_bytes(self.bits[-4:])

    def save(self) -> None:
        self.path.write_bytes(self.bits)

    def write_frames(self, stream: Stream, first: int, count: int) -> None:
        if first + count > FRAMES:
            raise ValueError(f"there is no frame {first + count - 1}")
        for frame in range(first, first + count):
            self.bits[frame * FRAME_BYTES : (frame + 1) * FRAME_BYTES] = stream.take(FRAME_BYTES)
            stream.check_crc()
            stream.take(1)

    def load(self, data: bytes) -> int:
        """Returns the number of frames written."""
        stream = Stream(data)
        frame = written = 0
        while True:
            match stream.command():
                case 0x3B, _, _:
                    stream.crc = 0
                case 0xE2, _, _ if stream.word() == IDCODE:
                    pass
                case 0x22 | 0xF6, _, _:  # the control register; a block RAM's address
                    stream.word()
                case 0xB2, _, count:
                    stream.take(count * RAM_WORD_BYTES)
                    stream.check_crc()
                case 0x46, _, _:
                    frame = 0
                case 0xB4, _, _:
                    address = stream.word()
                    column = FIRST_COLUMNS[address >> 12] + (address >> 7 & 0x1F)
                    frame = FRAMES_IN_COLUMN * column + (address & 0x7F)
                case 0x82, 0x91, count:
                    self.write_frames(stream, frame, count)
                    frame += count
                    written += count
                case 0xC2, 0x80, _:
                    self.bits[-4:] = stream.take(4)
                    stream.check_crc()
                case 0x5E, _, _:
                    return written
                case code, _, _:
                    raise ValueError(f"command {code:02X} is unknown, or for another chip")


def main() -> None:
    memory = Memory(Path(sys.argv[1]))
    for name in sys.argv[2:]:
        print(memory.load(Path(name).read_bytes()))
    memory.save()


if __name__ == "__main__":
    main()
