"""From the lowered IR to states, SystemVerilog and a software model."""
