//! Compiles the C driver of the folder above, with its catalogue.

use std::path::Path;

const SOURCES: [&str; 11] = [
    "pqs_calls.c",
    "pqs_catalog.c",
    "pqs_device.c",
    "pqs_keys.c",
    "pqs_port.c",
    "pqs_serial.c",
    "pqs_stage.c",
    "linux/pqs_host.c",
    "linux/pqs_sim.c",
    "linux/pqs_tty.c",
    "linux/pqs_uio.c",
];
const HEADERS: [&str; 11] = [
    "pqs.h",
    "pqs_bare_metal.h",
    "pqs_bytes.h",
    "pqs_direct.h",
    "pqs_internal.h",
    "pqs_mmio.h",
    "pqs_port.h",
    "pqs_port_regs.h",
    "pqs_regs.h",
    "pqs_serial.h",
    "linux",
];

fn main() {
    let driver = Path::new("..");
    assert!(
        driver.join("pqs_catalog.c").is_file(),
        "there is no pqs_catalog.c: use the crate that `pqsilicon export DESIGN --bus axi` writes"
    );
    for path in SOURCES.iter().chain(&HEADERS) {
        println!("cargo::rerun-if-changed=../{path}");
    }
    let sources = SOURCES.map(|path| driver.join(path));
    cc::Build::new().std("c99").files(sources).compile("pqs");
}
