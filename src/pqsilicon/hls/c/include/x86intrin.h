/* In place of clang's own, which refuses to be included for this target. */
