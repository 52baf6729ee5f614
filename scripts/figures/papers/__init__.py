"""The tables of docs/papers."""

from collections.abc import Callable

from . import basu, basu_findings, beckwith, imran, sattel, xing
from .findings import judged

FINDINGS = {
    "basu": basu_findings.FINDINGS,
    "sattel": sattel.FINDINGS,
    "beckwith": beckwith.FINDINGS,
    "xing": xing.FINDINGS,
    "imran": imran.FINDINGS,
}
TABLES: dict[str, Callable[..., str]] = {
    "findings": lambda paper: judged(FINDINGS[paper]),
    "hls-variants": basu.by_variant,
    "hls-kem-levels": basu.kem_levels,
    "hls-signature-levels": basu.signature_levels,
    "hls-keccak": basu.by_keccak,
    "hls-others": basu.others,
    "hls-pipelined": basu.pipelined,
    "hls-cells": basu.in_cells,
    "hls-functions": basu.critical_functions,
    "hls-kyber-functions": basu.kyber_functions,
    "elements": sattel.elements,
    "offload-times": sattel.offload_times,
    "kem-energy": beckwith.kems,
    "saber-energy": beckwith.saber,
    "signature-study": beckwith.signatures,
    "software-energy": beckwith.against_software,
    "lanes": xing.lanes,
    "saber-study": imran.designs,
    "saber-blocks": imran.blocks,
}
