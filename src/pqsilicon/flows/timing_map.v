// Stand-ins for the 7-series cells that have no timing arcs in Yosys's library. They are swapped
// in after the area has been counted, for `sta` alone, which would otherwise end paths at them.

module RAM32M (
    output [1:0] DOA, DOB, DOC, DOD,
    input [4:0] ADDRA, ADDRB, ADDRC, ADDRD,
    input [1:0] DIA, DIB, DIC, DID,
    input WCLK, WE
);
  parameter INIT_A = 0, INIT_B = 0, INIT_C = 0, INIT_D = 0, IS_WCLK_INVERTED = 0;
  wire [19:0] address = {ADDRD, ADDRC, ADDRB, ADDRA};
  wire [7:0] in = {DID, DIC, DIB, DIA};
  wire [7:0] out;
  assign {DOD, DOC, DOB, DOA} = out;
  genvar i;
  for (i = 0; i < 8; i = i + 1) begin : g_bit
    wire [4:0] r = address[i/2*5+:5];
    RAM32X1D ram (
        .DPO(out[i]), .D(in[i]), .WCLK(WCLK), .WE(WE),
        .A0(ADDRD[0]), .A1(ADDRD[1]), .A2(ADDRD[2]), .A3(ADDRD[3]), .A4(ADDRD[4]),
        .DPRA0(r[0]), .DPRA1(r[1]), .DPRA2(r[2]), .DPRA3(r[3]), .DPRA4(r[4]));
  end
endmodule

module RAM64M (
    output DOA, DOB, DOC, DOD,
    input [5:0] ADDRA, ADDRB, ADDRC, ADDRD,
    input DIA, DIB, DIC, DID, WCLK, WE
);
  parameter INIT_A = 0, INIT_B = 0, INIT_C = 0, INIT_D = 0, IS_WCLK_INVERTED = 0;
  wire [23:0] address = {ADDRD, ADDRC, ADDRB, ADDRA};
  wire [3:0] in = {DID, DIC, DIB, DIA};
  wire [3:0] out;
  assign {DOD, DOC, DOB, DOA} = out;
  genvar i;
  for (i = 0; i < 4; i = i + 1) begin : g_bit
    wire [5:0] r = address[i*6+:6];
    RAM64X1D ram (
        .DPO(out[i]), .D(in[i]), .WCLK(WCLK), .WE(WE),
        .A0(ADDRD[0]), .A1(ADDRD[1]), .A2(ADDRD[2]), .A3(ADDRD[3]), .A4(ADDRD[4]), .A5(ADDRD[5]),
        .DPRA0(r[0]), .DPRA1(r[1]), .DPRA2(r[2]), .DPRA3(r[3]), .DPRA4(r[4]), .DPRA5(r[5]));
  end
endmodule

module RAM64X1S (output O, input A0, A1, A2, A3, A4, A5, D, WCLK, WE);
  parameter INIT = 0, IS_WCLK_INVERTED = 0;
  RAM64X1D _TECHMAP_REPLACE_ (
      .SPO(O), .D(D), .WCLK(WCLK), .WE(WE), .A0(A0), .A1(A1), .A2(A2), .A3(A3), .A4(A4), .A5(A5));
endmodule

module RAM128X1S (output O, input A0, A1, A2, A3, A4, A5, A6, D, WCLK, WE);
  parameter INIT = 0, IS_WCLK_INVERTED = 0;
  RAM128X1D _TECHMAP_REPLACE_ (
      .SPO(O), .D(D), .WCLK(WCLK), .WE(WE), .A({A6, A5, A4, A3, A2, A1, A0}));
endmodule

module RAM256X1S (output O, input [7:0] A, input D, WCLK, WE);
  parameter INIT = 0, IS_WCLK_INVERTED = 0;
  wire half;
  RAM128X1D _TECHMAP_REPLACE_ (.SPO(half), .D(D), .WCLK(WCLK), .WE(WE), .A(A[6:0]));
  MUXF8 mux (.O(O), .I0(half), .I1(half), .S(A[7]));
endmodule

module FDCE (output Q, input C, CE, CLR, D);
  parameter INIT = 0;
  FDRE _TECHMAP_REPLACE_ (.Q(Q), .C(C), .CE(CE), .R(CLR), .D(D));
endmodule

module FDPE (output Q, input C, CE, PRE, D);
  parameter INIT = 1;
  FDSE _TECHMAP_REPLACE_ (.Q(Q), .C(C), .CE(CE), .S(PRE), .D(D));
endmodule
