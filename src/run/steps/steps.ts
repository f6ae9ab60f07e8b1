/** The steps of a run that have something to undo. They are torn down in reverse, each even if another fails. */
export class Steps {
  #tearDown = (): Promise<unknown> => Promise.resolve();

  add<Step extends { close?(): Promise<void> }>(step: Step): Step {
    const earlier = this.#tearDown;
    this.#tearDown = () => Promise.resolve(step.close?.()).finally(earlier);
    return step;
  }

  async tearDown(): Promise<void> {
    await this.#tearDown();
  }
}
