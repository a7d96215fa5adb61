"""An agent for bot-match. It shoots at the enemy it is likeliest to hit, calls its allies, and otherwise roams.

bot-match MAP --agents "python3 examples/agent.py,basic"
"""

import json
import random
import sys
from typing import Any

start: dict[str, Any] = json.loads(sys.stdin.readline())
dice = random.Random(start["seed"])
destination: list[float] = dice.choice(start["places"])

for line in sys.stdin:
    turn: dict[str, Any] = json.loads(line)
    action: dict[str, Any]
    if turn["enemies"]:
        enemy = max(turn["enemies"], key=lambda seen: seen["chance"])
        action = {"attack": {"kind": "shot", "target": enemy["player"]}, "say": enemy["position"]}
        if enemy["chance"] < 0.2:
            action |= {"go": enemy["position"], "pace": "walk"}
    else:
        if turn["messages"]:
            destination = turn["messages"][0]["says"]
        elif not turn["is_on_the_way"]:
            destination = dice.choice(start["places"])
        action = {"go": destination}
    print(json.dumps(action), flush=True)
