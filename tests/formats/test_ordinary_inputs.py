"""Files and pastes as people really bring them. Each line of the table says what is to come of one."""

import base64
import json
from pathlib import Path

import pytest

import lifeplus as lp
from tests.support import DATA

CASES = [json.loads(line) for line in (DATA / "ordinary-inputs.jsonl").read_text("utf-8").splitlines()]


def faults(expected, run, notes):
    told = " ".join([*notes, run.err]).lower()
    if expected.get("mentions", "") not in told:
        yield f"no word of {expected['mentions']}: {told}"
    if expected.get("refuse") or run.status:
        yield from [f"exit status {run.status}: {run.err}"] * (run.status != 2 * expected.get("refuse", 0))
        return
    pattern = lp.load("saved.rle")
    found = {
        "cells": pattern.normalized().cells().tolist(),
        "states": pattern.states().tolist(),
        "rule": str(pattern.rule),
        "note": bool(notes),
        "corner": pattern.bounds and list(pattern.bounds.min),
        "apgcode": "apgcode" in expected and pattern.apgcode(),
        "keeps": expected.get("keeps", "") in " ".join(pattern.comments) and expected.get("keeps"),
    }
    yield from (f"{key}: {found[key]}" for key in found if found[key] != expected.get(key, found[key]))


@pytest.mark.parametrize("case", CASES, ids=[f"{case['kind']}: {case['name']}" for case in CASES])
def test_it_is_read_rightly_or_refused_with_its_cause(case, command, caplog):
    Path(case["name"]).write_bytes(case["text"].encode() if "text" in case else base64.b64decode(case["base64"]))
    run = command("convert", case["name"], "saved.rle", *case.get("flags", []))
    notes, expected, wrong = [*caplog.messages], case["expect"], []
    while expected:
        wrong.append([*faults(expected, run, notes)])
        expected = expected.get("or")
    assert [] in wrong
