"""Runs an exported IP against cocotbext-axi, with random stalls on all ten channels."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge
from cocotbext.axi import AxiBus, AxiLiteBus, AxiLiteMaster, AxiResp, AxiSlave

REGISTERS = {
    words[1].removeprefix("ACCELERATOR_"): int(words[2], 0)
    for words in map(str.split, Path("software/accelerator.h").read_text().splitlines())
    if words[:1] == ["#define"]
}
PAGE_BYTES = 4096
# The RAM and ROM of the default platform.
MEMORY = [range(0x09000000), range(0x20000000, 0x21000000)]
test = cocotb.test(timeout_time=30_000, timeout_unit="step")


@dataclass
class Offload:
    region: int
    edges: int
    sp: int
    status: int
    before: dict[int, int]  # bytes, by their address
    stored: dict[int, int]


def read_offloads() -> Iterator[Offload]:
    before: dict[int, int] = {}
    stored: dict[int, int] = {}
    for line in Path("test/offloads.txt").read_text().splitlines():
        kind, *fields = line.split()
        a, b, c, d = (int(field, 16) for field in fields)
        if kind == "run":
            yield Offload(a, b, c, d, before, stored)
            before, stored = {}, {}
            continue
        for lane in range(4):
            before[a + lane] = b >> 8 * lane & 0xFF
            if d >> lane & 1:
                stored[a + lane] = c >> 8 * lane & 0xFF


OFFLOADS = list(read_offloads())


class Memory:
    """What the AXI slave serves. It answers an exception with SLVERR."""

    def __init__(self) -> None:
        self.before: dict[int, int] = {}
        self.stored: dict[int, int] = {}
        self.fails = ""

    async def read(self, address: int, length: int) -> bytes:
        if self.fails == "read":
            raise OSError
        span = range(address, address + length)
        return bytes(self.stored.get(at, self.before.get(at, 0xA5)) for at in span)

    async def write(self, address: int, data: bytes) -> None:
        if self.fails == "write":
            raise OSError
        self.stored.update(enumerate(data, address))


def stalls() -> Iterator[bool]:
    while True:
        share = random.choice([0.0, 0.3, 0.7])
        yield from (random.random() < share for _ in range(30))


class System:
    def __init__(self, ip: Any) -> None:
        self.ip = ip
        self.memory = Memory()
        self.bursts: list[range] = []
        reset = {"reset": ip.aresetn, "reset_active_level": False}
        # A search that ignores case would find Verilator's inner copies of the ports.
        registers = AxiLiteBus.from_prefix(ip, "s_axi", case_insensitive=False)
        memory = AxiBus.from_prefix(ip, "m_axi", case_insensitive=False)
        self.core = AxiLiteMaster(registers, ip.aclk, **reset)
        port = AxiSlave(memory, ip.aclk, target=self.memory, **reset)
        for side in self.core, port:
            writes, reads = side.write_if, side.read_if
            for channel in writes.aw_channel, writes.w_channel, writes.b_channel:
                channel.set_pause_generator(stalls())
            for channel in reads.ar_channel, reads.r_channel:
                channel.set_pause_generator(stalls())

    async def start(self) -> "System":
        self.ip.aresetn.value = 0
        cocotb.start_soon(Clock(self.ip.aclk, 2).start())
        await ClockCycles(self.ip.aclk, 4)
        self.ip.aresetn.value = 1
        cocotb.start_soon(self.watch_bursts("m_axi_ar"))
        cocotb.start_soon(self.watch_bursts("m_axi_aw"))
        return self

    async def watch_bursts(self, channel: str) -> None:
        names = "valid", "ready", "addr", "len", "size"
        valid, ready, address, length, size = (getattr(self.ip, channel + name) for name in names)
        while True:
            await RisingEdge(self.ip.aclk)
            if valid.value and ready.value:
                start = int(address.value)
                burst = range(start, start + (int(length.value) + 1 << int(size.value)))
                assert burst[0] // PAGE_BYTES == burst[-1] // PAGE_BYTES
                assert any(burst[0] in each and burst[-1] in each for each in MEMORY)
                self.bursts.append(burst)

    async def run(self, offload: Offload) -> int:
        self.memory.before, self.memory.stored = offload.before, {}
        assert await self.core.read_dword(REGISTERS["CLAIM"]) == REGISTERS["IDENTITY"]
        await self.core.write_dword(REGISTERS["EDGES"] + 4 * offload.region, offload.edges)
        await self.core.write_dword(REGISTERS["START"] + 4 * offload.region, offload.sp)
        status = 0
        while not status:
            status = await self.core.read_dword(REGISTERS["STATUS"])
        return status

    async def replay(self, offload: Offload) -> None:
        assert await self.run(offload) == offload.status
        assert self.memory.stored == offload.stored


@test
async def offloads_store_their_bytes_and_no_others(ip: Any) -> None:
    system = await System(ip).start()
    for offload in OFFLOADS:
        await system.replay(offload)
    assert all(len(burst) > 4 for burst in system.bursts)
    page_ends = {burst.stop for burst in system.bursts if burst.stop % PAGE_BYTES == 0}
    assert any(burst.start in page_ends for burst in system.bursts), "no data lay across a page"


@test
async def a_bus_error_faults_one_run(ip: Any) -> None:
    system = await System(ip).start()
    shortest = min((each for each in OFFLOADS if each.stored), key=lambda each: len(each.before))
    for system.memory.fails in "read", "write":
        assert await system.run(shortest) & REGISTERS["STATUS_FAULT"]
    system.memory.fails = ""
    await system.replay(shortest)


@test
async def rom_is_read_and_never_written(ip: Any) -> None:
    system = await System(ip).start()
    # The last run stores only below sp. This moves that place up into ROM.
    run, distance = OFFLOADS[-1], 0x1000000
    copy = {at + distance: byte for at, byte in run.before.items()}
    status = await system.run(replace(run, sp=run.sp + distance, before=run.before | copy))
    assert status & REGISTERS["STATUS_FAULT"]
    assert not system.memory.stored
    assert any(burst.start >= 0x20000000 for burst in system.bursts), "its pointer was not read"


@test
async def part_of_a_register_cannot_be_written(ip: Any) -> None:
    core = (await System(ip).start()).core
    assert await core.read_dword(REGISTERS["CLAIM"]) == REGISTERS["IDENTITY"]
    assert (await core.write(REGISTERS["RELEASE"], b"\0")).resp == AxiResp.SLVERR
    assert await core.read_dword(REGISTERS["CLAIM"]) == 0
