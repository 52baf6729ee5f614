"""The proofs, mutation and coverage behind docs/assurance.md."""
