// Rulesets that several tests use.

export const SMALL = 'game "Small"\nboard 2 x 3\nstart 2 each\nsow { direction anticlockwise }\ncapture <3>\n';

/** A description with its sentences. It leaves the side of a capture open, and its third sentence reads two ways. */
export const SOURCED = `game "Sourced"
source book "A made-up book" {
  1 "The board has two rows of three holes, with two seeds in each."
  2 "Seeds are sown to the right."
  3 "As soon as a seed makes three in a hole, they are taken."
  4 "The loser pays for the beer."
}
board 2 x 3 @book 1
start 2 each @book 1
sow {
  direction anticlockwise @book 2 implied "to the player's right"
}
capture <3> @book 3
leftovers to owner @editor "so that every seed counts"
`;

/** A board with no rules, and a game on it that is sown clockwise. */
export const UNRULED = `game "Seen once"
board 2 x 3
start 2 each
example "seen" { play A2; expect row A [3 0 2]; expect row B [3 2 2] }
`;

export const LEFTOVERS = `${SMALL}leftovers to owner\n`;
/** Two edits to that, each of which changes play. */
export const TWICE_EDITED = SMALL.replace("<3>", "<3,4>");

/** A round of sungka that South's only move ends. */
export const ROUND_ENDING = { game: "sungka", position: "1,0,0,0,0,0,0/0,0,0,0,0,0,0 67,30 south" };

/** A position of Item in which A18 is sown past the row's end, where its player has a choice. */
export const ROW_END = {
  game: "azigo",
  choices: "item",
  position: `${"0,".repeat(17)}5,0,0/${"1,".repeat(19)}1 10,10 south`,
};
