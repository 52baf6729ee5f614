"""The serial link on a simulator's pseudo-terminal: its frames, bad lines, and `--device`."""

import os
import random
import select
import struct
import subprocess
import threading
import time
import tty
from contextlib import ExitStack, contextmanager
from itertools import pairwise
from pathlib import Path

import pytest

from pqsilicon import InputError, ToolError, load_design
from pqsilicon.host import Device, build_simulator
from pqsilicon.host.terminal import serving
from pqsilicon.model import Status
from soc.frames import DONE, FLAG, MALFORMED, NO_SESSION, frame, read, write
from soc.layout import PORT
from soc.programs import KEM
from soc.systems import PARTS, inverts, toy_port
from support import cli, cli_json

MESSAGE = bytes(range(256)) + b"\x7e\x7d\x81\x82" * 70


def board(*options):
    return serving([build_simulator(toy_port("serial")), *options])


@pytest.fixture
def ask():
    """Gives a request's reply, less its number."""
    with board() as path, open(path, "r+b", buffering=0) as line:  # noqa: PTH123

        def exchange(number, *records, after=b""):
            line.write(after + frame(bytes([number]) + b"".join(records)))
            heard = b""
            while heard.count(FLAG) < 2:
                assert select.select([line], [], [], 30)[0], "there was no reply"
                byte = line.read(1)
                assert byte, "the board has gone"
                heard += byte
            body = heard[1:-1].replace(b"\x7d\x5e", FLAG).replace(b"\x7d\x5d", b"\x7d")[:-4]
            assert heard == frame(body) and body[0] == number
            return body[1:]

        yield exchange


def test_a_request_runs_once_and_only_in_a_session(ask):
    assert ask(1, write("IER", 7)) == ask(1, write("IER", 7)) == NO_SESSION
    assert ask(0, read("IDENTITY"), read("IER")) == b"PSQP" + bytes(4) + DONE
    job = write("COMMAND", 1), write("CONTROL", 1), write("DATA_IN", 0x81828384, 2)
    job += (write(PORT["PACKET_END"] + 12, 3),)
    assert ask(0x7E, *job) == ask(0x7E, *job) == DONE
    for number, word in ((0x7D, 0x81828384), (0x7E, 2), (255, 3)):
        reply = struct.pack("<I", 0xFFFFFFFF - word) + DONE
        assert ask(number, read("DATA_OUT")) == ask(number, read("DATA_OUT")) == reply
    assert ask(1, read("RESULT")) == struct.pack("<I", Status.OK) + DONE


def test_a_frame_that_is_not_intact_does_nothing(ask):
    good = frame(b"\0" + write("IER", 7))
    flipped = [good[:at] + bytes([good[at] ^ 1 << at % 8]) + good[at + 1 :] for at in range(1, 12)]
    cut = [good[:size] for size in range(len(good) - 1)]
    longest = b"\0" + write("IER", *[7] * 126) + b"\0"
    others = [
        frame(b""),
        good[:-1] + b"\x7d",
        frame(longest + b"\0"),
        random.Random(1).randbytes(999),
    ]
    assert ask(0, read("IER"), after=b"".join(flipped + cut + others)) == bytes(4) + DONE
    assert ask(1, longest[1:]) == MALFORMED and ask(2, read("IER")) == b"\7\0\0\0" + DONE


def test_a_malformed_request_stops_where_it_goes_wrong(ask):
    assert ask(0) == ask(1, read("IER", 0), write("IER")) == DONE
    assert ask(2, write("IER", 1, 2)[:-1]) == MALFORMED
    assert ask(3, read("IER", 127)) == b"\1\0\0\0" * 127 + DONE
    assert ask(4, read("IER", 128), write("IER", 0)) == b"\1\0\0\0" * 127 + MALFORMED
    assert ask(5, read("IER"), b"\0") == b"\1\0\0\0" + MALFORMED


class Cable:
    """An adapter whose name is `path`. It loses the next `losing` bytes towards the host, and after
    `left` bytes towards the board it is out, until `left` is set again. The bytes `late` are still
    on their way to the host when that first sends."""

    def __init__(self, path):
        self.path, self.left, self.losing, self.sent, self.late = path, 1 << 30, 0, b"", b""

    def repeats(self):
        """Request 0 may come twice in any case."""
        requests = [request for request in self.sent.split(FLAG) if request and request[0]]
        return sum(first == second for first, second in pairwise(requests))

    @contextmanager
    def plugged(self, far):
        near, terminal = os.openpty()
        tty.setraw(terminal)
        self.path.unlink(missing_ok=True)
        self.path.symlink_to(os.ttyname(terminal))
        self.far, self.ended = os.open(far, os.O_RDWR | os.O_NOCTTY), False
        thread = threading.Thread(target=self._carry, args=[near])
        thread.start()
        try:
            yield
        finally:
            self.ended = True
            thread.join()
            self.path.unlink()
            for descriptor in (near, terminal, self.far):
                os.close(descriptor)

    def _carry(self, near):
        while not self.ended:
            for end in select.select([near, self.far], [], [], 0.02)[0]:
                data = os.read(end, 4096)
                if end == near:
                    self.sent += data
                    self.late = self.late[os.write(near, self.late) :]
                    data, self.left = data[: self.left], max(self.left - len(data), 0)
                    os.write(self.far, data)
                elif self.left:
                    data, self.losing = data[self.losing :], max(self.losing - len(data), 0)
                    os.write(near, data)


def test_noise_on_both_wires_costs_only_time(tmp_path):
    cable, noisy = Cable(tmp_path / "ttyUSB0"), board("--noise", "1000", "--stall", "5")
    with noisy as path, cable.plugged(path), Device(PARTS, device=cable.path) as device:
        for length in (0, 5, len(MESSAGE), 300, len(MESSAGE)):
            assert inverts(device, MESSAGE[:length])
    assert cable.repeats() > 0


def test_a_cable_that_is_out_for_a_moment_loses_nothing(tmp_path):
    cable = Cable(tmp_path / "ttyUSB0")
    with board() as path, cable.plugged(path), Device(PARTS, device=cable.path) as device:

        def put_back():
            while cable.left:
                time.sleep(0.01)
            time.sleep(0.3)
            cable.left, cable.losing = 1 << 30, 12

        cable.left, hand = 500, threading.Thread(target=put_back, daemon=True)
        hand.start()
        assert inverts(device, MESSAGE) and not cable.losing
    assert cable.repeats() > 2


def test_a_job_fails_when_the_adapter_goes_and_the_next_runs_when_it_is_back(tmp_path):
    cable = Cable(tmp_path / "ttyUSB0")
    with board() as path, ExitStack() as plug:
        plug.enter_context(cable.plugged(path))
        with Device(PARTS, device=cable.path) as device:
            assert inverts(device, MESSAGE)
            plug.close()
            with cable.plugged(path):
                cable.sent = b""
                with pytest.raises(ToolError, match="ttyUSB0: it stopped answering"):
                    inverts(device, b"a secret for the old adapter")
                assert b"secret" not in cable.sent
                assert inverts(device, MESSAGE)


def test_a_board_that_restarts_fails_the_job_and_runs_the_next(tmp_path):
    cable = Cable(tmp_path / "ttyUSB0")
    device = Device(PARTS, device=cable.path)
    with board() as first, board() as second, cable.plugged(first), device:
        restarted = os.open(second, os.O_RDWR | os.O_NOCTTY)
        os.dup2(restarted, cable.far)
        os.close(restarted)
        with pytest.raises(ToolError, match="or it restarted"):
            inverts(device, MESSAGE)
        assert inverts(device, MESSAGE)


def test_a_host_that_died_in_mid_job_leaves_the_board_usable():
    with board() as path:
        job = write("COMMAND", 1) + write("CONTROL", 1) + write("DATA_IN", 1, 2)
        Path(path).write_bytes(frame(b"\0" + job + read("STATUS")) + frame(b"\1" + job)[:9])
        with Device(PARTS, device=path) as device:
            assert inverts(device, MESSAGE)
            with pytest.raises(InputError, match="another process"), Device(PARTS, device=path):
                pass


@pytest.mark.parametrize("words", [b"", b"PSQP", b"else" * 3], ids=["none", "fewer", "others"])
def test_a_late_reply_to_an_earlier_hosts_request_0_is_passed_over(tmp_path, words):
    cable = Cable(tmp_path / "ttyUSB0")
    cable.late = frame(b"\0" + words + DONE)
    with board() as path, cable.plugged(path), Device(PARTS, device=cable.path) as device:
        assert inverts(device, MESSAGE) and not cable.late


def test_the_commands_check_what_the_device_holds(tmp_path):
    assert cli_json("kat", "--design", PARTS, "--bus", "serial", "--stall", 20)["passed"] == 4
    program = cli("simulator", PARTS, "--bus", "serial").stdout.strip()
    with subprocess.Popen([program], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as simulator:
        try:
            path = simulator.stdout.readline().decode().strip()
            report = cli_json("kat", "--design", PARTS, "--device", f"{path}@115200")
            assert (report["passed"], report["kind"]) == (4, "run on a device")
            key = "--set", "ML-KEM-768", "--out", "key", "--pubout", "pub", "--design", KEM
            done = cli("keygen", *key, "--device", path, cwd=tmp_path)
            assert done.returncode == 2 and "it holds another design" in done.stderr
            with pytest.raises(InputError, match="other parameters"):
                Device(load_design(PARTS, {"WIDTH": 32}), device=path).__enter__()
        finally:
            simulator.terminate()
    assert not any(tmp_path.iterdir())


def test_a_path_with_no_design_behind_it(tmp_path):
    (tmp_path / "file").write_text("kept")
    near, terminal = os.openpty()
    causes = {
        tmp_path / "absent": "No such file",
        tmp_path: "Is a directory",
        tmp_path / "file": "no design answers",
        os.ttyname(terminal): "no design answers",
        f"{os.ttyname(terminal)}@1234": "no such rate",
    }
    for path, cause in causes.items():
        with pytest.raises(InputError, match=cause), Device(PARTS, device=path):
            pass
    assert (tmp_path / "file").read_text() == "kept"
    os.close(near)
    os.close(terminal)
    done = cli("kat", "--device", tmp_path / "file")
    assert done.returncode == 2 and "--device needs --design" in done.stderr


@pytest.mark.full
def test_a_whole_core_with_the_key_commands(tmp_path):
    with serving([cli("simulator", KEM, "--bus", "serial").stdout.strip()]) as path:
        assert cli_json("kat", "--design", KEM, "--device", path, "--limit", 1)["passed"] == 6
        for command in (
            "keygen --set ML-KEM-768 --out key --pubout pub",
            "encaps --pub pub --out ct --secret theirs",
            "decaps --key key --in ct --secret ours",
        ):
            done = cli(*command.split(), "--design", KEM, "--device", path, cwd=tmp_path)
            assert done.returncode == 0, done.stderr
        done = cli("kat", "--design", "mlkem-fast", "--device", path)
        assert done.returncode == 2 and f"it holds {KEM}" in done.stderr
    assert (tmp_path / "ours").read_bytes() == (tmp_path / "theirs").read_bytes()
