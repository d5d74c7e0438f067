"""Writes households.csv, an invented survey. Run it from the project's root."""

import numpy as np
import pandas as pd

DISTRICTS = {"Coast": ["Bayside", "Harbour", "Saltmarsh"], "Hills": ["Highfield", "Pinewood", "Stonegate"]}
DISTRICTS |= {"Plains": ["Longmeadow", "Millbrook", "Wheatlands"]}
# The answers to each question from the poorest up, and the wealth at which each gives way to the next.
QUESTIONS = {
    "floor": (["earth", "planks", "cement", "tiles"], [-0.5, 0.1, 1.2]),
    "water": (["river", "well", "public tap", "piped"], [-1.1, -0.2, 0.7]),
    "toilet": (["no facility", "pit latrine", "flush"], [-0.9, 0.6]),
    "fuel": (["firewood", "kerosene", "gas"], [0.2, 0.8]),
    "radio": (["no", "yes"], [-0.4]),
    "fridge": (["no", "yes"], [0.9]),
    "schooling": (["none", "primary", "secondary", "higher"], [-0.8, 0.3, 1.4]),
    "rooms": ([1, 2, 3, 4], [-0.7, 0.4, 1.3]),
}
N_HOUSEHOLDS = 600

random = np.random.default_rng(7)
places = pd.DataFrame([(region, name) for region, names in DISTRICTS.items() for name in names])
chosen = random.integers(len(places), size=N_HOUSEHOLDS)
wealth = random.normal(0, 0.5, len(places))[chosen] + random.normal(0, 0.8, N_HOUSEHOLDS)
table = places.iloc[chosen].set_axis(["region", "district"], axis=1).reset_index(drop=True)
table.insert(0, "household", [f"H{number:03}" for number in range(1, N_HOUSEHOLDS + 1)])
table["weight"] = random.uniform(20, 60, len(places)).round()[chosen].astype(int)
table["members"] = 1 + random.poisson(np.exp(1.2 - 0.15 * wealth))
table["people"] = table.weight * table.members
for question, (answers, cuts) in QUESTIONS.items():
    table[question] = np.array(answers)[np.searchsorted(cuts, wealth + random.normal(0, 0.7, N_HOUSEHOLDS))]
table.to_csv("sample_data/households.csv", index=False)
