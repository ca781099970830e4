// Money as decimals of any size: 0.3 − 0.1 is 0.2, and wealth may pass the range of a double.

/** The digits that a rounded amount keeps while it is worked on. */
const WORKING_DIGITS = 30;
/** Amounts that need more decimals than this are rounded for show. */
const MOST_PLACES = 8;
/** Two prices are never this many powers of ten apart, so only rounded amounts can be. */
const NEGLIGIBLE = 1000;

const tenTo = (power) => 10n ** BigInt(power);

/** `units` × 10^`power`. Whatever is worked out from a rounded amount is rounded too. */
class Amount {
  constructor(units, power, exact) {
    this.units = units;
    this.power = units === 0n ? 0 : power;
    this.exact = exact;
  }

  /** Reads `12.5`, or `~3.1e+817` for an amount that was rounded. */
  static parse(text) {
    const [, tilde, whole, places = "", power = 0] = /^(~?)(-?\d+)(?:\.(\d+))?(?:e(.+))?$/.exec(text);
    return new Amount(BigInt(whole + places), power - places.length, !tilde);
  }

  get sign() {
    return (this.units > 0n) - (this.units < 0n);
  }

  get digits() {
    return String(this.units).replace("-", "");
  }

  plus(other) {
    const [high, low] = this.power >= other.power ? [this, other] : [other, this];
    const gap = high.power - low.power;
    if (gap > NEGLIGIBLE) return high.sign ? high : low;
    return Amount.#result(high.units * tenTo(gap) + low.units, low.power, this.exact && other.exact);
  }

  minus(other) {
    return this.plus(other.negated());
  }

  negated() {
    return new Amount(-this.units, this.power, this.exact);
  }

  times(other) {
    return Amount.#result(this.units * other.units, this.power + other.power, this.exact && other.exact);
  }

  over(other) {
    const shift = WORKING_DIGITS + other.digits.length;
    return Amount.#result((this.units * tenTo(shift)) / other.units, this.power - other.power - shift, false);
  }

  static #result(units, power, exact) {
    const amount = new Amount(units, power, exact);
    return exact ? amount : amount.#rounded(WORKING_DIGITS);
  }

  #rounded(digits) {
    const extra = this.digits.length - digits;
    if (extra <= 0) return this;
    const unit = tenTo(extra);
    return new Amount((this.units + BigInt(this.sign) * (unit / 2n)) / unit, this.power + extra, false);
  }

  toNumber() {
    return Number(`${this.units}e${this.power}`);
  }

  /** The natural log of a positive amount. */
  log() {
    return Math.log(Number(`0.${this.digits}`)) + this.size * Math.LN10;
  }

  /** The digits before the point: 0 for 0.5, and −1 for 0.05. */
  get size() {
    return this.digits.length + this.power;
  }

  /** The decimals that it needs. Past 12 digits, those of a rounded amount are noise. */
  get places() {
    const { digits, power, sign } = this.exact ? this : this.#rounded(12);
    return sign === 0 ? 0 : Math.max(-power - /0*$/.exec(digits)[0].length, 0);
  }

  /** With thousands marks. */
  toFixed(places) {
    const { digits, power } = this.#rounded(this.size + places);
    const padded = (digits + "0".repeat(power + places)).padStart(places + 1, "0");
    const point = padded.length - places;
    const whole = padded.slice(0, point).replace(/\B(?=(\d{3})+$)/g, ",");
    return (this.sign < 0 ? "-" : "") + whole + (places > 0 ? `.${padded.slice(point)}` : "");
  }

  toExponential(places) {
    const { digits, size } = this.#rounded(places + 1);
    const fraction = digits.slice(1, places + 1).padEnd(places, "0");
    return `${this.sign < 0 ? "-" : ""}${digits[0]}.${fraction}e${size > 0 ? "+" : ""}${size - 1}`;
  }

  toString() {
    return written([this])[0];
  }
}

const ZERO = Amount.parse("0");
const ONE = Amount.parse("1");

/**
 * Writes amounts with one count of decimals, so that they line up: all of them if they are few, and else
 * seven digits of the largest and, within reason, four of the least. Extremes take a power of ten.
 */
function written(amounts) {
  const isHuge = (amount) => amount.size > (amount.exact ? 21 : 12);
  const plain = amounts.filter((amount) => amount.sign !== 0 && !isHuge(amount));
  const sizes = plain.map((amount) => amount.size);
  const needed = Math.max(0, ...plain.map((amount) => amount.places));
  const enough = Math.max(2, 7 - Math.max(...sizes), Math.min(4 - Math.min(...sizes), MOST_PLACES));
  const areFew = needed <= MOST_PLACES && plain.every((amount) => amount.exact || amount.size + amount.places < 10);
  const places = areFew ? needed : Math.min(needed, enough, 2 * MOST_PLACES);
  const isTiny = (amount) => amount.size <= -places;
  return amounts.map((amount) => (isHuge(amount) || isTiny(amount) ? amount.toExponential(4) : amount.toFixed(places)));
}
