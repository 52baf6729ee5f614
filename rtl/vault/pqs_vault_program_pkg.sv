// The vault's program. Every job walks through it from the top, and carries out the lines that name
// one of its traits.
//
// A kernel is not trusted with a slot's seed or the private port's data: what it makes of them goes
// to the buffer, and is released only once a second run has confirmed it.
package pqs_vault_program_pkg;
  import pqs_vault_pkg::*;

  // The self-test's seed is 64 bytes: eight of this value, eight of the next, and so on. With it,
  // ML-DSA-44 signs in its second attempt.
  localparam logic [7:0] Pattern = 8'hB8;

  // SHA3-256(SHA3-256(ek || c || ss || the secret of a wrong ciphertext) || the signature), with the
  // first byte in bits 7:0. tests/rtl/vault/test_self_test.py derives it from the reference libraries.
  localparam logic [3:0][63:0] Answer =
      256'h67842B1BAEE82CE4_4815AC137259D338_1EEB0C3F53DD3DD2_AA03D80B6BBE289F;

  localparam int unsigned HashedKem = 800 + 768 + 64, HashedDsa = 32 + 2420;

  typedef struct packed {
    traits_t when;
    traits_t last;    // the string ends a packet if the job has one of these traits
    traits_t unless;  // and none of these
    step_t   step;
  } line_t;

  function automatic line_t move(traits_t when, source_e source, size_e size, sink_e sink,
                                 place_e place = AtKey);
    return '{when, '0, '0, '{NoRun, source, sink, size, place, GoesOn, 1'b0, 1'b0}};
  endfunction

  function automatic line_t closing(line_t plain, traits_t when = '1, traits_t unless = '0);
    line_t line = plain;
    {line.last, line.unless} = {when, unless};
    return line;
  endfunction

  function automatic line_t start(run_e run, line_t plain);
    line_t line = plain;
    line.step.run = run;
    return line;
  endfunction

  function automatic line_t ends(ending_e ending, line_t plain);
    line_t line = plain;
    line.last        = '1;
    line.step.ending = ending;
    return line;
  endfunction

  localparam int unsigned LineBits = $bits(line_t);

  // Each of these four is one run, whose output goes to the buffer or is compared with it.
  function automatic logic [4*LineBits-1:0] make_ek(traits_t when, sink_e sink);
    return {
      start(RunKemKeygen, closing(move(when, FromSlot, Size64, ToKernel))),
      move(when, FromKernel, SizeBeforeEk, ToNowhere),
      move(when, FromKernel, SizeEk, sink),
      ends(EndsOk, move(when, FromKernel, SizeAfterEk, ToNowhere))
    };
  endfunction

  function automatic logic [4*LineBits-1:0] encapsulate(traits_t when, sink_e sink);
    return {
      start(RunEncaps, move(when, FromBuffer, SizeEk, ToKernel)),
      closing(move(when, FromScratch, Size32, ToKernel)),
      move(when, FromKernel, SizeC, sink, AtC),
      ends(EndsOk, move(when, FromKernel, Size32, sink, AtSecret))
    };
  endfunction

  function automatic logic [3*LineBits-1:0] decapsulate(traits_t when, sink_e sink,
                                                        place_e from = AtC, place_e to = AtSecret);
    return {
      start(RunDecaps, move(when, FromBuffer, SizeC, ToKernel, from)),
      closing(move(when, FromSlot, Size64, ToKernel)),
      ends(EndsOk, move(when, FromKernel, Size32, sink, to))
    };
  endfunction

  function automatic logic [2*LineBits-1:0] make_pk(traits_t when, sink_e sink);
    return {
      start(RunDsaKeygen, closing(move(when, FromSlot, Size32, ToKernel))),
      ends(EndsOk, move(when, FromKernel, SizePk, sink))
    };
  endfunction

  function automatic line_t check(traits_t when, size_e size);
    return start(RunAsAsked, ends(EndsAccepted, move(when, FromBuffer, size, ToKernel)));
  endfunction

  localparam traits_t Signs = Sign | MakeDsa | Test;

  localparam Program = {
    // A job that brings its own key passes through.
    start(RunAsAsked, move(Plain, FromBus, SizeRest, ToKernel)),
    ends(EndsAnyhow, move(Plain, FromKernel, SizeRest, ToBus)),

    // The buffer still holds zeros, and a new seed may be shorter than the one that it replaces.
    move(SeedGiven | SeedDrawn | Load, FromBuffer, Size64, ToSlot),

    // The input packet, up to a message, and the private port.
    closing(move(NoInput, FromBus, SizeNull, ToNowhere)),
    closing(move(SeedGiven, FromBus, SizeSeed, ToSlot)),
    move(SeedDrawn, FromRandomPort, SizeSeed, ToSlot),
    move(Load, FromSeedPort, SizeSeed, ToSlot),
    closing(move(Decaps, FromBus, SizeC, ToBuffer, AtC)),
    closing(move(CheckDk, FromBus, SizeDk, ToBuffer)),
    closing(move(CheckEk | Encaps, FromBus, SizeEk, ToBuffer), .unless(CoinsGiven)),
    closing(move(CoinsGiven, FromBus, Size32, ToScratch), .unless(Message)),
    move(CoinsDrawn, FromRandomPort, Size32, ToScratch),
    move(Test, FromPattern, Size64, ToScratch),  // which is also the self-test's slot

    check(CheckEk, SizeEk),
    check(CheckEk, SizeEk),
    check(CheckDk, SizeDk),
    check(CheckDk, SizeDk),

    // For a new key, one encapsulation and one decapsulation are the pairwise check.
    make_ek(MakeKem | ShowKem | Test, ToBuffer),
    make_ek(MakeKem | ShowKem, ToCompare),
    encapsulate(Encaps | MakeKem | Test, ToBuffer),
    encapsulate(Encaps, ToCompare),
    decapsulate(Decaps, ToBuffer),
    decapsulate(Decaps | MakeKem | Test, ToCompare),

    // The self-test takes the start of ek as a wrong ciphertext.
    decapsulate(Test, ToBuffer, .from(AtKey), .to(AtSpare)),
    start(RunHashKem, move(Test, FromBuffer, SizeEk, ToKernel)),
    move(Test, FromBuffer, SizeC, ToKernel, AtC),
    closing(move(Test, FromBuffer, Size64, ToKernel, AtSecret)),
    ends(EndsOk, move(Test, FromKernel, Size32, ToBuffer, AtSecret)),

    // Sign, derive the public key afresh, and verify. For a new key, that is the pairwise check.
    start(RunAsAsked, move(Sign, FromScratch, Size32, ToKernel)),
    start(RunSignNothing, move(MakeDsa | Test, FromScratch, Size32, ToKernel)),
    closing(move(Signs, FromSlot, Size32, ToKernel), .unless(Message)),
    move(Message, FromBus, SizeRest, ToKernel),
    ends(EndsOk, move(Signs, FromKernel, SizeSig, ToBuffer)),
    make_pk(Signs, ToNowhere),
    start(RunRecheck, ends(EndsVerified, move(Signs, FromBuffer, SizeSig, ToKernel))),
    make_pk(MakeDsa | ShowDsa, ToBuffer),
    make_pk(MakeDsa | ShowDsa, ToCompare),

    move(Test, FromAnswer, Size32, ToBuffer, AtSpare),
    start(RunHashDsa, move(Test, FromBuffer, Size32, ToKernel, AtSecret)),
    closing(move(Test, FromBuffer, SizeSig, ToKernel)),
    ends(EndsOk, move(Test, FromKernel, Size32, ToCompare, AtSpare)),

    // Release.
    closing(move(MakeKem | ShowKem, FromBuffer, SizeEk, ToBus)),
    closing(move(MakeDsa | ShowDsa, FromBuffer, SizePk, ToBus)),
    closing(move(Sign, FromBuffer, SizeSig, ToBus)),
    closing(move(Encaps, FromBuffer, SizeC, ToBus, AtC), SecretKept),
    closing(move(SecretShown, FromBuffer, Size32, ToBus, AtSecret)),
    move(SecretKept, FromBuffer, Size32, ToSecretPort, AtSecret)
  };

  localparam int unsigned Lines = $bits(Program) / LineBits;

endpackage
