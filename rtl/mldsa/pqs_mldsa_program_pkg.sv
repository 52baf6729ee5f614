// Key generation, signing and verification (FIPS 204, Algorithms 6 to 8) as steps for the engines.
//
// Steps are handed out in order, and each engine runs its own in order, as soon as their data is
// there. The arithmetic engine takes polynomials in the order that the sampler makes them, and the
// packer in the order that they are shown. A line comment gives the line of the standard's
// algorithm.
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

  // Starts H(mu || w1Encode(w1)).
  localparam HashCommitment = {
    move(FromRam, Size64, ToHash, AtMu),
    move(FromRam, SizeW1, Rows | Again | Sync | ToHash | EndsHash, AtW1)
  };

  // c^ = NTT(SampleInBall(c~)).
  localparam Challenge = {
    expand(ExpandBall, SizeCommit, AtCommit),
    sample(SampleBall),
    arith(Acc, Load, Acc),
    arith(CHat, Ntt, Acc)
  };

  // Gives row i of A to the inbox.
  localparam MatrixRow = {
    only(UnlessMatrix, expand(ExpandRow, Size32, AtRho, Rows)),
    only(UnlessMatrix, sample(SampleUniform, Rows | Across))
  };

  // Algorithm 8. t1 is unpacked while it is hashed, and the sampler checks z as it unpacks it.
  localparam Verify = {
    move(FromInput, Size32, ToRam | ToHash, AtRho),                     // 1, 6
    move(FromInput, SizeT1, Rows | ToHash | EndsHash | ToSampler),
    sample(UnpackMinusT1, Rows),
    arith(Acc, Load, Acc, Rows),
    arith(THat, Ntt, Acc, Rows | Again),
    move(FromInput, SizeCommit, ToRam, AtCommit),                       // 2
    move(FromInput, SizeZ, Columns | ToSampler),
    sample(UnpackZ, Columns),
    arith(Acc, Load, Acc, Columns),
    arith(YHat, Ntt, Acc, Columns | Again),
    move(FromInput, SizeHints, ToSampler | EndsPacket),
    sample(UnpackHints),
    move(FromSponge, SizeTr, ToRam, AtTr),
    Message,                                                            // 7
    Challenge,                                                          // 8
    MatrixRow,                                                          // 5
    arith(Acc, Product, THat, Rows),                                    // 9
    arith(Acc, Mac, YHat, Rows | Across | Add),
    arith(Acc, Intt, Acc, Rows),
    arith(Acc, Finish, Acc, Rows | Show),
    pack(PackUseHint, Rows | Again | Sync, AtW1),                       // 10
    HashCommitment,                                                     // 12
    move(FromSponge, SizeCommit, Compare, AtCommit),                    // 13
    control(Stop)
  };

  // Where key generation and signing start.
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
    arith(Acc, Load, Acc, Columns | Show),
    arith(S1Hat, Ntt, Acc, Columns),
    pack(PackEta, Columns | Again | PrivateKey, AtS1),
    expand(ExpandS2, Size64, AtRhoPrime),
    sample(SampleEta, Rows),
    arith(W, Load, Acc, Rows | Show),
    pack(PackEta, Rows | Again | PrivateKey, AtS2),
    MatrixRow,                                                          // 3
    arith(Acc, Mac, S1Hat, Rows | Across),                              // 5
    arith(Acc, Intt, Acc, Rows),
    arith(Acc, Finish, W, Rows | Add | Show),
    pack(PackT0, Rows | PrivateKey | SyncLast, AtT0),                   // 6
    pack(PackT1, Rows | Again | SyncLast, AtT1),
    move(FromRam, Size32, Sync | ToHash | PublicKey, AtRho),            // 8, 9
    move(FromRam, SizeT1,
         Rows | Again | SyncLast | ToHash | EndsHash | PublicKey | EndsPacket, AtT1),
    only(IfFullKeygen, move(FromRam, Size32, PrivateKey, AtRho)),       // 10
    only(IfFullKeygen, move(FromRam, Size32, PrivateKey, AtKey)),
    move(FromSponge, SizeTr, ToRam | PrivateKey | EndsPacket, AtTr),
    only(IfKeygen, control(Stop)),
    control(KeepMatrix)
  };

  // Algorithm 7, up to its loop. The masks are always sampled one attempt ahead.
  localparam Sign = {
    only(IfGivenKey, move(FromInput, Size32, ToRam, AtRho)),            // 1
    only(IfGivenKey, move(FromInput, Size32, ToRam, AtKey)),
    only(IfGivenKey, move(FromInput, SizeTr, ToRam, AtTr)),
    move(FromInput, SizeEta, Columns | KeySource | ToSampler, AtS1),    // 2
    sample(UnpackS1, Columns),
    arith(Acc, Load, Acc, Columns),
    arith(S1Hat, Ntt, Acc, Columns | Again),
    move(FromInput, SizeEta, Rows | KeySource | ToSampler, AtS2),       // 3
    sample(UnpackMinusS2, Rows),
    arith(Acc, Load, Acc, Rows),
    arith(S2Hat, Ntt, Acc, Rows | Again),
    move(FromInput, SizeT0, Rows | KeySource | ToSampler | EndsPacket, AtT0),  // 4
    sample(UnpackT0, Rows),
    arith(Acc, Load, Acc, Rows),
    arith(THat, Ntt, Acc, Rows | Again),
    Message,                                                            // 6
    move(FromRam, Size32, ToHash, AtKey),                               // 7
    only(IfHedged, move(FromRam, Size32, ToHash, AtRnd)),
    move(FromRam, Size64, ToHash | EndsHash, AtMu),
    move(FromSponge, Size64, ToRam, AtRhoPrime),
    expand(ExpandFirstMask, Size64, AtRhoPrime),                        // 11
    sample(SampleMask, Across)
  };

  localparam Attempt = {
    arith(Y, Load, Acc, Columns),
    arith(YHat, Ntt, Y, Columns | Again),
    MatrixRow,                                                          // 5
    arith(Acc, Mac, YHat, Rows | Across),                               // 12
    arith(Acc, Intt, Acc, Rows),
    arith(W, Finish, Acc, Rows | Show),
    pack(PackW1, Rows | Again | Sync, AtW1),                            // 13
    control(KeepMatrix),
    HashCommitment,                                                     // 15
    move(FromSponge, SizeCommit, ToRam, AtCommit),
    Challenge,                                                          // 16, 17
    expand(ExpandNextMask, Size64, AtRhoPrime),                         // 11, 31
    sample(SampleMask, Across),
    arith(Acc, Product, S1Hat, Columns),                                // 18
    arith(Acc, Intt, Acc, Columns),
    arith(Acc, Finish, Y, Columns | Add | Show),                        // 20
    pack(PackZ, Columns | Again, AtZ),
    arith(Acc, Product, S2Hat, Rows),                                   // 19
    arith(Acc, Intt, Acc, Rows),
    arith(W, Finish, W, Rows | Add | Show),
    pack(CheckLow, Rows | Again),                                       // 21
    control(Test),                                                      // 23
    arith(Acc, Copy, W, Rows | Show),
    arith(Acc, Product, THat, Rows),                                    // 25
    arith(Acc, Intt, Acc, Rows),
    arith(Acc, Finish, Acc, Rows | Show),
    pack(MakeHints, Rows | Again),                                      // 26
    control(Test),                                                      // 28
    pack(PackHints, Sync, AtHints),                                     // 33
    move(FromRam, SizeCommit, Signature, AtCommit),
    move(FromRam, SizeZ, Columns | Again | Signature, AtZ),
    move(FromRam, SizeHints, Sync | Signature | EndsPacket, AtHints),
    control(Stop)
  };

  // Verification comes first, so a core that only verifies keeps a prefix of the program.
  localparam Program = {Verify, Entry, Keygen, Sign, Attempt};

  localparam int unsigned EntryStart = $bits(Verify) / StepBits;
  localparam int unsigned SignStart = EntryStart + $bits({Entry, Keygen}) / StepBits;
  localparam int unsigned AttemptStart = SignStart + $bits(Sign) / StepBits;
  localparam int unsigned ProgramSteps = $bits(Program) / StepBits;

endpackage
