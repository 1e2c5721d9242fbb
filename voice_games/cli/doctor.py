"""`voice-games doctor`: check everything that play depends on, and say how to mend each fault."""

from collections.abc import Mapping

from voice_games.doctor.checks import findings


def run(setup: bool, devices: Mapping[str, str]) -> int:
    faults = 0
    for finding in findings(setup, devices):
        print(finding, flush=True)
        faults += finding.state == "fault"
    print(f"\n{faults} {'fault' if faults == 1 else 'faults'} to mend." if faults else "\nReady to play.")
    return 1 if faults else 0
