"""python -m evidence prove [NAME...] | mutate | cover. The exit status is 1 if a claim fails."""

import argparse
import json
import sys

from pqsilicon import PqsiliconError

from . import coverage, mutation, proofs

parser = argparse.ArgumentParser(prog="evidence", description=__doc__)
parser.add_argument("kind", choices=["prove", "mutate", "cover"])
parser.add_argument("names", nargs="*", help="the proofs to run; by default all")
parser.add_argument("--json", action="store_true", help="print the whole result")
asked = parser.parse_args()
kinds = {"prove": lambda: proofs.run(asked.names), "mutate": mutation.run, "cover": coverage.run}
try:
    result = kinds[asked.kind]()
except PqsiliconError as error:
    parser.exit(2, f"error: {error}\n")
whole = asked.json or asked.kind == "cover"
print(json.dumps(result, indent=1) if whole else "Passed" if result["ok"] else "FAILED")
sys.exit(not result["ok"])
