// Draws a board from its layout, and lets it be played by mouse or keyboard.

import { counted, fill, svg } from "../dom.js";

/** @import { Badge, Layout, Racer, Scene, Shape, Spot } from "../types.js" */

/** The least width of a hole's square on the screen, below which the board scrolls instead. */
const SMALLEST_CELL = 28;
const LARGEST_CELL = 96;
/** The width of a hole's square in the layout's units. */
const CELL = 60;
/** How far under a hole's top the hand is drawn, which keeps it clear of the count of the hole above. */
const HAND_DEPTH = 14;
/** Sunflower spacing: a seed that is added leaves the others where they lie. */
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** For special seeds that are not named after a colour. */
const SEED_COLOURS = ["#e2643c", "#5fb0e6", "#f0c93c", "#b884e0", "#62c482", "#f09cc0"];
/** A disc, a square, a diamond, a triangle and a cross, for those who cannot tell the colours apart. */
const SEED_SHAPES = [
  "M0 -7a7 7 0 1 0 0.01 0z",
  "M-6 -6h12v12h-12z",
  "M0 -8l8 8l-8 8l-8 -8z",
  "M0 -8l8 14h-16z",
  "M-3 -7.5h6v4.5h4.5v6h-4.5v4.5h-6v-4.5h-4.5v-6h4.5z",
];
/** The least height of a count on the screen, in pixels, and its height in the layout's units. */
const [SMALLEST_TEXT, COUNT_TEXT] = [12.5, 14.5];
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// Every board is painted with these gradients.
document.body.append(
  svg(
    "svg",
    { class: "unseen", "aria-hidden": "true" },
    svg(
      "linearGradient",
      { id: "wood", x2: 0.08, y2: 1 },
      svg("stop", { class: "wood-light" }),
      svg("stop", { class: "wood-dark", offset: 1 }),
    ),
    svg(
      "radialGradient",
      { id: "hollow", cy: 0.66, r: 0.7 },
      svg("stop", { class: "hollow-light", offset: 0.3 }),
      svg("stop", { class: "hollow-dark", offset: 1 }),
    ),
  ),
);

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * How many holes fit comfortably across an element.
 * @param {Element} element
 */
export function holesAcross(element) {
  return Math.max(8, Math.floor(element.clientWidth / 44));
}

/**
 * @param {Shape} shape
 * @param {string} kind
 */
function outline({ x, y, width, height, radius }, kind, grow = 0) {
  const [left, top] = [x - width / 2 - grow, y - height / 2 - grow];
  return svg("rect", {
    class: kind,
    x: left,
    y: top,
    width: width + 2 * grow,
    height: height + 2 * grow,
    rx: radius + grow,
  });
}

/**
 * A special seed, in its own colour and shape.
 * @param {string[]} kinds Such as `ruby` or `stone (South)`.
 * @param {number} kind
 */
export function specialSeed(kinds, kind) {
  const isColour = /^[a-z]+$/.test(kinds[kind]) && CSS.supports("color", kinds[kind]);
  const fill = isColour ? kinds[kind] : SEED_COLOURS[kind % SEED_COLOURS.length];
  return svg("path", { class: "special", fill, d: SEED_SHAPES[kind % SEED_SHAPES.length] });
}

/**
 * @param {Spot} spot
 * @param {number} place
 * @param {number} count
 * @param {SVGElement[]} special The special seeds among them, which lie in the middle and on top.
 */
function heap(spot, place, count, special = []) {
  const stretch = Math.sqrt(spot.width / spot.height);
  const drawn = Math.min(count, spot.width === spot.height ? 24 : 60);
  const reach = Math.sqrt(spot.width * spot.height) / 2 - (spot.width === spot.height ? 8 : 13);
  const spacing = Math.min(special.length ? 8.5 : 5.6, reach / Math.sqrt(drawn));
  const seeds = Array.from({ length: drawn }, (_, index) => {
    const [angle, distance] = [index * GOLDEN_ANGLE + place * 1.7, spacing * Math.sqrt(index + (drawn > 1 ? 0.55 : 0))];
    const x = spot.x + Math.cos(angle) * distance * stretch;
    const y = spot.y - 2 + (Math.sin(angle) * distance) / stretch;
    const position = `translate(${x.toFixed(1)} ${y.toFixed(1)})`;
    if (index < special.length) return svg("g", { transform: position }, special[index]);
    const transform = `${position} rotate(${(index * 67 + place * 31) % 180})`;
    return svg("ellipse", { class: `seed tone-${(index * 3 + place) % 4}`, rx: 5.2, ry: 4.3, transform });
  });
  return [...seeds.slice(special.length), ...seeds.slice(0, special.length)];
}

/**
 * A number on a small plate.
 * @param {number} number
 * @param {number} x
 * @param {number} y
 */
function plate(number, x, y) {
  const shape = { x: 0, y: 0, width: 10 + 9 * String(number).length, height: 18, radius: 9 };
  const face = svg("g", { class: "count" }, outline(shape, ""), svg("text", { y: 5.2 }, number));
  return svg("g", { transform: `translate(${x} ${y})` }, face);
}

/**
 * A small picture of a board, for the catalogue.
 * @param {Layout} layout
 * @param {number[]} seeds
 */
export function thumbnail(layout, seeds) {
  const shapes = [...layout.slabs, ...layout.spots.filter((spot) => !spot.store)];
  const edge = (/** @type {(shape: Shape) => number} */ of) => Math.max(...shapes.map(of)) + 2;
  const [left, top] = [edge((it) => it.width / 2 - it.x), edge((it) => it.height / 2 - it.y)];
  const [right, bottom] = [edge((it) => it.width / 2 + it.x), edge((it) => it.height / 2 + it.y)];
  const isOnBoard = (/** @type {Spot} */ spot) => spot.y > -top && spot.y < bottom;
  return svg(
    "svg",
    { class: "board", viewBox: `${-left} ${-top} ${left + right} ${top + bottom}`, "aria-hidden": "true" },
    layout.slabs.map((slab) => outline(slab, "slab")),
    layout.spots.flatMap((spot, place) =>
      isOnBoard(spot) ? [outline(spot, "hollow"), ...heap(spot, place, seeds[place])] : [],
    ),
  );
}

export class Board {
  /**
   * @param {Layout} layout
   * @param {string[]} seats The players' names.
   * @param {string[]} kinds The special kinds of seed.
   * @param {((place: number, event: MouseEvent | KeyboardEvent) => unknown) | null} pick `null` for a board to look at.
   */
  constructor(layout, seats, kinds, pick) {
    this.width = layout.width;
    this.seats = seats;
    this.kinds = kinds;
    this.spots = layout.spots;
    this.names = layout.spots.map((spot, place) =>
      spot.store ? `${seats[place - layout.spots.length + seats.length]}'s store` : spot.name,
    );
    this.seeds = layout.spots.map(() => 0);
    /** @type {Map<number, Badge>} */
    this.badges = new Map();
    /** @type {Set<number>} */
    this.playable = new Set();
    this.contents = layout.spots.map(() => svg("g", { "aria-hidden": "true" }));
    this.owners = layout.spots.map(() => svg("g"));
    this.places = layout.spots.map((spot, place) => {
      const attributes = { class: "place", "data-place": spot.name, role: pick ? "button" : "img" };
      const parts = [
        outline(spot, "lip", 1.5),
        outline(spot, "hollow"),
        outline(spot, "ring", 2.5),
        this.contents[place],
      ];
      const element = svg("g", attributes, parts);
      if (pick) this.listen(element, place, pick);
      return element;
    });
    this.hand = svg("g", { class: "hand", "aria-hidden": "true" });
    this.racers = svg("g", { class: "racers", "aria-hidden": "true" });
    this.element = svg(
      "svg",
      { class: "board", viewBox: `0 0 ${layout.width} ${layout.height}`, role: "group", "aria-label": "Board" },
      layout.slabs.map((slab) => outline(slab, "slab")),
      svg(
        "g",
        { class: "labels", "aria-hidden": "true" },
        layout.labels.map(({ x, y, text }) => svg("text", { x, y: y + 5 }, text)),
      ),
      this.places,
      svg("g", { class: "owners", "aria-hidden": "true" }, this.owners),
      this.hand,
      this.racers,
    );
    this.element.style.minWidth = `${(layout.width / CELL) * SMALLEST_CELL}px`;
    const fitsHeight = `max(${(54 * layout.width) / layout.height}vh, ${(layout.width / CELL) * 44}px)`;
    this.element.style.maxWidth = `min(${(layout.width / CELL) * LARGEST_CELL}px, ${fitsHeight})`;
    if (pick) this.rove(0);
  }

  /**
   * @param {SVGGElement} element
   * @param {number} place
   * @param {(place: number, event: MouseEvent | KeyboardEvent) => unknown} pick
   */
  listen(element, place, pick) {
    element.addEventListener("click", (event) => pick(place, event));
    element.addEventListener("focus", () => this.rove(place));
    element.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key in ARROWS) this.focus(this.neighbour(place, ARROWS[event.key]));
      else if (["Enter", " ", "+", "-"].includes(event.key)) pick(place, event);
      else return;
      event.preventDefault();
    });
  }

  /**
   * The board is one stop for the Tab key, and the arrows move within it.
   * @param {number} place
   */
  rove(place) {
    this.places.forEach((element, index) => element.setAttribute("tabindex", index === place ? "0" : "-1"));
  }

  /** @param {number} place */
  focus(place) {
    this.places[place]?.focus();
  }

  /**
   * @param {number} place
   * @param {number[]} way
   */
  neighbour(place, [across, down]) {
    const from = this.spots[place];
    const costs = this.spots.map(({ x, y }) => {
      const along = (x - from.x) * across + (y - from.y) * down;
      return along > 1 ? along + 2 * Math.abs((x - from.x) * down + (y - from.y) * across) : Infinity;
    });
    const least = Math.min(...costs);
    return least === Infinity ? place : costs.indexOf(least);
  }

  /** Keeps the counts legible on a small board, and out of the seeds' way on a large one. */
  fitText() {
    const scale = this.element.getBoundingClientRect().width / this.width || 1;
    const wanted = SMALLEST_TEXT / (COUNT_TEXT * scale);
    this.element.style.setProperty("--text-scale", Math.min(1.8, Math.max(0.72, wanted)).toFixed(2));
  }

  /** @param {Scene} scene */
  show({ seeds, badges, hand, here, racers }) {
    this.seeds = [...seeds];
    this.setBadges(badges);
    this.hold(racers.length ? 0 : hand, here);
    this.race(racers);
  }

  /** @param {Racer[]} racers The hands of a race, each in its player's colour. */
  race(racers) {
    const hand = (/** @type {Racer} */ { seat, seeds, place }) => {
      const [{ x, y, height }, initials] = [this.spots[place], this.seats[seat].replace(/[a-z ]/g, "")];
      const shape = { x: 0, y: 0, width: 16 + 9 * `${initials}${seeds}`.length, height: 21, radius: 10 };
      const face = svg(
        "g",
        { class: "racer" },
        outline(shape, `owner seat-${initials}`),
        svg("text", { y: 5 }, `${initials} ${seeds}`),
      );
      return svg("g", { transform: `translate(${x + (seat % 2 ? -12 : 12)} ${y - height / 2 + HAND_DEPTH})` }, face);
    };
    fill(this.racers, racers.map(hand));
  }

  /** @param {Badge[]} badges */
  setBadges(badges) {
    this.badges = new Map(badges.map((badge) => [badge.place, badge]));
    this.seeds.forEach((count, place) => this.set(place, count));
  }

  /**
   * @param {number} place
   * @param {number} count
   */
  set(place, count) {
    this.seeds[place] = count;
    const [spot, badge] = [this.spots[place], this.badges.get(place)];
    const { x, y, height } = spot;
    const owner = badge?.owner?.replace(/[a-z ]/g, "");
    const special = (badge?.special ?? []).flatMap((seeds, kind) =>
      Array.from({ length: Math.min(seeds, 24) }, () => specialSeed(this.kinds, kind)),
    );
    fill(this.contents[place], [
      badge?.closed && svg("path", { class: "closed", d: `M${x - 13} ${y - 13}l26 26m0 -26l-26 26` }),
      ...heap(spot, place, count, special),
      count > 0 && plate(count, x, y + height / 2 - (spot.store ? 9 : 3)),
      Boolean(badge?.marks.length) && svg("path", { class: "mark", d: `M${x + 19} ${y - 28}l8 9l-8 9l-8 -9z` }),
    ]);
    fill(this.owners[place], [
      owner && svg("circle", { class: `owner seat-${owner}`, cx: x - 19, cy: y - 19, r: 8.5 }),
      owner && svg("text", { class: "initial", x: x - 19, y: y - 15 }, owner.replace("P", "")),
    ]);
    this.places[place].dataset.seeds = String(count);
    this.describe(place);
  }

  /** @param {number} place */
  describe(place) {
    const badge = this.badges.get(place);
    const facts = [
      this.names[place],
      counted(this.seeds[place], "seed"),
      badge?.closed && "closed",
      ...(badge?.special ?? []).map((seeds, kind) => seeds > 0 && `${seeds} of them ${this.kinds[kind]}`),
      ...(badge?.marks ?? []),
    ];
    facts.push(!!badge?.owner && `owned by ${badge.owner}`, this.playable.has(place) && "playable");
    this.places[place].setAttribute("aria-label", facts.filter(Boolean).join(", "));
  }

  /** @param {number[]} places Those that a move can be made from. */
  offer(places) {
    this.playable = new Set(places);
    this.flag("playable", places);
    this.places.forEach((_, place) => this.describe(place));
  }

  /**
   * Gives a class to these places and takes it from the rest.
   * @param {string} kind
   * @param {(number | null)[]} places
   */
  flag(kind, places) {
    const flagged = new Set(places);
    this.places.forEach((element, place) => element.classList.toggle(kind, flagged.has(place)));
  }

  /**
   * Shows the seeds in hand above a place, or above the last one if `place` is `null`.
   * @param {number} seeds
   * @param {number | null} place
   */
  hold(seeds, place, milliseconds = 0) {
    const wasHeld = this.hand.childElementCount > 0;
    fill(this.hand, seeds > 0 ? [svg("circle", { r: 13 }), svg("text", { y: 5 }, seeds)] : []);
    if (place === null) return;
    const { x, y, height } = this.spots[place];
    this.hand.style.transitionDuration = `${wasHeld && !prefersStillness() ? milliseconds : 0}ms`;
    this.hand.style.transform = `translate(${x}px, ${y - height / 2 + HAND_DEPTH}px)`;
  }

  /**
   * Lets a seed be seen to fall into a place.
   * @param {number} place
   * @param {number} milliseconds
   */
  fall(place, milliseconds) {
    if (prefersStillness()) return;
    const seed = [...this.contents[place].querySelectorAll(".seed")].at(-1);
    seed?.animate({ translate: ["0 -20px", "0 0"], opacity: [0, 1, 1] }, { duration: milliseconds, easing: "ease-in" });
  }

  /**
   * Carries seeds through the air from one place to another.
   * @param {number} from
   * @param {number} to
   * @param {number} seeds
   * @param {number} milliseconds
   */
  carry(from, to, seeds, milliseconds) {
    if (prefersStillness()) return;
    const [start, end] = [this.spots[from], this.spots[to]];
    const flock = svg("g", { "aria-hidden": "true" }, heap(start, from, seeds));
    this.element.append(flock);
    const translate = ["0 0", `${end.x - start.x}px ${end.y - start.y}px`];
    flock.animate({ translate }, { duration: milliseconds, easing: "ease-in-out" }).onfinish = () => flock.remove();
  }
}
