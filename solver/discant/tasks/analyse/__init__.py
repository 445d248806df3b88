"""`analyse`: keys, Roman numerals, cadences and notes outside the chord."""
