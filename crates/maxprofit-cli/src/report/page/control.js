// The trade limit: a slider, a box to type in, and a step either way.

/** The slider stops at every limit up to this, and then in steps of about `NOTCH_GROWTH`. */
const EVERY_NOTCH_TO = 100;
const NOTCH_GROWTH = 1.02;

class LimitControl {
  constructor(onChange) {
    this.onChange = onChange;
    [this.slider, this.box] = [byId("limit-slider"), byId("limit")];
    this.slider.oninput = () => this.choose(this.notches[this.slider.value]);
    this.box.onchange = () => this.choose(this.box.value === "" ? this.limit : this.box.valueAsNumber);
    byId("fewer").onclick = () => this.#step(-1);
    byId("more").onclick = () => this.#step(1);
  }

  open({ lists: { limits }, start }) {
    const [top, isLadder] = [limits.at(-1), limits.at(-1) - limits[0] >= limits.length];
    this.limits = limits;
    this.notches = [];
    for (const limit of limits) {
      const isNotch = isLadder || limit <= EVERY_NOTCH_TO || limit === top;
      if (isNotch || limit >= this.notches.at(-1) * NOTCH_GROWTH) this.notches.push(limit);
    }
    this.slider.max = this.notches.length - 1;
    this.slider.disabled = this.box.disabled = limits.length === 1;
    Object.assign(this.box, { min: limits[0], max: top });
    this.#label(isLadder ? limits : [0, 10, 50, 100, 1000].filter((limit) => limit < top).concat(top));
    this.choose(start);
  }

  /** Takes the highest limit on offer that is not above the one wanted. */
  choose(wanted) {
    const below = (limits, bound) => Math.max(firstAfter(limits.length, (at) => limits[at] <= bound) - 1, 0);
    const at = below(this.limits, wanted);
    this.limit = this.limits[at];
    this.box.value = this.limit;
    this.slider.value = below(this.notches, this.limit);
    this.slider.setAttribute("aria-valuetext", counted(this.limit, "trade"));
    byId("fewer").disabled = at === 0;
    byId("more").disabled = at === this.limits.length - 1;
    this.onChange(this.limit);
  }

  #step(by) {
    this.choose(this.limits[this.limits.indexOf(this.limit) + by]);
  }

  /** Labels the slider from the top down, where there is room. */
  #label(limits) {
    const labels = [];
    let taken = Infinity;
    for (const limit of limits.toReversed()) {
      const place = firstAfter(this.notches.length, (at) => this.notches[at] < limit) / (this.slider.max || 1) || 0;
      if (taken - place < 0.09) continue;
      labels.push(element("span", "", grouped(limit)));
      labels.at(-1).style.left = `${100 * place}%`;
      taken = place;
    }
    byId("limit-labels").replaceChildren(...labels);
  }
}
