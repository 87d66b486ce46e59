from collections import Counter

from tests.symbolic import fuzzing


def test_nothing_that_is_proved_is_refuted():
    verdicts = {seed: fuzzing.verdicts(seed) for seed in range(120)}
    assert [seed for seed, pair in verdicts.items() if pair == ("proved", "refuted")] == []
    counts = Counter(verdicts.values())
    assert counts["proved", "agreed"] > 30 and counts["unproved", "refuted"] > 10


def test_garbled_text_gets_a_verdict_and_never_a_crash():
    assert {"malformed", "false", "accepted"} <= set(map(fuzzing.garbled, range(400)))
