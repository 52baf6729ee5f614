// The command word and the status codes of the job interface (docs/job-interface.md).
//
// The command is one wide port, so that a later field needs no new port.
package pqs_job_pkg;

  typedef struct packed {
    logic [15:0] reserved;
    logic [7:0]  key_slot;
    logic [7:0]  ctx_len;
    logic [31:0] out_len;
    logic [31:0] msg_len;
    logic [15:0] flags;
    logic [7:0]  set_code;
    logic [7:0]  op;
  } command_t;

  typedef enum logic [7:0] {
    OpKeygen  = 8'd1,
    OpEncaps  = 8'd2,
    OpDecaps  = 8'd3,
    OpCheckEk = 8'd4,
    OpCheckDk = 8'd5,
    OpSign    = 8'd6,
    OpVerify  = 8'd7,
    OpHash    = 8'd8
  } op_e;

  typedef enum logic [15:0] {
    StatusOk            = 16'h0000,
    StatusReject        = 16'h0001,
    StatusBadCommand    = 16'h0002,
    StatusInputShort    = 16'h0003,
    StatusInputLong     = 16'h0004,
    StatusBadPublicKey  = 16'h0005,
    StatusBadPrivateKey = 16'h0006,
    StatusZeroized      = 16'h0007,
    StatusGaveUp        = 16'h0008,
    StatusAccept        = 16'h7BA5
  } status_e;

  // The tkeep of a segment's last beat, from the low three bits of its length (not zero).
  function automatic logic [7:0] tail_keep(logic [2:0] length);
    return length == 3'd0 ? 8'hFF : ~(8'hFF << length);
  endfunction

endpackage
