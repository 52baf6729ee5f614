"""Building and running C programs on the files that users get."""

import re
import subprocess
from functools import partial

from pqsilicon.host import System, build_simulator
from pqsilicon.host.build import STRICT, compile_c, driver_files, place
from pqsilicon.tools import install
from support import ROOT

KEM, DSA = "mlkem-compact", "mldsa-compact"
CORE = ["pqs_calls.c", "pqs_catalog.c", "pqs_device.c", "pqs_keys.c", "pqs_stage.c", "pqs_nist.c"]
LINUX = ["linux/pqs_host.c", "linux/pqs_sim.c", "linux/pqs_uio.c", "pqs_port.c"]
TTY = ["pqs_serial.c", "linux/pqs_tty.c"]
TESTS, EXAMPLES = ROOT / "tests" / "soc" / "c", ROOT / "examples"
BOOT = [EXAMPLES / "secure_boot" / name for name in ("boot_check.c", "boot_rom.c")]
# For chip.h.
REDIRECTED = {
    "pqs_mmio.h": b"#include <stdint.h>\nuint32_t pqs_mmio_read(void *, uint32_t);\n"
    b"void pqs_mmio_write(void *, uint32_t, uint32_t);\n"
}


def program(folder, design, *arguments, files=None):
    place(folder, driver_files(System.of(design)) | (files or {}))
    compile_c(
        folder, [*STRICT, "-O1", "-I.", *CORE, "pqs_bare_metal.c", *arguments, "-o", "program"]
    )
    return folder / "program"


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def crate(folder, **designs):
    """Gives a call of Cargo. Each name is a variable for the path of its design's simulator."""
    place(folder, driver_files(System.of(designs.values())))
    cargo, cc = install.cargo(), str(install.c_compiler().path)
    settings = cargo.environment() | {
        "CC": cc,
        "AR": cc.removesuffix("gcc") + "ar" if install.c_compiler().prefix else "ar",
        "CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER": cc,
        **{name: str(build_simulator(design)) for name, design in designs.items()},
    }
    return partial(run, cargo.path, cwd=folder / "rust", env=settings)


def undefined_on_rv32(folder, designs, sources, march, level):
    place(folder, driver_files(System.of(designs)))
    target = "--target=riscv32-unknown-elf", f"-march={march}", "-ffreestanding", "-nostdlibinc"
    run(install.llvm("clang").path, *STRICT, *target, level, "-I.", "-c", *sources, cwd=folder)
    symbols = run(install.llvm("llvm-nm").path, "--extern-only", *folder.glob("*.o"))
    return {*re.findall(r" U (\S+)", symbols)} - {*re.findall(r" [^U] (\S+)", symbols)}
