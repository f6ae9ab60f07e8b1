// Asks each Maven and Gradle build once, and settles which of their modules a command works on.
import { labelOf } from '../build/files.js';
import type { Build } from '../build/request.js';
import { firstFew, groupBy } from '../core/collections.js';
import { UserError } from '../core/errors.js';
import type { BuildAnswer, BuildModule, BuildTool } from './build-answer.js';
import type { InputOptions } from './options.js';

export async function askBuilds(options: InputOptions, build: Build, wantsProbes: boolean): Promise<BuildAnswer[]> {
  const named: [BuildTool, string[]][] = [];
  if (options.maven.length > 0) named.push([(await import('./maven/maven.js')).maven, options.maven]);
  if (options.gradle.length > 0) named.push([(await import('./gradle/gradle.js')).gradle, options.gradle]);
  const builds = named.flatMap(([tool, folders]) =>
    [...groupBy(folders, (folder) => tool.topOf(folder))].map(([top, folders]) => ({ tool, top, folders })),
  );
  // Between builds ids may repeat, so there each starts with its build's folder, and the tools know none of them.
  const isOnly = builds.length === 1;
  const answers: BuildAnswer[] = [];
  for (const { tool, ...where } of builds) {
    const answer = await tool.ask({
      ...options,
      ...build,
      ...where,
      wantsProbes,
      modules: isOnly ? options.module : [],
    });
    answers.push(isOnly ? answer : amongSeveral(answer, options.module));
  }
  const ids = answers.flatMap(({ modules }) => modules.map(({ id }) => id));
  const unknown = isOnly ? undefined : options.module.find((id) => !ids.includes(id));
  if (unknown === undefined) return answers;
  throw new UserError(`the builds have no module ${unknown}`, "with several builds, write the build's folder first");
}

function amongSeveral(answer: BuildAnswer, wanted: string[]): BuildAnswer {
  const renamed = <T extends { id: string }>(it: T): T => ({
    ...it,
    id: labelOf(answer.root).replaceAll('\\', '/') + it.id.replace(/^\.(?=@|$)/, '').replace(/^(?=[^:@])/, '/'),
  });
  const modules = answer.modules.map(renamed);
  const isWanted = ({ id }: BuildModule): boolean => wanted.length === 0 || wanted.includes(id);
  const unwanted = modules.filter((it) => !isWanted(it)).map(({ id }) => ({ id, reason: 'not asked for' }));
  return { ...answer, modules: modules.filter(isWanted), leftOut: [...answer.leftOut.map(renamed), ...unwanted] };
}

/** Empty without a build. Tells of every module that has tests and is not among them. */
export async function modulesToBuild(
  answers: BuildAnswer[],
  options: InputOptions & { class?: string[]; suite?: string[]; filter?: string[] },
  build: Build,
): Promise<BuildModule[]> {
  const all = answers.flatMap(({ modules }) => modules);
  if (build.purpose === 'main' || build.purpose === 'bench') {
    if (answers.length > 0 && all.length === 0) throw new UserError('the build has no module with code');
    return all.length > 1 ? [await (await import('./join-modules.js')).joinModules(all)] : all;
  }
  const namesTests = [options.class, options.suite, options.filter].some((names) => names?.length);
  const bringsTests = [options.apk, options.src, options.classpath].some((inputs) => inputs.length > 0);
  const withTests = all.filter(({ entries }) => entries.some(({ holdsTests }) => holdsTests));
  const skipped = withTests.filter(({ tests }) => tests?.isSkipped && !namesTests);
  const running = withTests.filter((module) => !skipped.includes(module));
  const leftOut = [
    ...skipped.map(({ id }) => ({ id, reason: 'the build skips them' })),
    ...answers.flatMap((answer) => answer.leftOut),
  ];
  for (const [reason, modules] of groupBy(leftOut, (module) => module.reason)) {
    build.onNotice?.(`leaving out the tests of ${modules.map(({ id }) => id).join(', ')}: ${reason}`);
  }
  if (running.length > 0 || answers.length === 0) return running;
  if (bringsTests && all.length > 0) return all;
  throw new UserError(
    `the build runs no test in ${firstFew(answers.map(({ root }) => labelOf(root))).join(', ')}`,
    skipped.length > 0 ? 'name the tests to run, or run them all with --no-build-settings' : 'check the module',
  );
}
