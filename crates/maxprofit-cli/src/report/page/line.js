// The bars that the page holds, called points, with their times and prices.

function runningSums(steps) {
  let sum = 0;
  return steps.map((step) => (sum += step));
}

/** The first of `count` places that is not `before`. */
function firstAfter(count, before) {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (before(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

class Line {
  constructor({ bar_steps, second_steps, time_tails, quotes }) {
    this.bars = runningSums(bar_steps);
    this.seconds = runningSums(second_steps);
    this.tails = time_tails;
    this.hasTimes = time_tails.length > 0;
    /** One column of prices, or the bids and the asks. */
    this.quotes = quotes;
    /** The same prices as doubles, to draw. */
    this.heights = this.quotes.map((prices) => prices.map((text) => Number(text.replace("~", ""))));
  }

  /** The first point on or after a bar. */
  pointAt(bar) {
    return firstAfter(this.bars.length, (point) => this.bars[point] < bar);
  }

  /** In ISO 8601, by the series' own clock. */
  time(point) {
    const [clock, tail] = [new Date(this.seconds[point] * 1000).toISOString(), this.tails[point]];
    return tail === null ? clock.slice(0, 10) : clock.slice(0, 19) + tail;
  }

  /** The time of a point, or its bar if there are no times. */
  place(point) {
    return this.hasTimes ? spaced(this.time(point)) : String(this.bars[point]);
  }

  /** The ask when buying, and the bid when selling. */
  price(point, buying) {
    return Amount.parse(this.quotes.at(buying ? -1 : 0)[point]);
  }

  height(point, buying) {
    return this.heights.at(buying ? -1 : 0)[point];
  }
}
