"""Questions asked of a design: is it right, how fast is it, and how does it compare."""
