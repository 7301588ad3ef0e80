import { createHash } from "node:crypto";

/** The seed fixes each component's choices, but not how the components interleave. */
export class SeededRandom {
  readonly #seed: string;
  #drawCount = 0;

  constructor(...seed: (string | number)[]) {
    this.#seed = seed.join("/");
  }

  nextInt(upperBound: number): number {
    return (
      createHash("sha256")
        .update(`${this.#seed} ${this.#drawCount++}`)
        .digest()
        .readUInt32BE() % upperBound
    );
  }

  /** Returns each key of `percents` with that percentage probability, and otherwise undefined. */
  pickFault<Kind extends string>(percents: Record<Kind, number>): Kind | undefined {
    let remaining = this.nextInt(100);
    return (Object.keys(percents) as Kind[]).find((kind) => {
      remaining -= percents[kind];
      return remaining < 0;
    });
  }
}
