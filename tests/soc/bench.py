"""Toy cores behind AXI, between the models of cocotbext-axi. Runs inside the simulator."""

import itertools
import random
import struct

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge, with_timeout
from cocotbext.axi import AddressSpace, AxiBus, AxiLiteBus, AxiLiteMaster, AxiSlave, MemoryRegion

from pqsilicon.design import command_word
from soc.layout import REG

SIZE = 0x8000
SLOTS = 8
BUFFERS = SLOTS * 1024


class Memory(MemoryRegion):
    writable_from = 0

    async def write(self, address, data, **options):
        if address < self.writable_from:
            raise ValueError("read-only")
        await super().write(address, data, **options)


class Bench:
    """Memory lies at `base`, with the ring first. Every other address answers with an error."""

    def __init__(self, dut):
        self.dut, self.random = dut, random.Random(1)
        self.addr_width = len(dut.m_axi_araddr)
        self.base = 5 << self.addr_width - 3
        self.space, self.memory = AddressSpace(2**self.addr_width), Memory(SIZE)
        self.space.register_region(self.memory, self.base)
        self.memory[:SIZE] = self.random.randbytes(SIZE)
        dut.zeroize.value = dut.aresetn.value = 0
        Clock(dut.aclk, 10, "ns").start(start_high=False)
        self.tail = self.cycle = self.unanswered = self.interrupts = 0

    @classmethod
    async def start(cls, dut):
        self = cls(dut)
        await ClockCycles(dut.aclk, 2)
        self.host = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axil"), dut.aclk)
        self.slave = AxiSlave(AxiBus.from_prefix(dut, "m_axi"), dut.aclk, target=self.space)
        for side in (self.host, self.slave):
            side.read_if.log.setLevel("ERROR")
            side.write_if.log.setLevel("ERROR")
        await ClockCycles(dut.aclk, 1)
        dut.aresetn.value = 1
        cocotb.start_soon(self._watch())
        await self.wiped()
        self.cluster = bool(await self.read("CAPABILITY") >> 24 & 1)
        return self

    async def enable(self):
        await self.write("GIE", 1)
        await self.write("IER", 1)
        if self.cluster:
            await self.host.write_qword(REG["RING_BASE"], self.base)
            await self.write("RING_SIZE", SLOTS.bit_length() - 1)
        return self

    async def _watch(self):
        dut, high = self.dut, False
        while True:
            await RisingEdge(dut.aclk)
            self.cycle += 1
            self.unanswered += bool(dut.m_axi_awvalid.value and dut.m_axi_awready.value)
            self.unanswered -= bool(dut.m_axi_bvalid.value)
            if dut.irq.value and not high:
                self.interrupts += 1
                assert self.unanswered == 0, "done came before a write's response"
                assert not (dut.m_axi_awvalid.value or dut.m_axi_wvalid.value)
            high = bool(dut.irq.value)

    def stall(self, share):
        reads, writes = self.slave.read_if, self.slave.write_if
        channels = reads.ar_channel, reads.r_channel, writes.aw_channel, writes.w_channel
        for channel in (*channels, writes.b_channel):
            channel.set_pause_generator(self.random.random() < share for _ in itertools.count())

    async def read(self, name):
        return await self.host.read_dword(REG[name])

    async def write(self, name, value):
        await self.host.write_dword(REG[name], value)

    async def wiped(self):
        for _ in range(200):
            if not await self.read("ZEROIZE"):
                return
        raise AssertionError("the wipe never ended")

    def describe(self, inputs, outputs, *, op=1, flags=0, elements=0xFFFF, version=1, spare=0):
        """Write the next slot. Segments are (offset from `base`, length)."""
        slot = self.tail % SLOTS * 1024
        self.tail += 1
        header = struct.pack("<QHBBBBH", 0, elements, len(inputs), len(outputs), version, spare, 0)
        command = command_word(op=op, set=1, flags=flags).to_bytes(16, "little")
        segments = (struct.pack("<QQ", self.base + at, size) for at, size in (*inputs, *outputs))
        text = header + command + b"".join(segments)
        self.memory[slot : slot + len(text)] = text
        return slot

    async def launch(self, slot):
        if self.cluster:
            await self.write("RING_TAIL", self.tail)
        else:
            await self.host.write_qword(REG["ARG"], self.base + slot)
            await self.write("CONTROL", 1)

    async def finish(self):
        if not self.dut.irq.value:
            await with_timeout(RisingEdge(self.dut.irq), 300, "us")
        await self.write("ISR", 1)
        assert await self.read("ISR") == 0
        assert await self.read("CONTROL") == 4

    def result(self, slot):
        """The status and the element, or None if there is no result."""
        status, element, done = struct.unpack("<HBB", self.memory[slot : slot + 4])
        return (status, element) if done == 0x80 else None

    async def run(self, inputs, outputs, **options):
        slot = self.describe(inputs, outputs, **options)
        await self.launch(slot)
        await self.finish()
        return self.result(slot)[0]

    def inverted(self, inputs, outputs):
        """What the buffers should hold after the toy's operation 1."""
        image = bytearray(self.memory[:SIZE])
        for (source, size), (target, _) in zip(inputs, outputs, strict=True):
            image[target : target + size] = bytes(~b & 255 for b in image[source : source + size])
        return bytes(image[BUFFERS:])

    async def check(self, inputs, outputs, **options):
        """The job succeeds, and changes no byte but its own."""
        expected = self.inverted(inputs, outputs)
        assert await self.run(inputs, outputs, **options) == 0
        assert self.memory[BUFFERS:SIZE] == expected, (inputs, outputs)
