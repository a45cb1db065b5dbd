/** The Russian names of the built-in rules' states. A name is translated in parts, which commas separate. */

const WAYS = { north: "на север", east: "на восток", south: "на юг", west: "на запад" };

/** @type {Map<string, string>} */
const PARTS = new Map(
  Object.entries({
    // WireWorld and Langton's ant
    empty: "пусто",
    "electron head": "голова электрона",
    "electron tail": "хвост электрона",
    wire: "провод",
    white: "белая",
    black: "чёрная",
    // History, Super and Investigator
    dead: "мёртвая",
    live: "живая",
    "once live": "жила раньше",
    marked: "помеченная",
    start: "начальная",
    boundary: "граница",
    "marked for one life": "помеченная на одну жизнь",
    colour: "цвет",
    "no trail": "без следа",
    label: "метка",
    fading: "гаснущая",
    hidden: "скрытая",
    phase: "фаза",
    "always live": "всегда живая",
    "always dead": "всегда мёртвая",
    flashing: "мигающая",
    kills: "убивает",
    "gives birth": "рождает",
    "needs a live parent": "требует живого родителя",
    "live only for births": "живая только для рождений",
    "live only for survival": "живая только для выживания",
    // Von Neumann's rules
    ground: "основное",
    sensitised: "чувствительное",
    excited: "возбуждённое",
    confluent: "конфлюэнтное",
    charged: "заряженное",
    firing: "передаёт",
    "charged and firing": "заряженное и передаёт",
    crossing: "пересечение",
    "east and west": "восток и запад",
    "north and south": "север и юг",
    both: "оба направления",
  }),
);
for (const [way, russian] of Object.entries(WAYS)) {
  PARTS.set(`ordinary ${way}`, `обычное ${russian}`);
  PARTS.set(`special ${way}`, `особое ${russian}`);
  PARTS.set(`ant heading ${way} on white`, `муравей на белой, ${russian}`);
  PARTS.set(`ant heading ${way} on black`, `муравей на чёрной, ${russian}`);
}

/** A name with an unknown part, as from a user's rule file, stays as it is. @param {string} name */
export function stateInRussian(name) {
  const parts = name.split(", ").map((part) => {
    const [words, number = ""] = part.split(/(?= \d+$)/);
    return PARTS.get(words)?.concat(number);
  });
  return parts.includes(undefined) ? name : parts.join(", ");
}
