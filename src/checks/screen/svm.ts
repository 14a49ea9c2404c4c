/** A sparse vector: `values[i]` stands at `places[i]`, and the rest of its `size` places are zero. */
export interface Vector {
  size: number;
  places: Int32Array;
  values: Float32Array;
}

export interface Sample {
  vector: Vector;
  sign: 1 | -1;
  /** How dear it is to get this one wrong. */
  cost: number;
  /** How far on its own side it should score. */
  margin: number;
}

const MOST_PASSES = 60;
const SETTLED = 0.02;

/**
 * Trains a linear support vector machine with squared hinge loss, by coordinate descent on its dual.
 * The weights score a typical sample near its sign. The same samples always give the same weights.
 */
export function train(samples: readonly Sample[]): Float32Array {
  const weights = new Float32Array(samples[0]?.vector.size ?? 0);
  const duals = samples.map(({ vector, sign, cost, margin }) => {
    const give = 1 / (2 * cost);
    const curvature = vector.values.reduce((sum, value) => sum + value * value, give);
    return { vector, sign, margin, give, curvature, alpha: 0, turn: 0 };
  });
  let seed = 1;
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    // Samples arrive sorted by kind, and descent in a fixed order converges far more slowly.
    for (const dual of duals) {
      seed = (seed * 48271) % 0x7fffffff;
      dual.turn = seed;
    }
    let largestStep = 0;
    for (const dual of duals.sort((a, b) => a.turn - b.turn)) {
      const gradient = dual.sign * dot(weights, dual.vector) - dual.margin + dual.give * dual.alpha;
      const step = Math.max(-gradient / dual.curvature, -dual.alpha);
      if (step === 0) continue;
      dual.alpha += step;
      addTo(weights, dual.vector, step * dual.sign);
      largestStep = Math.max(largestStep, Math.abs(step) * dual.curvature);
    }
    if (largestStep < SETTLED) break;
  }
  return weights;
}

export function dot(dense: Float32Array, { places, values }: Vector): number {
  let sum = 0;
  for (let index = 0; index < places.length; index++) sum += (dense[places[index] ?? 0] ?? 0) * (values[index] ?? 0);
  return sum;
}

function addTo(dense: Float32Array, { places, values }: Vector, scale: number): void {
  for (let index = 0; index < places.length; index++) {
    const place = places[index] ?? 0;
    dense[place] = (dense[place] ?? 0) + scale * (values[index] ?? 0);
  }
}
