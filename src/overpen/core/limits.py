"""Every limit on input and work. The manual's page of limits lists each of them."""

# Inputs
NUMBER = 1_000_000_000  # any number whose input states no range of its own
TEXT_CHARACTERS = 200  # a name or a code
REQUEST_BYTES = 2_000_000

# Dice
DICE_IN_A_POOL = 1_000
TARGET_NUMBER = 2_000
ROLLS_IN_AN_ACTION = 10_000
DICE_OFFERED = 12  # with odds, for a pool that is chosen mid-action

# Odds and comparisons
REPEATS = 1_000
EXACT_STEPS = 2_000_000
EXACT_HEAVY_STEPS = 600_000
EXACT_SECONDS = 15
TRIALS = 20_000
SAMPLING_HEAVY_STEPS = 160_000
SAMPLING_SECONDS = 10
ATTEMPTS_LISTED = 1_000
FRACTION_DIGITS = 1_000
CELLS = 250_000
CHART_PANELS = 12

# Playtests
PLAYTEST_FIGHTS = 100_000_000  # in all its cells
PLAYTEST_CELLS = 200
PLAYTEST_TURNS = 1_000

# 'Mechs
MTF_BYTES = 5_000_000
MECH_POINTS = 1_000  # armor or structure in one location
GROUPS_IN_A_HIT = 100
MECH_WEAPONS = 5_000  # in a rule set
WEAPON_SIZES = 40  # in one family
STUDY_TRIALS = 1_000  # of each bin
CATALOGUE_FILES = 200_000
ARCHIVE_BYTES = 2_000_000_000  # the 'Mech files of one archive, unpacked

# Shadowrun
POWER = 1_000  # each number of a damage code
RATING = 1_000  # a barrier's or an armor's rating, an attribute, a modifier
ROUNDS = 1_000  # fired in one attack
SQUARES_CROSSED = 50  # suppressed squares that one target enters
CYBERWARE_ITEMS = 1_000

# Imported files
IMPORT_BYTES = 20_000_000
IMPORT_ROWS = 100_000
IMPORT_COLUMNS = 1_000
IMPORT_CELLS = 2_000_000
CELL_CHARACTERS = 1_000  # that are read of free text, such as accessories
MAGAZINE = 10_000
CHARACTER_ITEMS = 2_000  # in each list of a saved character
WORKBOOK_BYTES = 50_000_000  # unpacked
NESTING = 100  # of JSON, XML and TOML
RULE_FILE_BYTES = 1_000_000
UNITS_IN_A_LIST = 500

# The web app
WEB_UPLOAD_BYTES = 50_000_000
WEB_LIVE_SECONDS = 2  # for the odds beside a form: this long for exact ones, then as long for an estimate
WEB_API_SECONDS = 6  # likewise, for odds through the HTTP API
WEB_PLAYTEST_SECONDS = 30  # through the HTTP API, after which it gives the fights so far
WEB_SECONDS = 60  # for any calculation, its wait included
WEB_WAITING = 16  # calculations in the queue
WEB_CELLS = 5_000

# Tables
PIECES = 500  # on one table
PLACE = 50_000  # a piece's metres or hexes from 0
TABLE_EXPORT_BYTES = 200_000_000
TABLE_WAIT_SECONDS = 30  # for another writer to finish
