"""WireWorld and Langton's ant, written as rule files. Their states are numbered as in Golly."""

from dataclasses import replace

from lifeplus.world.rules.rule_files import read_rule_file
from lifeplus.world.rules.table_rule import TableRule

_WIREWORLD = """\
@RULE WireWorld
@TABLE
n_states:4
neighborhood:Moore
symmetries:permute
var any1={0,1,2,3}
var any2=any1
var any3=any1
var any4=any1
var any5=any1
var any6=any1
var any7=any1
var any8=any1
var no_head1={0,2,3}
var no_head2=no_head1
var no_head3=no_head1
var no_head4=no_head1
var no_head5=no_head1
var no_head6=no_head1
# A head becomes a tail, and a tail becomes wire. Wire beside one or two heads becomes a head.
1, any1,any2,any3,any4,any5,any6,any7,any8, 2
2, any1,any2,any3,any4,any5,any6,any7,any8, 3
3, 1,any1,no_head1,no_head2,no_head3,no_head4,no_head5,no_head6, 1
@COLORS
1 0 128 255
2 255 255 255
3 255 128 0
@NAMES
0 empty
1 electron head
2 electron tail
3 wire
"""

_LANGTONS_ANT = """\
@RULE Langtons-Ant
An ant turns right on white and left on black, changes that square's colour, and steps. Ants that meet vanish.
@TABLE
n_states:10
neighborhood:vonNeumann
symmetries:none
var next_white={0,6,7,8,9}
var next_black={1,2,3,4,5}
# The ants that will step each way, and all the other states.
var north={5,7}
var east={2,8}
var south={3,9}
var west={4,6}
var not_north={0,1,east,south,west}
var not_east={0,1,north,south,west}
var not_south={0,1,north,east,west}
var not_west={0,1,north,east,south}
var any1={0,1,north,east,south,west}
var any2=any1
var any3=any1
var any4=any1
# One ant arrives.
next_white, not_south,not_west,north,not_east, 2
next_white, not_south,not_west,not_north,east, 3
next_white, south,not_west,not_north,not_east, 4
next_white, not_south,west,not_north,not_east, 5
next_black, not_south,not_west,north,not_east, 6
next_black, not_south,not_west,not_north,east, 7
next_black, south,not_west,not_north,not_east, 8
next_black, not_south,west,not_north,not_east, 9
# No ant arrives, or several do.
next_white, any1,any2,any3,any4, 0
next_black, any1,any2,any3,any4, 1
@COLORS
0 244 242 236
1 32 32 32
2 224 48 32
3 224 48 32
4 224 48 32
5 224 48 32
6 255 144 112
7 255 144 112
8 255 144 112
9 255 144 112
@NAMES
0 white
1 black
2 ant heading north on white
3 ant heading east on white
4 ant heading south on white
5 ant heading west on white
6 ant heading north on black
7 ant heading east on black
8 ant heading south on black
9 ant heading west on black
"""


def parse_classic(name: str) -> TableRule | None:
    """The name must be exact, as `spelling_of_name` gives it. A built-in rule has no `definition` to be saved."""
    text = {"WireWorld": _WIREWORLD, "Langtons-Ant": _LANGTONS_ANT}.get(name)
    return replace(read_rule_file(name, text), definition=None) if text else None
