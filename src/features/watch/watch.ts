// What a watch keeps between its runs: a warm compiler, the builds' last answers, and what has changed since.
import { existsSync } from 'node:fs';
import type { Jar } from '../../build/jar.js';
import { isUsers } from '../../build/jar.js';
import type { Build } from '../../build/request.js';
import { WarmCompiler } from '../../build/tools/warm-compiler.js';
import type { BuildAnswer } from '../../inputs/build-answer.js';
import { classNamesOf, type Unit } from '../../plan/plan.js';
import type { Feature, TestModule } from '../../run/feature.js';
import type { Changes } from './changes.js';
import { EditCompiler } from './edit-compiler.js';
import { EditReach } from './edit-reach.js';
import { warmUp } from './warm-up.js';

export class Watch implements Feature {
  readonly isResident = true;
  readonly compiler = new WarmCompiler();
  readonly #changes: Changes;
  readonly #mayCompile: boolean;
  readonly #onBuilt: () => void;
  readonly #reach = new EditReach();
  #editor: EditCompiler | undefined;
  #build: Build | undefined;
  #jars: Jar[] = [];
  #listed = new Set<string>();

  /** Without `mayCompile`, every edit goes to Maven or Gradle. */
  constructor(changes: Changes, mayCompile: boolean, onBuilt: () => void) {
    this.#changes = changes;
    this.#mayCompile = mayCompile;
    this.#onBuilt = onBuilt;
  }

  async askBuilds(ask: () => Promise<BuildAnswer[]>, build: Build): Promise<BuildAnswer[]> {
    this.#build = build;
    this.#jars = [];
    const { sinceBuild } = this.#changes;
    // An editor's temporary file has come and gone.
    const changed = [...sinceBuild].filter(
      (path) => this.#listed.size === 0 || this.#listed.has(path) || existsSync(path),
    );
    const edited = changed.length > 0 && (await this.#editor?.compile(build, changed));
    if (edited) return edited;
    this.#editor = undefined;
    sinceBuild.clear();
    const answers = await ask();
    if (this.#mayCompile) this.#editor = new EditCompiler(answers);
    return answers;
  }

  adapt(jars: Jar[]): Promise<Jar[]> {
    this.#jars.push(...jars.filter(isUsers));
    return Promise.resolve(jars);
  }

  async onBuilt(modules: TestModule[]): Promise<void> {
    const project = modules.find(({ files }) => files)?.files?.project;
    this.#listed = new Set([...(project?.files ?? []), ...(project?.withheld ?? [])].map(({ path }) => path));
    this.#changes.add(modules[0]?.sources ?? []);
    if (project) this.#changes.addProject(project);
    this.#onBuilt();
    await this.#reach.update(this.#jars);
    if (this.#build === undefined) return;
    // So that the first edit meets no cold JVM. Whatever is wrong, the next build will say.
    if (this.compiler.isCold && this.#jars.length > 0) warmUp(this.#build).catch(() => {});
    void this.#editor?.trial(this.#build);
  }

  /** What is nearest to the edit goes first. */
  order(units: Unit[]): Unit[] {
    const distanceOf = (unit: Unit): number =>
      classNamesOf(unit).reduce((least, name) => Math.min(least, this.#reach.distanceOf(name)), Number.MAX_VALUE);
    const byDistance = units.map((unit) => ({ unit, distance: distanceOf(unit) }));
    return byDistance.sort((a, b) => a.distance - b.distance).map(({ unit }) => unit);
  }
}
