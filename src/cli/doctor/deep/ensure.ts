export function ensure(holds: unknown, complaint: string): asserts holds {
  if (!holds) throw new Error(complaint);
}
