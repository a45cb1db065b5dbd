"""The titles of the groups of patterns, in the order in which the lab's library and the gallery show them."""

SHELVES = {
    "gun": {"en": "Guns", "ru": "Ружья"},
    "spaceship": {"en": "Spaceships", "ru": "Корабли"},
    "oscillator": {"en": "Oscillators", "ru": "Осцилляторы"},
    "methuselah": {"en": "Methuselahs", "ru": "Долгожители"},
    "puffer": {"en": "Puffers", "ru": "Паровозы"},
    "breeder": {"en": "Breeders", "ru": "Размножители"},
    "spacefiller": {"en": "Spacefillers", "ru": "Заполнители"},
    "still-life": {"en": "Still lifes", "ru": "Натюрморты"},
    "eater": {"en": "Eaters", "ru": "Пожиратели"},
    "reflector": {"en": "Reflectors", "ru": "Отражатели"},
    "logic": {"en": "Logic from gliders", "ru": "Логика на глайдерах"},
    "other": {"en": "Other rules", "ru": "Другие правила"},
    "one-colour": {"en": "Life+ in one colour", "ru": "«Жизнь+» в одном цвете"},
    "two-colours": {"en": "Life+ in two colours", "ru": "«Жизнь+» в двух цветах"},
    "fractal": {"en": "Fractals", "ru": "Фракталы"},
    "solid": {"en": "Gliders in a volume", "ru": "Объёмные глайдеры"},
}
