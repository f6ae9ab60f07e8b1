/** The work that waits for a worker. Any number of lanes take from it, and hand back what they could not finish. */
export class Backlog<T> {
  /** The next one last. */
  #waiting: T[];
  readonly #taken = new Set<T>();
  #onChange: (() => void)[] = [];

  constructor(tasks: T[]) {
    this.#waiting = tasks.toReversed();
  }

  get isFinished(): boolean {
    return this.#taken.size === 0 && this.#waiting.length === 0;
  }

  get unfinished(): T[] {
    return [...this.#taken, ...this.#waiting];
  }

  /** The first task that is acceptable, if one is waiting. */
  poll(accepts: (task: T) => boolean): T | undefined {
    const position = this.#waiting.findLastIndex(accepts);
    if (position < 0) return undefined;
    const task = this.#waiting.splice(position, 1)[0] as T;
    this.#taken.add(task);
    return task;
  }

  /** All that are acceptable, which is asked of each in its turn. */
  pollAll(accepts: (task: T) => boolean): T[] {
    const tasks = this.#waiting.toReversed().filter(accepts);
    for (const task of tasks) this.#taken.add(task);
    this.#waiting = this.#waiting.filter((task) => !this.#taken.has(task));
    return tasks;
  }

  /** Waits for as long as another lane might hand a task back, or until `hasLeft` is true at a `wake`. */
  async take(accepts: (task: T) => boolean, hasLeft: () => boolean): Promise<T | undefined> {
    while (!hasLeft()) {
      const task = this.poll(accepts);
      if (task !== undefined || this.#taken.size === 0) return task;
      await new Promise<void>((resolve) => this.#onChange.push(resolve));
    }
    return undefined;
  }

  /** Every taken task comes back here. One with work left goes to the front. */
  handBack(task: T, isFinished: boolean): void {
    this.#taken.delete(task);
    if (!isFinished) this.#waiting.push(task);
    if (!isFinished || this.#taken.size === 0) this.wake();
  }

  /** Removes the tasks that nobody took. */
  drain(): T[] {
    return this.#waiting.splice(0).reverse();
  }

  wake(): void {
    for (const resolve of this.#onChange.splice(0)) resolve();
  }
}
