// Key generation, signing and verification (FIPS 204, Algorithms 6 to 8) as steps for the engines.
//
// Steps are handed out in order, and each engine runs its own in order, as soon as their data is
// there. The arithmetic engine takes polynomials in the order that the sampler makes them, and the
// packer in the order that they are shown. A line comment gives the line of the standard's
// algorithm. only() makes a step depend on the job, and on() on the core's parameters.
package pqs_mldsa_program_pkg;
  import pqs_mldsa_isa_pkg::*;
  import pqs_mldsa_step_pkg::*;

  localparam int unsigned StepBits = $bits(step_t);

  // mu = H(tr || M'), where Algorithms 2 to 5 put two bytes and the context before the message.
  localparam Message = {
    only(UnlessMu, move(FromRam, SizeTr, ToHash, AtTr)),
    only(IfPrefix, move(FromJob, SizePrefix, ToHash)),
    only(IfPrefix, move(FromInput, SizeContext, ToHash | EndsPacket)),
    only(UnlessMu, move(FromInput, SizeMessage, ToHash | EndsHash | EndsPacket)),
    only(UnlessMu, move(FromSponge, Size64, ToRam, AtMu)),
    only(IfMu, move(FromInput, Size64, ToRam | EndsPacket, AtMu))
  };

  // Starts H(mu || w1Encode(w1)). That holds the hash until the last row, which needs all of A.
  localparam HashCommitment = {
    control(EndMatrix),
    move(FromRam, Size64, ToHash, AtMu),
    move(FromRam, SizeW1, Rows | Again | Sync | ToHash | EndsHash, AtW1)
  };

  // c^ = NTT(SampleInBall(c~)).
  localparam Challenge = {
    expand(ExpandBall, SizeCommit, AtCommit),
    sample(SampleBall),
    arith(CHat, Load),
    arith(CHat, Ntt)
  };

  // Gives row i of A to the inbox. An expander needs no steps: it starts when rho is stored.
  localparam MatrixRow = {
    on(NoExpander, only(UnlessMatrix, expand(ExpandRow, Size32, AtRho, Rows))),
    on(NoExpander, only(UnlessMatrix, sample(SampleUniform, Rows | Across)))
  };

  // Algorithm 8. t1 is unpacked while it is hashed, and the sampler checks z as it unpacks it.
  localparam Verify = {
    move(FromInput, Size32, ToRam | ToHash, AtRho),                     // 1, 6
    move(FromInput, SizeT1, Rows | ToHash | EndsHash | ToSampler, AtT1),
    sample(UnpackMinusT1, Rows),
    arith(W, Load, Rows),
    arith(W, Ntt, Rows | Again),
    move(FromSponge, SizeTr, ToRam, AtTr),
    move(FromInput, SizeCommit, ToRam, AtCommit),                       // 2
    Challenge,                                                          // 8
    arith(W, Product, Rows | Again, W),                                 // 9
    move(FromInput, SizeZ, Columns | ToSampler),
    sample(UnpackZ, Columns),
    arith(ZHat, Load, Columns),
    arith(ZHat, Ntt, Columns | Again),
    move(FromInput, SizeHints, ToSampler | EndsPacket),
    sample(UnpackHints),
    Message,                                                            // 7
    MatrixRow,                                                          // 5
    arith(W, Mac, Rows | Across | Add, ZHat),                           // 9
    arith(W, Intt, Rows),
    arith(W, Finish, Rows | Show, W),
    pack(PackUseHint, Rows | Again | Sync, AtW1),                       // 10
    HashCommitment,                                                     // 12
    move(FromSponge, SizeCommit, Compare, AtCommit),                    // 13
    control(Stop)
  };

  // Where signing starts.
  localparam Entry = {
    only(IfHedged, move(FromInput, Size32, ToRam, AtRnd)),
    only(IfGivenKey, control(SkipKeygen))
  };

  // Algorithm 6. For signing from a seed, the key stays in the byte RAM and A in the inbox.
  localparam Keygen = {
    move(FromInput, Size32, ToHash | EndsPacket),                       // 1
    move(FromJob, SizeDims, ToHash | EndsHash),
    move(FromSponge, Size128, ToRam, AtRho),
    expand(ExpandS1, Size64, AtRhoPrime),                               // 4
    sample(SampleEta, Columns),
    arith(YHat, Load, Columns | Show),
    arith(YHat, Ntt, Columns),
    pack(PackEta, Columns | Again | PrivateKey, AtS1),
    expand(ExpandS2, Size64, AtRhoPrime),
    sample(SampleEta, Rows),
    arith(W, Load, Rows | Show),
    pack(PackEta, Rows | Again | PrivateKey, AtS2),
    MatrixRow,                                                          // 3
    arith(Acc, Mac, Rows | Across, YHat),                               // 5
    arith(Acc, Intt, Rows),
    arith(W, Finish, Rows | Add | Show, Acc),
    pack(PackT0, Rows | PrivateKey | SyncLast, AtT0),                   // 6
    pack(PackT1, Rows | Again | SyncLast, AtT1),
    move(FromRam, Size32, Sync | ToHash | PublicKey, AtRho),            // 8, 9
    move(FromRam, SizeT1,
         Rows | Again | SyncLast | ToHash | EndsHash | PublicKey | EndsPacket, AtT1),
    only(IfFullKeygen, move(FromRam, Size32, PrivateKey, AtRho)),       // 10
    only(IfFullKeygen, move(FromRam, Size32, PrivateKey, AtKey)),
    move(FromSponge, SizeTr, ToRam | PrivateKey | EndsPacket, AtTr),
    only(IfKeygen, control(Stop)),
    control(EndMatrix)
  };

  // Transforms a pair of polynomials of s1, or of -s2, as one.
  function automatic logic [7*StepBits-1:0] key_pair(core_e core, vector_e pair, options_t last);
    options_t loop = pair == S1Hat ? ColumnPairs : RowPairs;
    sample_e unpack = pair == S1Hat ? UnpackS1 : UnpackMinusS2;
    place_e place = pair == S1Hat ? AtS1 : AtS2;
    return {
      on(core, move(FromInput, SizeEta, loop | KeySource | ToSampler, place)),
      on(core, sample(unpack, loop)),
      on(core, arith(pair, Load, loop)),
      on(core, move(FromInput, SizeEta, loop | High | KeySource | ToSampler, place)),
      on(core, sample(unpack, loop | High)),
      on(core, arith(pair, Load, loop | High | Add)),
      on(core, arith(pair, Ntt, loop | last))
    };
  endfunction

  // Transforms a polynomial of t0.
  function automatic logic [4*StepBits-1:0] key_row(core_e core, options_t last);
    return {
      on(core, move(FromInput, SizeT0, Rows | KeySource | ToSampler | EndsPacket, AtT0)),
      on(core, sample(UnpackT0, Rows)),
      on(core, arith(T0Hat, Load, Rows)),
      on(core, arith(T0Hat, Ntt, Rows | last))
    };
  endfunction

  function automatic logic [2*StepBits-1:0] next_mask(core_e core);
    return {on(core, expand(ExpandMask, Size64, AtRhoPrime)), on(core, sample(SampleMask, Across))};
  endfunction

  // One polynomial of z = y + c s1, from the product of its pair.
  function automatic logic [5*StepBits-1:0] response(core_e core, options_t half, options_t last);
    options_t loop = ColumnPairs | half;
    return {
      on(LowMemory, expand(ExpandMaskAgain, Size64, AtRhoPrime, loop)),
      on(LowMemory, sample(SampleMask, loop)),
      on(core, only(UnlessOwnSlot, arith(Z, Load, loop | Kept))),
      on(core, arith(Z, Finish, loop | Add | Show, Acc)),
      on(core, pack(PackZ, loop | last, AtZ))
    };
  endfunction

  // Algorithm 7, up to its loop. A resident core samples the masks one attempt ahead.
  localparam Sign = {
    only(IfGivenKey, move(FromInput, Size32, ToRam, AtRho)),            // 1
    only(IfGivenKey, move(FromInput, Size32, ToRam, AtKey)),
    only(IfGivenKey, move(FromInput, SizeTr, ToRam, AtTr)),
    on(LowMemory, only(IfGivenKey, move(FromInput, SizeEta, Columns | Again | ToRam, AtS1))),
    on(LowMemory, only(IfGivenKey, move(FromInput, SizeEta, Rows | Again | ToRam, AtS2))),
    on(LowMemory, only(IfGivenKey,
                       move(FromInput, SizeT0, Rows | Again | ToRam | EndsPacket, AtT0))),
    key_pair(Resident, S1Hat, Again),                                   // 2
    key_pair(Resident, S2Hat, Again),                                   // 3
    key_row(Resident, Again),                                           // 4
    Message,                                                            // 6
    move(FromRam, Size32, ToHash, AtKey),                               // 7
    only(IfHedged, move(FromRam, Size32, ToHash, AtRnd)),
    move(FromRam, Size64, ToHash | EndsHash, AtMu),
    move(FromSponge, Size64, ToRam, AtRhoPrime),
    next_mask(Resident)                                                 // 11
  };

  // The test on r0 fails more often than that on z, so it comes first. A Test judges what the
  // packer was given before it; it stands after the next product, which hides the packer's delay.
  // Where z is not kept, it is computed a second time, for the port.
  localparam Attempt = {
    next_mask(LowMemory),                                               // 11, 31
    arith(YHat, Load, Columns | Keep),
    arith(YHat, Ntt, Columns | Again),
    MatrixRow,                                                          // 5
    arith(Acc, Mac, Rows | Across, YHat),                               // 12
    arith(Acc, Intt, Rows),
    arith(W, Finish, Rows | Show, Acc),
    pack(PackW1, Rows | Again | Sync, AtW1),                            // 13
    HashCommitment,                                                     // 15
    move(FromSponge, SizeCommit, ToRam, AtCommit),
    on(Resident, only(IfOwnSlot, arith(Z, Load, Columns | Again | Kept))),
    Challenge,                                                          // 16, 17
    next_mask(Resident),                                                // 11, 31
    key_pair(LowMemory, S2Hat, Plain),
    arith(Acc, Product, RowPairs, S2Hat),                               // 19
    arith(Acc, Intt, RowPairs),
    on(EarlyExit, control(Test, RowPairs)),                             // 23
    arith(W, Finish, RowPairs | Add | Show, Acc),
    arith(W, Finish, RowPairs | High | Add | Show, Acc),
    pack(CheckLow, RowPairs),                                           // 21
    pack(CheckLow, RowPairs | Again),
    key_pair(LowMemory, S1Hat, Plain),
    arith(Acc, Product, ColumnPairs, S1Hat),                            // 18
    arith(Acc, Intt, ColumnPairs),
    on(EarlyExit, control(Test, ColumnPairs)),                          // 23
    response(AnyCore, Plain, Plain),                                    // 20
    response(AnyCore, High, Again),
    key_row(LowMemory, Plain),
    arith(Acc, Product, Rows, T0Hat),                                   // 25
    arith(Acc, Intt, Rows),
    only(IfFirstRow, control(Test, Rows)),                              // 23
    arith(W, Copy, Rows | Show),
    arith(Acc, Finish, Rows | Show, Acc),
    pack(MakeHints, Rows | Again),                                      // 26
    control(Test),                                                      // 28
    move(FromRam, SizeCommit, Signature, AtCommit),                     // 33
    key_pair(LowMemory, S1Hat, Plain),
    on(LowMemory, arith(Acc, Product, ColumnPairs, S1Hat)),
    on(LowMemory, arith(Acc, Intt, ColumnPairs)),
    response(LowMemory, Plain, Signature),
    response(LowMemory, High, Signature | Again),
    pack(PackHints, Sync, AtHints),
    on(Resident, move(FromRam, SizeZ, Columns | Again | Signature, AtZ)),
    move(FromRam, SizeHints, Sync | Signature | EndsPacket, AtHints),
    control(Stop)
  };

  // Verification comes first, so a core that only verifies keeps a prefix of the program.
  localparam Program = {Verify, Entry, Keygen, Sign, Attempt};

  localparam int unsigned EntryStart = $bits(Verify) / StepBits;
  localparam int unsigned KeygenStart = EntryStart + $bits(Entry) / StepBits;
  localparam int unsigned SignStart = KeygenStart + $bits(Keygen) / StepBits;
  localparam int unsigned AttemptStart = SignStart + $bits(Sign) / StepBits;
  localparam int unsigned ProgramSteps = $bits(Program) / StepBits;

endpackage
