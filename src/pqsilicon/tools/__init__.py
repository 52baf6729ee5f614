"""Installing and running Verilator and Yosys, and the cache of what they make."""
