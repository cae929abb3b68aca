// A game's card in the catalogue. Its board is drawn only when it comes into sight, since that needs its rules compiled.

import { counted, fill, html } from "../dom.js";
import { address } from "../route.js";
import { thumbnail } from "../table/board.js";
import { call } from "../transport/transport.js";

/** @import { Card, Picture } from "../types.js" */

/** How many pictures are asked for at once. A view that is opened meanwhile waits for no more than these. */
const BATCH = 8;

/**
 * @param {Card} card
 * @param {Picture | null} [picture]
 */
function facts({ shape, players, date }, picture) {
  const { variants = 0, readings = 0 } = picture ?? {};
  const forms = [variants && counted(variants, "variant"), readings && `${counted(readings, "reading")} in doubt`];
  return [shape, players !== 2 && counted(players, "player"), date, ...forms].filter(Boolean).join(" · ");
}

export class Cards {
  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.signal = signal;
    /** @type {Map<string, Picture | null>} */
    this.pictures = new Map();
    /** @type {WeakMap<Element, Card>} */
    this.cards = new WeakMap();
    /** @type {Set<Element>} Those that are in sight, and still lack their pictures. */
    this.wanting = new Set();
    this.isFetching = false;
    const notice = (/** @type {IntersectionObserverEntry[]} */ entries) => {
      for (const { target, isIntersecting } of entries) this.wanting[isIntersecting ? "add" : "delete"](target);
      this.fetch();
    };
    this.observer = new IntersectionObserver(notice, { rootMargin: "400px" });
    signal.addEventListener("abort", () => this.forget());
  }

  /** Stops watching the cards that have been made so far. */
  forget() {
    this.observer.disconnect();
    this.wanting.clear();
  }

  /** @param {Card} card */
  make(card) {
    const { game, title, region, own, playable, has_mistakes } = card;
    const trouble = has_mistakes ? "has mistakes" : "a fragment: too little is recorded to play it";
    const link = html(
      "a",
      {
        class: "card",
        href: address({ view: own ? "edit" : "about", game }),
        "data-game": game,
        "data-playable": playable,
      },
      html("div", { class: "picture" }, !playable && html("span", {}, trouble)),
      html("h3", {}, title),
      html("p", {}, own ? game : region),
      html("p", { class: "facts" }, facts(card)),
    );
    const item = html("li", {}, link);
    this.cards.set(item, card);
    if (playable) this.observer.observe(item);
    return item;
  }

  async fetch() {
    if (this.isFetching) return;
    this.isFetching = true;
    try {
      while (this.wanting.size > 0 && !this.signal.aborted) {
        const items = [...this.wanting].slice(0, BATCH);
        const games = items
          .flatMap((item) => this.cards.get(item)?.game ?? [])
          .filter((game) => !this.pictures.has(game));
        const pictures = /** @type {(Picture | null)[]} */ (games.length ? await call("pictures", { games }) : []);
        games.forEach((game, index) => this.pictures.set(game, pictures[index]));
        for (const item of items) this.draw(item);
      }
    } finally {
      this.isFetching = false;
    }
  }

  /** @param {Element} item */
  draw(item) {
    this.wanting.delete(item);
    this.observer.unobserve(item);
    const [card, frame, words] = [this.cards.get(item), item.querySelector(".picture"), item.querySelector(".facts")];
    const picture = card && this.pictures.get(card.game);
    if (!card || !picture || !frame || !words) return;
    fill(frame, [thumbnail(picture.layout, picture.seeds)]);
    words.textContent = facts(card, picture);
  }
}
