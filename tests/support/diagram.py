"""The conversation's table, drawn for the docs."""

from collections import defaultdict

from voice_games.host.machine import AWAKE, NAMES, TABLE, Row

_REPLIES = ("answer", "doubt", "miss", "silence")


def diagram() -> str:
    """In Mermaid: what the four replies do, and the moves that every waking state shares."""
    labels: dict[tuple[str, str], list[str]] = defaultdict(list)
    for row in TABLE:
        shared = set(AWAKE) <= set(row.states)
        for state in row.states:
            if shared or row.trigger in _REPLIES or state not in AWAKE:
                source = "awake" if shared and state in AWAKE else NAMES[state]
                for dest in row.leads_to:
                    labels[source, "awake" if source == "awake" and dest in AWAKE else NAMES[dest]].append(
                        row.trigger
                    )
    lines = ["stateDiagram-v2", "    [*] --> starting", "    state awake {"]
    lines += [*(f"        {NAMES[state]}" for state in AWAKE), "    }"]
    lines += [f"    {a} --> {b}: {', '.join(dict.fromkeys(on))}" for (a, b), on in labels.items()]
    return "\n".join(lines)


def handlers() -> str:
    """In Markdown: the function behind each of the four replies."""

    def cell(rows: list[Row]) -> str:
        return f"`{rows[0].handler.__name__}`" if rows else "ignored"

    rows = [("State", *_REPLIES), ("---",) * (len(_REPLIES) + 1)]
    for state in AWAKE:
        found = ([row for row in TABLE if state in row.states and row.trigger == on] for on in _REPLIES)
        rows.append((NAMES[state], *map(cell, found)))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


if __name__ == "__main__":
    print(diagram(), handlers(), sep="\n\n")
