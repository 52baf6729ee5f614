// The BIKE kernel's program, and the places in its store. One line runs at a time.
package pqs_bike_program_pkg;
  import pqs_bike_pkg::*;

  // In units of 512 bits, a polynomial takes 49, and 97 once it is doubled.
  function automatic place_t place(shape_e shape, int unsigned unit);
    return '{shape, address_t'(512 * unit)};
  endfunction

  function automatic place_t moved(place_t from, int bits);
    return '{from.shape, address_t'(int'(from.at) + bits)};
  endfunction

  // Places with one address are in use at different times. A product by Errors reads up to 146
  // units from the start of Dense, and one by a bad key's positions 16 units before it. It must not
  // write there, since the RAM cannot read and write one row at once.
  localparam place_t None = '0;
  localparam place_t Drawn0 = place(Poly, 0), Drawn1 = moved(Drawn0, R);  // the sampler's bits
  localparam place_t Gray0 = place(Poly, 0), Gray1 = place(Poly, 49);
  localparam place_t Dense = place(Poly, 98), KeyH = place(Padded, 98), Syndrome = Dense;
  localparam place_t E0 = place(Poly, 195), KeyH0 = place(Padded, 195);
  localparam place_t E1 = place(Poly, 292), KeyH1 = place(Padded, 292);
  localparam place_t C0 = place(Padded, 389);
  localparam place_t FirstSyndrome = place(Poly, 438), Difference = FirstSyndrome;
  localparam place_t M = place(Short, 487), C1 = place(Short, 488);
  localparam place_t Sigma = place(Short, 489), Digest = place(Short, 490);

  function automatic line_t on(step_e step, place_t a = None, logic ends = 1'b0);
    line_t line = '0;
    line.step = step;
    line.a    = a;
    line.ends = ends;
    return line;
  endfunction

  function automatic line_t sweep(step_e step, place_t to, place_t a, place_t b);
    line_t line = on(step, a);
    line.to = to;
    line.b  = b;
    return line;
  endfunction

  function automatic line_t double(place_t to, place_t a);
    return sweep(Double, to, a, moved(a, -R));
  endfunction

  // Bit i of the product sums the bits R + i - k of the doubled source, for each position k.
  function automatic line_t multiply(place_t to, place_t source, list_e list, place_t addend);
    line_t line = sweep(Multiply, to, None, addend);
    line.list   = list;
    line.source = moved(source, list == H0 ? R : 2 * R);
    return line;
  endfunction

  // Bit i of the error is in the parity checks i + k, and the syndrome says which of them fail.
  function automatic line_t count(step_e step, list_e list, place_t b);
    place_t half = list == H0 ? E0 : E1;
    line_t  line = sweep(step, half, step == Flip ? half : None, b);
    line.list   = list;
    line.source = moved(Syndrome, list == H0 ? 0 : -R);
    return line;
  endfunction

  function automatic line_t seed();
    line_t line = on(Absorb, M, .ends(1'b1));
    line.shake = 1'b1;
    return line;
  endfunction

  // The specification's three hashes: Drawn = H(M), Digest = L(E0, E1), and the output K(M, C).
  localparam line_t Clear = double(Drawn0, None);
  localparam HashH = {seed(), Clear, on(Sample)};
  localparam HashL = {on(Absorb, E0), on(Absorb, E1, .ends(1'b1)), on(Squeeze, Digest)};
  localparam HashK = {
      on(Absorb, M), on(Absorb, C0), on(Absorb, C1, .ends(1'b1)),
      on(Squeeze, Digest),
      on(Give, Digest, .ends(1'b1))
  };

  localparam Encaps = {
      on(Take, M),
      on(Take, KeyH, .ends(1'b1)),
      HashH,
      sweep(Add, E0, None, Drawn0),
      sweep(Add, E1, None, Drawn1),
      double(Dense, KeyH),
      multiply(C0, Dense, Errors, E0),
      on(Give, C0),
      HashL,
      sweep(Add, C1, M, Digest),
      on(Give, C1),
      HashK
  };

  // A pass of the Black-Gray-Flip decoder. The black bits are the error after the first pass.
  function automatic line_t [3:0] pass(step_e step, place_t b0 = None, place_t b1 = None);
    return {
      on(Weigh, Syndrome), double(Syndrome, Syndrome), count(step, H0, b0), count(step, H1, b1)
    };
  endfunction

  localparam NextSyndrome = {
      double(E0, E0),
      double(E1, E1),
      multiply(Syndrome, E0, H0, FirstSyndrome),
      multiply(Syndrome, E1, H1, Syndrome)
  };

  localparam Decaps = {
      Clear,
      on(Enlist),
      on(Take, KeyH0),
      on(Take, KeyH1),
      on(Take, KeyH),
      on(Take, Sigma),
      on(Take, C0),
      on(Take, C1, .ends(1'b1)),

      // The key's parts agree: h0 and h1 are their positions, h has no padding, and h * h0 = h1.
      sweep(Add, Difference, KeyH0, Drawn0), on(TestKey, Difference),
      sweep(Add, Difference, KeyH1, Drawn1), on(TestKey, Difference),
      sweep(Add, Difference, KeyH, Dense), on(TestKey, Difference),
      double(Dense, Dense),
      multiply(Difference, Dense, H0, Drawn1), on(TestKey, Difference),
      on(Verdict),

      double(Dense, C0),
      multiply(FirstSyndrome, Dense, H0, None),
      sweep(Add, Syndrome, None, FirstSyndrome),
      pass(Mark, Gray0, Gray1),
      NextSyndrome, pass(Flip, E0, E1),
      NextSyndrome, pass(Flip, Gray0, Gray1),
      {4{NextSyndrome, pass(Flip)}},

      // The message counts only if it gives the error that was found.
      HashL,
      sweep(Add, M, C1, Digest),
      HashH,
      sweep(Add, Difference, E0, Drawn0), on(TestError, Difference),
      sweep(Add, Difference, E1, Drawn1), on(TestError, Difference),
      sweep(Choose, M, M, Sigma),
      HashK
  };

  // A concatenation has its first part highest, so the program counter runs down.
  localparam int unsigned DecapsLines = $bits(Decaps) / $bits(line_t);
  localparam int unsigned Lines = DecapsLines + $bits(Encaps) / $bits(line_t);
  localparam line_t [Lines-1:0] Program = {Encaps, Decaps};

endpackage
