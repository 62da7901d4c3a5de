/** A typed array whose final length is not known yet. */
export class Growing<Values extends Float32Array | Uint32Array> {
  length = 0;
  private values: Values;

  constructor(
    private readonly Kind: new (length: number) => Values,
    expected = 0,
  ) {
    this.values = new Kind(Math.max(expected, 16));
  }

  push(value: number): void {
    if (this.length === this.values.length) {
      const larger = new this.Kind(2 * this.length);
      larger.set(this.values);
      this.values = larger;
    }
    this.values[this.length++] = value;
  }

  finish(): Values {
    return this.length === this.values.length ? this.values : (this.values.slice(0, this.length) as Values);
  }
}
