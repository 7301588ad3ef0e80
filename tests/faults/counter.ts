export class Counter extends Map<string, number> {
  increment(key: string, amount = 1): void {
    this.set(key, this.getCount(key) + amount);
  }

  getCount(key: string): number {
    return this.get(key) ?? 0;
  }
}
