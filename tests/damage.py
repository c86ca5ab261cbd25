"""Checks truncated and damaged copies of a model under a memory cap."""

import os
import random
import resource
import shutil
from pathlib import Path

CAP_MIB = 1024
CHANGED_COPIES = 200


def check_damaged_copies(tensorvet, model):
    whole = model.read_bytes()
    copies = [whole[:size] for size in range(len(whole))]
    chance = random.Random(model.name)
    for _ in range(CHANGED_COPIES):
        changed = bytearray(whole)
        for _ in range(chance.randint(1, 4)):
            changed[chance.randrange(len(whole))] = chance.choice([0, 255, chance.randrange(256)])
        copies.append(changed)
    folder = Path("damaged")
    folder.mkdir()
    for number, copy in enumerate(copies):
        (folder / f"{number}.armnn").write_bytes(copy)
    summary = tensorvet.run("check", folder, status=(1, 2), **memory_cap(tensorvet)).stdout
    counts = [int(word) for word in summary.splitlines()[-1].split() if word.isdigit()]
    assert sum(counts) == len(copies)
    shutil.rmtree(folder)


def memory_cap(tensorvet):
    """A sanitizer reserves terabytes of addresses, so it has to keep the cap itself."""
    if "Available flags" in tensorvet("--version", env=sanitizer_options("help=1")):
        limits = f"hard_rss_limit_mb={CAP_MIB}:max_allocation_size_mb={CAP_MIB}:exitcode=99"
        return {"env": sanitizer_options(limits)}
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP_MIB << 20,) * 2)}


def sanitizer_options(options):
    return os.environ | {"ASAN_OPTIONS": options, "TSAN_OPTIONS": options}
