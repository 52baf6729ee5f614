"""The tables of docs/assurance.md."""

from collections import Counter

from evidence import proofs as proving
from evidence import records

from .cells import NONE, Row, table, whole
from .measurements import Command, listed

_PARTS = ("constant-time", "zeroize", "robustness")


def proofs() -> str:
    claims = {proof.module: proof.claim for proof in proving.proofs().values()}
    settings = Counter(each["module"] for each in records.read("prove").values() if each["ok"])
    rows = ([f"`{name}`", str(settings[name]), claim] for name, claim in claims.items())
    return table(["Proof", "Settings", "Claim"], rows)


def audits() -> str:
    def row(audit: Command) -> Row:
        passed = [check for check in audit.read()["checks"] if check["result"] == "passed"]
        trials = (sum(each["trials"] for each in passed if each["part"] == part) for part in _PARTS)
        soaks = [soak.read()["checks"][0] for soak in listed("soak", audit.asked.design)]
        totals = (soaks[0]["trials"], soaks[0]["cycles"] / 1e6) if soaks else (None, None)
        return [f"`{audit.asked.design}`", *(whole(n or None) for n in trials), *map(whole, totals)]

    header = ["Design", "Constant time", "Zeroize", "Robustness", "Soak: jobs", "Million cycles"]
    return table(header, map(row, listed("audit")))


def faults() -> str:
    columns = {
        "Harmless": "harmless",
        "Detected": "detected",
        "Refused": "refused",
        "Hung": "hung",
        "Silently wrong": "wrong",
        "Key shown": "key_shown",
        "Seed shown": "seed_shown",
        "Forgery accepted": "forged",
    }
    rows = (
        [
            f"`{campaign.asked.design}`",
            f"{check['trials']:,} {check['name'].removesuffix(' flips')}",
            *(whole(check["effects"][name]) for name in columns.values()),
        ]
        for campaign in listed("faults")
        for check in campaign.read()["checks"]
    )
    return table(["Design", "Flips", *columns], rows)


def leakage(design: str) -> str:
    def row(command: Command) -> Row:
        run, end = command.read(), command.asked.zeroize_at
        case = "" if run["case"] == "good" else f", {run['case']}"
        case += ", private" * run["private"] + (f", wiped in cycle {int(end):,}" if end else "")
        return [
            run["set"],
            f"`{run['operation']}`{case}",
            "on" if run["masks"] else "**off**",
            *(whole(run[name]) for name in ("traces", "cycles", "nets_tested", "leaking_nets")),
            whole(run["power"]["leaking_samples"]),
            "leaks" if run["leaks"] else "none",
        ]

    header = ["Set", "Job", "Masks", "Traces", "Cycles", "Nets", "Nets that leak"]
    runs = (each for each in listed("leakage", design) if each.path.exists())
    return table([*header, "Cycles whose power leaks", "Findings"], map(row, runs))


def strength() -> str:
    covered, mutated = records.read("cover"), records.read("mutate").values()

    def row(name: str, *folders: str) -> Row:
        cells = []
        for kind in ("line", "branch"):
            hit, points = map(sum, zip(*(covered[folder][kind] for folder in folders), strict=True))
            cells.append(f"{1000 * hit // points / 10:g}% of {points:,}" if points else NONE)
        for kind in ("checks", "random"):
            mine = [each for r in mutated if r["folder"] in folders for each in r[kind]]
            caught = sum(bool(each["caught_by"]) for each in mine)
            cells.append(f"{caught} of {len(mine)}" if mine else NONE)
        return [name, *cells]

    header = ["RTL", "Blocks", "Branches", "Broken checks caught", "Random mutants caught"]
    return table(header, [*(row(f"`{name}`", name) for name in covered), row("All", *covered)])


def survivors() -> str:
    rows = []
    for file, record in records.read("mutate").items():
        for mutant in (each for each in record["random"] if not each["caught_by"]):
            old, new = (f"`{mutant[key]}`".replace("|", "\\|") for key in ("old", "new"))
            rows.append([f"`{file}`", f"{old} becomes {new}", mutant.get("about", "Not explained")])
    return table(["File", "Mutant", "Why no test notices"], rows)
