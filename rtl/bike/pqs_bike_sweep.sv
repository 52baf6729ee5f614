// Runs a line over whole polynomials, as one term a cycle.
//
// For each row of the result it gives a window of `source` at each position of the line's list,
// then one of `a`, unless it multiplies, and one of `b`. The last term writes the row. So the cycles
// depend on the line alone. A secret position moves the address that is read, and a secret test
// forces a window to zero. entry_i follows entry_o by a cycle.
module pqs_bike_sweep
  import pqs_bike_pkg::*;
#(
    parameter int unsigned LANES = 512
) (
    input  logic       clk_i,
    input  logic       go_i,         // low holds it clear
    /* verilator lint_off UNUSEDSIGNAL */
    input  line_t      line_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic [6:0] threshold_i,
    input  logic       rejects_i,
    output logic       listing_o,
    output logic [7:0] entry_o,
    input  entry_t     entry_i,
    output term_t      term_o,
    output logic       finished_o    // with the last term
);

  localparam int unsigned Log = $clog2(LANES);
  localparam logic [7:0] EndRow = 8'(R / LANES), DoubledEndRow = 8'(2 * R / LANES);
  localparam logic [6:0] Majority = 7'((D + 1) / 2 + 1), GrayBand = 7'd3;

  typedef enum logic [2:0] {
    Starting,
    Listing,
    ReadingA,
    ReadingB,
    Finished
  } state_e;

  state_e state_q, opening;
  logic [7:0] row_q, last_row, first_entry, last_entry;
  logic multiplies;

  assign multiplies  = line_i.step == Multiply;
  assign opening     = line_i.list == NoList ? ReadingA : Listing;
  assign last_row    = line_i.step == Double ? DoubledEndRow :
                       line_i.to.shape == Short ? '0 : EndRow;
  assign first_entry = line_i.list == H1 ? 8'(D) : '0;
  assign last_entry  = line_i.list == H0 ? 8'(D - 1) : line_i.list == H1 ? 8'(2 * D - 1) : 8'(T - 1);
  assign listing_o   = state_q == Listing;
  assign finished_o  = state_q == Finished;

  always_ff @(posedge clk_i) begin
    if (!go_i) begin
      state_q <= Starting;
      {row_q, entry_o} <= '0;
    end else begin
      entry_o <= listing_o ? entry_o + 8'd1 : first_entry;
      case (state_q)
        Starting: state_q <= opening;
        Listing:  if (entry_o == last_entry) state_q <= multiplies ? ReadingB : ReadingA;
        ReadingA: state_q <= ReadingB;
        ReadingB: begin
          state_q <= row_q == last_row ? Finished : opening;
          row_q   <= row_q + 8'd1;
        end
        default:  ;
      endcase
    end
  end

  // The lanes of this row that lie within a polynomial.
  function automatic zones_t inside_of(shape_e shape, logic [7:0] row);
    if (shape == Absent || row > EndRow) return '0;
    return row < EndRow ? '1 : '{high: 1'b0, pad: shape == Padded, low: 1'b1};
  endfunction

  place_t place;
  word_address_t target;
  term_t term, term_q;
  logic absent, listed_q;

  assign place  = listing_o ? line_i.source : state_q == ReadingA ? line_i.a : line_i.b;
  assign absent = line_i.b.shape == Absent;
  assign target = line_i.step == Mark && state_q == ReadingB ? line_i.b.at[AddressBits-1:6] :
                                                               line_i.to.at[AddressBits-1:6];

  always_comb begin
    term                 = '0;
    term.read.at         = place.at + (address_t'(row_q) << Log);
    term.read.zones      = inside_of(place.shape, row_q);
    term.action.write.at = target + (word_address_t'(row_q) << Log - 6);
    case (state_q)
      Listing: begin
        term.action.counts = !multiplies;
        term.action.sums   = multiplies;
        term.action.keeps  = entry_o != first_entry;
      end
      ReadingA: begin
        term.action.sums = 1'b1;
        if (line_i.step == Mark) begin
          {term.action.ones, term.action.write.row} = '1;
          term.action.level = threshold_i;
        end
      end
      ReadingB: begin
        {term.action.sums, term.action.keeps, term.action.recounts, term.action.write.row} = '1;
        // The second copy starts where the first ends.
        if (line_i.step == Double && !absent) term.read.zones = ~inside_of(Poly, row_q);
        // The sums hold the black bits, so adding those that reach the lower level leaves the gray.
        if (line_i.step == Mark) begin
          term.action.ones  = 1'b1;
          term.action.level = threshold_i - GrayBand;
        end
        if (line_i.step == Flip) begin
          term.action.ones  = absent;
          term.action.level = absent ? threshold_i : Majority;
        end
      end
      default: term.read.zones = '0;
    endcase
    term.read.valid = term.read.zones != '0;
    if (line_i.step == Choose && rejects_i == (state_q == ReadingA)) term.read.zones = '0;
  end

  always_ff @(posedge clk_i) {term_q, listed_q} <= go_i && !finished_o ? {term, listing_o} : '0;

  address_t position;
  assign position = listed_q ? address_t'(entry_i.position) : '0;

  always_comb begin
    term_o = term_q;
    term_o.read.at = term_q.read.at + (multiplies ? ~position : position) + address_t'(multiplies);
    if (listed_q && !entry_i.counts) term_o.read.zones = '0;
  end

endmodule
