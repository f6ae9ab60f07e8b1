// Student's t distribution, for whole degrees of freedom.

const BISECTIONS = 60;

/** The t for which the interval from -t to t holds this share of the distribution. */
export function studentBound(confidence: number, degrees: number): number {
  let [low, high] = [0, Math.PI / 2];
  for (let round = 0; round < BISECTIONS; round++) {
    const middle = (low + high) / 2;
    if (shareWithin(middle, degrees) < confidence) low = middle;
    else high = middle;
  }
  return Math.sqrt(degrees) * Math.tan(low);
}

/** With t = √degrees × tan(angle) the density is a power of the cosine, whose integral is a finite series. */
function shareWithin(angle: number, degrees: number): number {
  const parity = degrees % 2;
  let [sum, term] = [0, Math.cos(angle) ** parity];
  for (let power = parity; power <= degrees - 2; power += 2) {
    sum += term;
    term *= (Math.cos(angle) ** 2 * (power + 1)) / (power + 2);
  }
  return parity === 0 ? Math.sin(angle) * sum : (2 / Math.PI) * (angle + Math.sin(angle) * sum);
}
